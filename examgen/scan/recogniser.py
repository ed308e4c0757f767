"""Handwritten numbers to text, by PaddleOCR's line recogniser (Apache-2.0) as the rapidocr wheel ships it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from importlib.metadata import distribution

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray

Ink = NDArray[np.float32]  # 0 is paper, 1 is the pen at its darkest.
Odds = dict[str, float]  # Each possible text, with its probability.

_MODEL = "rapidocr/models/PP-OCRv6_rec_small.onnx"
_LINE_HEIGHT = 48
_FRAME_WIDTH = 8
_SQUEEZE = 0.9  # Handwriting is wider than most of what the model has seen.
# The model knows 18,000 characters. These are the ones that it may see in a number.
_LOOKALIKES = {
    "0": "0Oo",
    "1": "1lI|\\人入Λ∧λ",
    "2": "2Zz",
    "3": "3",
    "4": "4h",
    "5": "5Ss",
    "6": "6Gb",
    "7": "7>ヲ",
    "8": "8",
    "9": "9agq",
    ".": ".,·，、",
    "-": "-−—–一~",
    "/": "/",
}
_ONE, _SLASH = (1 + list(_LOOKALIKES).index(character) for character in "1/")
_DECIMAL = r"-?(\d*\.\d+|\d+\.?)"
NUMBER = re.compile(rf"{_DECIMAL}(/{_DECIMAL})?")
_START_OF_NUMBER = re.compile(rf"({_DECIMAL}/)?-?\d*\.?\d*")
_SLASH_IS_A_ONE = 0.1
_DECIMAL_IN_A_FRACTION = 0.003
_LOOKS_LIKE_A_NUMBER = 0.3
_WELL_FORMED = 0.005
_BEAM_WIDTH = 40
_NEGLIGIBLE = 1e-6


@cache
def _model() -> tuple[onnxruntime.InferenceSession, list[list[int]]]:
    """Load the network, and find its outputs that stand for a gap and for each character of a number."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Pages are read side by side instead.
    path = distribution("rapidocr").locate_file(_MODEL)
    session = onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
    characters = session.get_modelmeta().custom_metadata_map["character"].splitlines()
    output = {character: index for index, character in enumerate(characters, 1)}
    gap = [0, len(characters) + 1]
    return session, [gap, *([output[c] for c in alike if c in output] for alike in _LOOKALIKES.values())]


def recognise(views: Sequence[Ink]) -> tuple[Odds, bool]:
    """Give the numbers that these views of one line may show, and whether any looks like a number at all."""
    results = [_recognise(view) for view in views]
    odds: Odds = {}
    for view_odds, _ in results:
        for text, chance in view_odds.items():
            odds[text] = odds.get(text, 0) + chance / len(views)
    return odds, any(is_number for _, is_number in results)


def _recognise(line: Ink) -> tuple[Odds, bool]:
    frames = _frames(line)
    familiar = frames.sum(axis=1).prod() > _LOOKS_LIKE_A_NUMBER
    frames[:, _ONE] += _SLASH_IS_A_ONE * frames[:, _SLASH]
    weights = {
        text: weight * (_DECIMAL_IN_A_FRACTION if "." in text and "/" in text else 1)
        for text, weight in numbers_in(frames).items()
    }
    total = sum(weights.values())
    odds = {text: weight / total for text, weight in weights.items() if weight}
    return odds, bool(familiar and total > _WELL_FORMED)


def _frames(line: Ink) -> Ink:
    """Give for each narrow slice of the line the probability of a gap and of each character."""
    session, outputs = _model()
    width = (
        max(round(_SQUEEZE * line.shape[1] * _LINE_HEIGHT / line.shape[0] / _FRAME_WIDTH), 2) * _FRAME_WIDTH
    )
    before, after = _printed("3"), _printed("8")  # Between digits, a lone 2 is not taken for a letter.
    ink = np.hstack([before, cv2.resize(line, (width, _LINE_HEIGHT), interpolation=cv2.INTER_AREA), after])
    frames = session.run(None, {"x": np.repeat(1 - 2 * ink[None, None], 3, axis=1)})[0][0]
    frames = frames[before.shape[1] // _FRAME_WIDTH :][: width // _FRAME_WIDTH]
    return np.stack([frames[:, columns].sum(axis=1) for columns in outputs], axis=1)


@cache
def _printed(digit: str) -> Ink:
    picture = np.zeros((_LINE_HEIGHT, 3 * _FRAME_WIDTH), np.uint8)
    cv2.putText(picture, digit, (2, 38), cv2.FONT_HERSHEY_SIMPLEX, 1.25, (255,), 2, cv2.LINE_AA)
    return (picture / 255).astype(np.float32)


def numbers_in(frames: Ink) -> Odds:
    """Find the well-formed numbers that the frames may spell, by CTC prefix search."""
    beam = {"": (1.0, 0.0)}  # The probability of each prefix ending in a gap, and in its last character.
    for gap, *chances in frames.tolist():
        likely = [(c, chance) for c, chance in zip(_LOOKALIKES, chances, strict=True) if chance > _NEGLIGIBLE]
        grown: defaultdict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])
        for prefix, (closed, running) in beam.items():
            grown[prefix][0] += (closed + running) * gap
            for character, chance in likely:
                repeats = prefix.endswith(character)
                if repeats:
                    grown[prefix][1] += running * chance
                extended = (closed if repeats else closed + running) * chance
                if extended > _NEGLIGIBLE**1.5 and _START_OF_NUMBER.fullmatch(prefix + character):
                    grown[prefix + character][1] += extended
        best = sorted(grown.items(), key=lambda item: -item[1][0] - item[1][1])[:_BEAM_WIDTH]
        beam = {prefix: (closed, running) for prefix, (closed, running) in best}
    return {text: sum(ends) for text, ends in beam.items() if NUMBER.fullmatch(text)}
