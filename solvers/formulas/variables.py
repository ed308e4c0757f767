"""A formula's variables, and how an author declares them: `p: probability`, `x_i`, `X: matrix n x d`."""

import re
import unicodedata
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from solvers.values import Refusal

Size: TypeAlias = int | str
"""A number, or the name of a variable that counts."""

LARGEST_SIZE = 8
DOMAINS = ("real", "positive", "negative", "probability", "integer", "count", "binary", "sign")
STRUCTURES = ("symmetric", "definite")
GREEK = {
    unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda"): letter
    for letter in "αβγδεζηθικλμνξπρστυφχψω"
}
LETTERS = GREEK | {name.title(): letter.upper() for name, letter in GREEK.items()}
ACCENTS = {"hat": "\u0302", "bar": "\u0304", "tilde": "\u0303"}

_NAMES = {letter: name for name, letter in LETTERS.items()} | {"lamda": "lambda"}
_NAME = re.compile(r"([^\W\d_]+?)(?:_?(hat|bar|tilde))?(?:(?:_|(?=\d))([^\W_]+(?:_[^\W_]+)*))?")
_NUMBER = r"-?\d{1,9}(?:\.\d{1,9})?"
_LABELS = r"1\.\.[A-Za-z]\b"
_ENDS = {"positive": "0..", "negative": "..0", "probability": "0..1", "count": "1..", "binary": "0..1"}
_SIZE = r"([1-9]\d?|[A-Za-z])"


class Name(NamedTuple):
    """`y_hat_1` has the stem y, the accent hat and the subscript 1. A Greek stem is spelled out."""

    stem: str
    accent: str = ""
    subscript: str = ""

    @classmethod
    def of(cls, name: str) -> "Name":
        text = re.sub(r"[\\{}]", "", unicodedata.normalize("NFKD", name))
        for accent, mark in ACCENTS.items():
            text = text.replace(mark, f"_{accent}")
        match = _NAME.fullmatch(text) if len(text) <= 40 else None
        if not match:
            raise Refusal(f"{name[:40]!r} cannot name a variable: write it like x, alpha1, x_i or y_hat")
        return cls(_NAMES.get(match[1], match[1]), match[2] or "", match[3] or "")

    def __str__(self) -> str:
        return "_".join(filter(None, self))


class Index(NamedTuple):
    """The i of x_i, with the range that a sum without limits runs over. A size of "" is not yet known."""

    letter: str
    start: int = 1
    size: Size = ""


class Variable(NamedTuple):
    name: str
    domain: str = ""
    """One of DOMAINS, a range such as `0..5`, labels such as `1..K`, or "" where the author has not said."""
    shape: tuple[Size, ...] = ()
    structure: str = ""
    indices: tuple[Index, ...] = ()
    """With indices, it is a family such as x_1, x_2, …, and `name` is without them."""
    assumed: tuple[str, ...] | None = None
    """What the author's own SymPy symbol assumes, so that the same symbol can be made again."""

    @property
    def identity(self) -> tuple[Name, bool]:
        """The same for every spelling. `x` and the family `x_i` are two variables."""
        return Name.of(self.name), bool(self.indices)

    @property
    def sizes(self) -> list[str]:
        """The variables that count its rows, columns and members."""
        sizes = (*self.shape, *(index.size for index in self.indices), self.classes)
        return [size for size in sizes if size and isinstance(size, str)]

    @property
    def classes(self) -> str:
        """The K of a label that is one of 1..K."""
        return self.domain[-1] if re.fullmatch(_LABELS, self.domain) else ""

    @property
    def is_whole(self) -> bool:
        return bool(self.classes) or self.domain in ("integer", "count", "binary", "sign")

    @property
    def ends(self) -> tuple[Fraction | None, Fraction | None]:
        """The bounds of its domain, where it has any."""
        text = _ENDS.get("count" if self.classes else self.domain, self.domain)
        low, high = text.split("..") if ".." in text else ("", "")
        return Fraction(low) if low else None, Fraction(high) if high else None

    def __str__(self) -> str:
        letters = "".join(index.letter for index in self.indices)
        return f"{self.name}_{letters}" if letters else self.name

    @classmethod
    def from_json(cls, stored: list[Any]) -> "Variable":
        name, domain, shape, structure, indices, assumed = stored
        members = tuple(Index(*index) for index in indices)
        return cls(
            name, domain, tuple(shape), structure, members, None if assumed is None else tuple(assumed)
        )


def declared(declarations: Iterable[str | Variable]) -> tuple[Variable, ...]:
    """The variables that these declare, followed by any that their sizes name."""
    variables = [item if isinstance(item, Variable) else _variable(item) for item in declarations]
    seen = set()
    for variable in variables:
        if variable.identity in seen:
            raise Refusal(f"the variable {variable} is declared twice")
        seen.add(variable.identity)
    return with_counts(variables, [size for variable in variables for size in variable.sizes])


def with_counts(variables: Iterable[Variable], counts: list[str]) -> tuple[Variable, ...]:
    """With each of `counts` as a whole number, which is added if it is missing."""
    result = [v._replace(domain="count") if v.name in counts and not v.indices else v for v in variables]
    names = {variable.name for variable in result if not variable.indices}
    return (*result, *(Variable(name, "count") for name in dict.fromkeys(counts) if name not in names))


@lru_cache(maxsize=256)
def _variable(declaration: str) -> Variable:
    text = re.sub(r" ?(?:>=?|≥) ?0$", ": positive", declaration.strip())
    text = re.sub(r" ?(?:<=?|≤) ?0$", ": negative", text)
    written, _, description = text.partition(":")
    name = Name.of(written.strip())
    variable = Variable(written.strip())
    if re.fullmatch("[ijklnt]|[ijklt]{2}", name.subscript):
        stem = str(name._replace(subscript=""))
        variable = Variable(stem, indices=tuple(map(Index, name.subscript)))
    rest = description.replace(",", " ").replace("positive definite", "definite").strip()
    while rest:
        if match := re.match(rf"(?:matrix +)?{_SIZE} *[x×] *{_SIZE}\b|vector +{_SIZE}\b", rest):
            variable = variable._replace(shape=tuple(_size(size) for size in match.groups() if size))
        elif match := re.match(r"(vector|matrix)\b", rest):
            variable = variable._replace(shape=("d",) if match[1] == "vector" else ("d", "d"))
        elif match := re.match(r"([a-z]) *= *([01]) *\.\. *(\d\d?|[A-Za-z])\b", rest):
            ranged = Index(match[1], int(match[2]), int(match[3]) if match[3].isdigit() else match[3])
            indices = tuple(ranged if index.letter == match[1] else index for index in variable.indices)
            variable = variable._replace(indices=indices)
        elif match := re.match(rf"(?:{'|'.join(STRUCTURES)})\b", rest):
            variable = variable._replace(structure=match[0], shape=variable.shape or ("d", "d"))
        elif match := re.match(rf"(?:{'|'.join(DOMAINS)})\b|{_NUMBER}\.\.{_NUMBER}|{_LABELS}", rest):
            variable = variable._replace(domain=match[0])
        else:
            raise Refusal(
                f"in the variable {declaration[:60]!r}, {rest[:20]!r} is not understood. After the colon may "
                f"stand {', '.join(DOMAINS + STRUCTURES)}, a range such as 0..5, `vector d` or `matrix n x d`"
            )
        rest = rest[match.end() :].strip()
    if variable.structure and (len(variable.shape) != 2 or len(set(variable.shape)) != 1):
        raise Refusal(f"the variable {variable} is {variable.structure}, so it must be a square matrix")
    return variable


def _size(text: str) -> Size:
    if text.isdigit() and int(text) > LARGEST_SIZE:
        raise Refusal(
            f"a variable has at most {LARGEST_SIZE} rows or columns; name a larger size by a letter"
        )
    return int(text) if text.isdigit() else text
