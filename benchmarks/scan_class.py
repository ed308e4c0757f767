"""A composed class: what each student means to write, and their sheets with that written on them."""

from dataclasses import dataclass, field

import numpy as np
import pypdfium2
import zxingcpp

from benchmarks.scan_handwriting import DOTS_PER_MM, Hand
from examgen.authoring.kinds import Boxes
from examgen.marking.simulation import Simulator
from examgen.output.paper_files import paper_path
from examgen.pages.answer_sheet_layout import BUBBLE_RADIUS, bubble_centre
from examgen.pages.page_layout import Layout, PageCode
from examgen.record.connection import Record
from examgen.record.layouts import layouts

NEAR_MISSES = ("digit", "sign", "point")


@dataclass
class Written:
    """One part: a text per box, or "x" for each filled bubble."""

    cells: list[str]
    slips: dict[int, str] = field(default_factory=dict)
    """By box: one of NEAR_MISSES, "far", "blank", "crossed out" or "overflows"."""


def cells_of(typed, key):
    if not (key.kind.numeric or key.kind.picked):
        return [typed]
    items = [item.strip() for item in typed.translate(dict.fromkeys(map(ord, "[]{}"))).split(",")]
    if key.kind.boxes is Boxes.TICK_ONE:
        return ["x" * (choice.casefold() == typed.casefold()) for choice in key.choices]
    if key.kind.boxes is Boxes.TICK_ALL:
        return [*("x" * (choice in items) for choice in key.choices), "x" * (not any(items))]
    if key.kind.boxes is Boxes.TICK_EACH:
        return ["x" * (choice == item) for item in items for choice in key.choices]
    return items


def typed_of(cells, part, key):
    """What someone would type who could read the boxes perfectly."""
    if key.kind.picked and any(cells):
        cells = [choice for choice, cell in zip(key.choices, cells, strict=False) if cell]
    elif not any(cells):
        return ""
    return key.kind.from_boxes(cells, part.shape)


def slipped(text, slip, rng):
    if slip == "blank":
        return ""
    if slip == "sign":
        return text[1:] if text.startswith("-") else f"-{text}"
    if slip == "point" and "/" not in text:
        whole, _, decimals = text.partition(".")
        if len(decimals) > 1:
            return f"{'-' * text.startswith('-')}{abs(int(whole + decimals[0]))}.{decimals[1:]}"
        return whole + decimals if decimals else f"{whole[:-1]}{'0' * (abs(int(whole)) < 10)}.{whole[-1]}"
    places = [index for index, character in enumerate(text) if character.isdigit()]
    characters = list(text)
    for index in places if slip == "far" else [rng.choice(places)]:
        leads = index == 0 or text[index - 1] in "-/"
        characters[index] = rng.choice([d for d in "0123456789"[leads:] if d != text[index]])
    return "".join(characters)


def answers_of(exam, paper, rng):
    """Half of the problems have a slip that is carried through. Other slips are made in copying out."""
    written = {}
    for problem, variant in zip(exam.problems, paper.variants, strict=True):
        student = Simulator(problem, variant, rng)
        typed = (rng.random() < 0.5 and student.slipping(rng.choice(student.parts))) or student.rounding(0)
        for part in student.parts:
            key = variant.keys[part.name]
            answer = written[part.id] = Written(cells_of(typed[part.id], key))
            for index, cell in enumerate(answer.cells if key.kind.numeric else ()):
                if rng.random() < 0.27:
                    slip = answer.slips[index] = rng.choices([*NEAR_MISSES, "far", "blank"], (3, 2, 2, 2, 1))[
                        0
                    ]
                    answer.cells[index] = slipped(cell, slip, rng)
                elif rng.random() < 0.015:
                    answer.slips[index] = rng.choice(("crossed out", "overflows"))
    return written


def printed_sides(folder, paper):
    """Each side of the paper's PDF as a picture, with the layouts of the pages on it, from the left."""
    with Record(folder) as record:
        name, stored = layouts(record, paper.code).popitem()
    pages = Layout.load(name, stored).pages
    with pypdfium2.PdfDocument(paper_path(folder, paper)) as pdf:
        scale = DOTS_PER_MM * 25.4 / 72
        sides = [np.array(side.render(scale=scale, grayscale=True).to_pil().convert("L")) for side in pdf]
    for side in sides:
        shown = []
        for half in np.array_split(side, 2 if side.shape[1] > side.shape[0] else 1, axis=1):
            for found in zxingcpp.read_barcodes(np.ascontiguousarray(half[-25 * DOTS_PER_MM :])):
                shown.append((half, pages[PageCode.parse(found.text).number - 1]))
        yield side, shown


def filled_pages(folder, paper, written, digits, rng):
    """The sides of an issued paper, with `written` in the boxes of its pages or of its answer sheets."""
    sides = []
    for side, shown in printed_sides(folder, paper):
        sides.append(side)
        for picture, page in shown:
            hand = Hand(picture, digits, rng)
            for panel in page.panels:
                if (answer := written.get(panel.part)) and not panel.boxes:
                    hand.jot(answer.cells[0], panel.area)
                elif answer:
                    for index, (box, cell) in enumerate(zip(panel.boxes, answer.cells, strict=False)):
                        if cell:
                            _fill(hand, box, cell, answer.slips.get(index), panel.style)
    return sides


def _fill(hand, box, cell, slip, style):
    if style == "ticks":
        hand.tick(box)
    elif style == "bubbles":
        hand.fill_bubble(bubble_centre(box), BUBBLE_RADIUS)
    elif style == "free":
        hand.jot(cell, box)
    elif slip == "crossed out":
        hand.cross_out(*hand.write(cell, box))
    else:
        hand.write(cell, box, overflowing=slip == "overflows")
