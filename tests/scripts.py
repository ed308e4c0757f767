"""Filled-in, scanned scripts of issued papers. They need the `scan` extra."""

from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.scan_class import Written, cells_of, filled_pages
from benchmarks.scan_handwriting import spoil
from examgen.record import papers
from examgen.record.connection import Record
from examgen.results.ledger import Ledger


@cache
def sample_digits():
    with Image.open(Path(__file__).parent / "data/scan/digits.png") as picture:
        return np.array(picture).reshape(10, 28, -1, 28).swapaxes(1, 2).copy()


def script_sides(folder, student, answers, crossed_out=(), seed=0):
    """A clean picture of each side of the student's paper, with these answers written by hand.

    `answers` are by part, as they would be typed. `crossed_out` holds the (part, box) of numbers to cross out.
    """
    with Record(folder) as record:
        exam, paper = record.exam, papers.paper(record, Ledger(record).seat(student).paper)
    written = {
        part.id: Written(
            cells_of(answers[part.id], variant.keys[part.name]),
            {box: "crossed out" for id, box in crossed_out if id == part.id},
        )
        for problem, variant in zip(exam.problems, paper.variants, strict=True)
        for part in problem.on(variant).parts
        if answers.get(part.id)
    }
    return filled_pages(Path(folder), paper, written, sample_digits(), np.random.default_rng(seed))


def scanned(side, seed=0):
    """As a scanner gives it at 150 dpi: skewed, grainy, and upside down half of the time."""
    return spoil(side, "scanner", np.random.default_rng(seed), dpi=150)


def save(path, *pictures):
    first, *others = map(Image.fromarray, pictures)
    first.save(path, resolution=150, **({"save_all": True, "append_images": others} if others else {}))
    return path


def scanned_script(folder, student, answers, path, crossed_out=(), seed=0):
    """Write the student's scanned script as one PDF."""
    sides = script_sides(folder, student, answers, crossed_out, seed)
    return save(path, *(scanned(side, seed + index) for index, side in enumerate(sides)))


def right_answers(folder, student):
    """By part, to the digits that the paper asks for."""
    with Record(folder) as record:
        exam, variants = record.exam, papers.variants(record, Ledger(record).seat(student).paper)
    return {
        part.id: key.kind.written(key, key.value, part.precision.rounding)
        for problem, variant in zip(exam.problems, variants, strict=True)
        for part in problem.on(variant).parts
        if not part.kind.by_hand and (key := variant.keys[part.name])
    }
