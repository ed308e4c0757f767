import io
import json
from collections import Counter
from random import Random

import cv2
import numpy as np
import pypdfium2
import pytest
from click.testing import CliRunner
from PIL import Image

import examgen
from benchmarks.scan import compare
from benchmarks.scan_class import answers_of, filled_pages
from benchmarks.scan_handwriting import DOTS_PER_MM, Hand, spoil
from examgen.cli import main
from examgen.pages.answer_sheet import sheets_of
from examgen.pages.answer_sheet_layout import bubble_centre
from examgen.record.connection import Record
from examgen.results.ledger import Ledger
from examgen.scan import scan
from examgen.scan.pictures import pictures_in
from tests.scripts import save, scanned


@pytest.fixture(scope="module")
def handed_in(issued, digits):
    """What the first student wrote, and their two sheets."""
    _, exam, (paper, _) = issued
    written = answers_of(exam, paper, Random(1))
    return written, filled_pages(issued[0], paper, written, digits, np.random.default_rng(1))[-2:]


def marks(folder):
    with Record(folder) as record:
        return {mark.part: mark for mark in Ledger(record).result(Ledger(record).seats[0]).marks}


def dump(folder):
    with Record(folder) as record:
        return list(record.db.iterdump())


@pytest.mark.parametrize(
    ("spoiler", "dpi", "name"),
    [("scanner", 150, "a.PDF"), ("scanner", 600, "a.jpg"), ("copier", 200, "a.tif"), ("phone", 200, "a.jpg")],
)
def test_settled_boxes_get_the_marks_of_what_was_written(issued, handed_in, folder, spoiler, dpi, name):
    _, exam, (paper, _) = issued
    written, pages = handed_in
    rng = np.random.default_rng(dpi)
    files = [save(folder / f"{n}{name}", np.rot90(spoil(pages[n], spoiler, rng, dpi), 2 * n)) for n in (1, 0)]
    report = scan(folder, files)
    assert [(page.status, page.paper, page.sheet) for page in report.pages] == [
        ("read", paper.code, 2),
        ("read", paper.code, 1),
    ]
    answers = report.pages[0].answers | report.pages[1].answers
    counts = Counter()
    for problem, variant in zip(exam.problems, paper.variants, strict=True):
        counts.update(compare(exam, problem, variant, written, answers))
    assert counts["near misses"] > 3
    assert counts["marked differently"] == counts["choices misread"] == counts["spoilt settled"] == 0
    assert counts["settled"] > 0.7 * counts["boxes"]
    for id, mark in marks(folder).items():
        assert (mark.reason == "unsure") == bool(answers[id].doubtful)
    with Record(folder) as record:
        crops = Ledger(record).crops(Ledger(record).seats[0])
    for id, answer in answers.items():
        with Image.open(io.BytesIO(crops[id])) as crop:
            assert (np.ptp(np.array(crop.convert("RGB")), axis=2).max() > 80) == bool(answer.doubtful)


def test_every_page_is_accounted_for(issue, issued, handed_in, folder, digits):
    _, exam, (first, second) = issued
    sheet, other_sheet = handed_in[1]
    other_folder, _, (other_paper, _) = issue('answer_sheets = true\nseed = "x"\n[[problem]]\ntype = "svm"')
    *_, foreign = filled_pages(other_folder, other_paper, {}, digits, np.random.default_rng(0))
    torn, no_code = other_sheet.copy(), other_sheet.copy()
    torn[: len(torn) // 3] = 255
    no_code[-20 * DOTS_PER_MM :] = 255
    stack = [sheet, np.full_like(sheet, 255), sheet, foreign, torn, no_code]
    file = save(folder / "stack.pdf", *(scanned(page, seed) for seed, page in enumerate(stack)))
    result = CliRunner().invoke(main, ["scan", str(folder), str(file)])
    assert [line.partition(":")[0] for line in result.output.splitlines()[:4]] == [
        "Repeated",
        "Foreign",
        "Unreadable",
        "Unreadable",
    ]
    assert "stack.pdf, page 4" in result.output.splitlines()[1]
    assert f"Missing: s1, paper {first.code}: sheet 2 of 2." in result.output
    assert f"Missing: s2, paper {second.code}: every sheet." in result.output
    assert {marks(folder)[part.id].reason for part in exam.problems[1].parts} == {"missing"}
    examgen.enter_answers(folder, "s2", {"1a": "1"})
    assert [missing.student for missing in scan(folder, [file]).missing] == ["s1"]


def test_scanning_again_changes_nothing_and_keeps_the_review(handed_in, folder):
    one, two = (save(folder / f"{n}.png", scanned(page)) for n, page in enumerate(handed_in[1]))
    scan(folder, [one])
    with Record(folder) as record:
        examgen.enter_answers(record.folder, "s1", {"1c": "12345"})
    scan(folder, [two])
    before = dump(folder)
    result = CliRunner().invoke(main, ["scan", str(folder), str(one), str(two), "--replace", "--json"])
    assert [page["status"] for page in json.loads(result.stdout)["pages"]] == ["known", "known"]
    assert dump(folder) == before
    assert marks(folder)["1c"].typed == "12345"


def test_a_scanned_file_is_withdrawn_alone(handed_in, folder):
    one, two = (save(folder / f"{n}.png", scanned(page)) for n, page in enumerate(handed_in[1]))
    first, second = (set(page.answers) for page in scan(folder, [one, two], jobs=1).pages)
    before = marks(folder)

    moved = folder.rename(folder.with_name("moved"))
    examgen.withdraw(moved, moved / two.name, jobs=1)
    after = marks(moved)
    assert first and all(after[part].typed == before[part].typed for part in first)
    assert second and {after[part].reason for part in second} == {"missing"}
    scanning, withdrawing = examgen.history(moved)
    assert (scanning.source, withdrawing.source, withdrawing.takes_back) == ("0.png, 1.png", "1.png", True)
    assert "Took back: Scan 1.png" in CliRunner().invoke(main, ["history", str(moved)]).stdout
    examgen.undo(moved, withdrawing.number)
    assert marks(moved) == before

    for name in (one.name, two.name):
        graded = examgen.withdraw(moved, name, jobs=1)
    assert graded.results[0].status == "absent"
    assert scan(moved, [moved / one.name]).pages[0].status == "read"


def test_another_picture_counts_only_with_replace(issued, handed_in, folder, digits):
    _, _, (paper, _) = issued
    blank = save(
        folder / "blank.png", scanned(filled_pages(folder, paper, {}, digits, np.random.default_rng(0))[-2])
    )
    better = save(folder / "better.png", scanned(handed_in[1][0]))
    scan(folder, [blank])
    assert scan(folder, [better]).pages[0].status == "repeated"
    assert marks(folder)["1a"].verdict == "blank"
    assert scan(folder, [better], replace=True).pages[0].status == "read"
    assert marks(folder)["1a"].typed


def test_a_stapled_corner_and_sixteen_bit_greys_are_read(handed_in, folder):
    page = handed_in[1][0].copy()
    page[: 22 * DOTS_PER_MM, : 36 * DOTS_PER_MM] = 255
    file = save(folder / "deep.png", scanned(page).astype(np.uint16) * 257)
    assert scan(folder, [file]).pages[0].status == "read"


def test_ink_on_a_transparent_page_is_dark_on_white(tmp_path):
    page = Image.new("RGBA", (40, 40), (0, 0, 0, 0))
    page.paste("black", (10, 10, 20, 20))
    page.save(tmp_path / "notes.png")
    (picture,) = pictures_in(tmp_path / "notes.png", [0])
    assert (picture.pixels[15, 15], picture.pixels[30, 30]) == (0, 255)


def test_overflow_ticks_and_cancelled_bubbles_go_to_review(issued, folder, digits):
    _, exam, (paper, _) = issued
    page = filled_pages(folder, paper, {}, digits, np.random.default_rng(0))[-1]
    panels = {exam.parts[panel.part].kind: panel for panel in sheets_of(exam, paper)[1]}
    hand = Hand(page, digits, np.random.default_rng(0))
    hand.write("48", panels["number"].boxes[0], overflowing=True)
    for box in panels["set"].boxes[:2]:
        hand.fill_bubble(bubble_centre(box), 2.2)
    for kind, stroke in (
        ("set", [(-44, -44), (44, 44), (0, 0), (44, -44)]),
        ("label", [(-14, 0), (0, 14), (16, -16)]),
    ):
        centre = np.array(bubble_centre(panels[kind].boxes[0])) * DOTS_PER_MM
        cv2.polylines(page, [np.int32(centre + stroke)], False, 40, 5)
    answers = scan(folder, [save(folder / "a.png", scanned(page))]).pages[0].answers
    rested_on = ("2a", "2b", "2d", "2e")  # They are empty, but what follows from them is not.
    assert all(answers.pop(id).doubtful for id in rested_on)
    assert {id: answer.doubtful for id, answer in answers.items() if answer.doubtful} == {
        panels[kind].part: {0} for kind in ("number", "set", "label")
    }
    assert answers[panels["set"].part].text == "{2}"


@pytest.mark.parametrize(
    ("engine", "settings"),
    [
        ("typst", 'paper = "letter"'),
        pytest.param("typst", 'language = "zh"', marks=pytest.mark.cjk),
        pytest.param("latex", "", marks=pytest.mark.tex),
    ],
)
def test_the_printed_paper_reads_as_blank(issue, engine, settings):
    text = f'answer_sheets = true\nseed = "y"\n{settings}\n[[problem]]\ntype = "backprop"\nworking = 2'
    folder, exam, _ = issue(text, pdf=True, engine=engine)
    with pypdfium2.PdfDocument(folder / "papers/s1.pdf") as pdf:
        count = len(pdf)
    pages = scan(folder, [folder / "papers/s1.pdf"]).pages
    assert len(pages) == count
    assert {id: answer.typed for id, answer in pages[-1].answers.items()} == dict.fromkeys(
        list(exam.parts)[:-1], ""
    )


@pytest.mark.parametrize("name", ["broken.pdf", "photo.heic"])
def test_a_bad_file_is_named_and_nothing_is_stored(handed_in, folder, name):
    (folder / name).write_bytes(b"no picture")
    before = dump(folder)
    with pytest.raises(examgen.ExamgenError, match=name):
        scan(folder, [save(folder / "good.png", scanned(handed_in[1][0])), folder / name])
    assert dump(folder) == before


def test_expressions_and_hand_marked_answers_are_cropped_for_a_person(issue, digits):
    text = 'answer_sheets = true\nseed = "z"\n[[problem]]\ntype = "lagrange-dual"\n'
    folder, exam, (paper, _) = issue(text + '[[problem]]\ntype = "fixed"\ntext = "Explain."')
    *_, page = filled_pages(folder, paper, {}, digits, np.random.default_rng(0))
    free = [panel for panel in sheets_of(exam, paper)[0] if panel.style == "free"]
    for panel in free:
        Hand(page, digits, np.random.default_rng(0)).write("25", panel.boxes[0])
    scan(folder, [save(folder / "a.png", scanned(page))])
    assert {exam.parts[panel.part].kind for panel in free} == {"expression", "manual"}
    assert all(marks(folder)[panel.part].review and marks(folder)[panel.part].typed == "" for panel in free)
