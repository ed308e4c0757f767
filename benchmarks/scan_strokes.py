"""Write real handwritten numbers in the boxes of a paper, spoil its pages, scan them and compare the marks.

python -m benchmarks.scan_strokes NUMBERS.jsonl [--split held-out] [--answer-sheets]

Each line of the file is {"text": "-1/2", "form": "stacked", "strokes": [[x, y, x, y, ...], ...]}, with digits
about 40 units high. Every third line is held out: thresholds are chosen on the others.
"""

import argparse
import json
import time
from collections import Counter, defaultdict
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import cv2
import numpy as np
from PIL import Image

import examgen
from benchmarks.scan_class import printed_sides, slipped
from benchmarks.scan_handwriting import DOTS_PER_MM, SPOILERS, spoil
from examgen.marking.marker import mark_problem
from examgen.record import papers
from examgen.record.connection import Record
from examgen.scan import scan

QUESTIONS_IN_AN_EXAM = 96
PEN = round(0.4 * DOTS_PER_MM)


def numbers_in(path, split):
    numbers = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    return [number for index, number in enumerate(numbers) if (index % 3 == 2) == (split == "held-out")]


def write(page, box, strokes, rng):
    """Digits are 4 to 5.5 mm high, or smaller where the box demands it."""
    strokes = [np.reshape(stroke, (-1, 2)) for stroke in strokes]
    corner, size = np.vstack(strokes).min(axis=0), np.ptp(np.vstack(strokes), axis=0) + 1
    room = np.array([box.width - 2, box.height - 1.6])
    scale = min(rng.uniform(4, 5.5) / 40, *room / size)
    origin = (box.left + 1, box.top + 0.8) + rng.uniform(0.1, (0.6, 0.9)) * (room - size * scale)
    shade = int(rng.uniform(15, 100))
    for stroke in strokes:
        points = np.int32(((stroke - corner) * scale + origin) * DOTS_PER_MM * 16)
        cv2.polylines(page, [points.repeat(2, axis=0)], False, shade, PEN - 1, cv2.LINE_AA, shift=4)


def compose(folder, numbers, seed, answer_sheets):
    """An exam whose keys are the numbers, but for a quarter that are one digit off. Returns its scans too."""
    slips, rng = Random(seed), np.random.default_rng(seed)
    keys = [slipped(n["text"], "digit", slips) if slips.random() < 0.25 else n["text"] for n in numbers]
    problems = "".join(f'[[problem]]\ntype = "fixed"\ntext = "?"\nanswer = "{key}"\n' for key in keys)
    settings = f'seed = "s"\nanswer_sheets = {str(answer_sheets).lower()}\n'
    (folder / "exam.toml").write_text(settings + problems, encoding="utf-8")
    examgen.generate(folder / "exam.toml", out=folder, count=1, jobs=1)
    with Record(folder) as record:
        exam, (paper,) = record.exam, [papers.paper(record, code) for code in papers.issued(record)]
    files = []
    for side, ((_, page),) in printed_sides(folder, paper):
        for panel in page.panels:
            write(side, panel.boxes[0], numbers[int(panel.part) - 1]["strokes"], rng)
        if page.panels:
            files.append(folder / f"{len(files)}.jpg")
            Image.fromarray(spoil(side, SPOILERS[len(files) % 3], rng)).save(files[-1], quality=80)
    return exam, paper, files


def measure(numbers, seed, answer_sheets):
    """Counts by the numbers' form, and the pages and their CPU seconds."""
    counts, effort = defaultdict(Counter), Counter()
    for start in range(0, len(numbers), QUESTIONS_IN_AN_EXAM):
        written = numbers[start : start + QUESTIONS_IN_AN_EXAM]
        with TemporaryDirectory() as scratch:
            exam, paper, files = compose(Path(scratch), written, seed + start, answer_sheets)
            began = time.process_time()
            pages = scan(scratch, files, jobs=1).pages
            effort.update(pages=len(files), seconds=time.process_time() - began)
        effort["unread"] += sum(page.status != "read" for page in pages)
        answers = {id: answer for page in pages for id, answer in page.answers.items()}
        for problem, variant, number in zip(exam.problems, paper.variants, written, strict=True):
            answer = answers.get(problem.parts[0].id)
            settled = bool(answer and not answer.doubtful)
            due, given = (
                mark_problem(exam, problem, variant, {problem.parts[0].id: text})[0].points
                for text in (number["text"], answer.text if answer else "")
            )
            exact = bool(answer and answer.text == number["text"])
            for form in (number["form"], "all"):
                counts[form].update(boxes=1, exact=exact, settled=settled, wrong=settled and due != given)
    return counts, effort


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("numbers", type=Path)
    parser.add_argument("--split", choices=("tuning", "held-out"), default="held-out")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--answer-sheets", action="store_true")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    counts, effort = measure(
        numbers_in(arguments.numbers, arguments.split), arguments.seed, arguments.answer_sheets
    )
    for form, count in sorted(counts.items()):
        exact, settled = (f"{count[name] / count['boxes']:.1%}" for name in ("exact", "settled"))
        print(
            f"{form}: {count['boxes']} boxes, {exact} read exactly, {settled} settled, "
            f"{count['wrong']} of those {count['settled']} marked wrongly"
        )
    seconds = effort["seconds"] / effort["pages"]
    print(f"pages: {effort['pages']}, {effort['unread']} not read, {seconds:.2f} s of CPU each")
