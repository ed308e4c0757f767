"""Parsing the smallest pieces of a formula: numbers, brackets, variables and their indices."""

import re
from abc import ABC, abstractmethod

from examgen.answers.formulas import building
from examgen.answers.formulas.cursor import Cursor
from examgen.answers.formulas.names import Lexicon, Word
from examgen.answers.numerals import NUMERAL, numeral_value
from examgen.answers.reading import Doubt, Question
from solvers.formulas.tree import Node, named, node, number
from solvers.formulas.variables import Variable

OPEN = r"[(\[{]"
RELATION = "==?|[<>≤≥≠]"
_CLOSERS = {"(": r"\)", "[": r"\]", "{": r"\}"}
_WITH_COMMAS = rf"(?:[0-9]+,(?=[0-9]))*{NUMERAL}"
_LIMIT = r"(?i:[∑Σ∏Π]|sum|prod)_? ?[{(\[] ?[a-zA-Z] ?=|[a-zA-Z] ?= ?\d ?(?:\.\.|to )"
_USUAL_INDICES = "ijk"


class Atoms(Cursor, ABC):
    def __init__(self, text: str, lexicon: Lexicon, question: Question) -> None:
        super().__init__(text)
        self.lexicon = lexicon
        self.question = question
        self.commas_separate = question.has_entries
        self.has_conditions = bool(re.search(RELATION, re.sub(_LIMIT, "", text)))
        self.bound: list[str] = []
        """The indices of the sums and products that are open."""
        self.bars: list[str] = []
        """The bars that are open within the nearest brackets."""
        self.in_subscript = False

    @abstractmethod
    def sum(self) -> Node: ...

    @abstractmethod
    def expression(self) -> Node: ...

    def word(self) -> Word | None:
        """The name that comes next, which is not yet taken."""
        letter = self.sees("[a-zA-Z]")
        if not letter and not self.sees(r"[^\W\d_]|[∑∏√∛]"):
            return None
        word = self.lexicon.word_at(self.text, self.start)
        if letter and (word is None or word.end == letter.end() or self.in_subscript):
            is_free = word is None and (self.in_subscript or letter[0] in self.lexicon.letters)
            if letter[0] in self.bound or is_free:
                return Word("index", letter[0], letter.end())
        return word

    def number(self) -> Node | None:
        may_separate = self.commas_separate or (self.has_conditions and self.question.decimal_mark != ",")
        match = self.takes(NUMERAL if may_separate else _WITH_COMMAS)
        return match and number(numeral_value(match[0], self.question.decimal_mark))

    def rows(self) -> list[list[Node]]:
        rows = [[self.expression()]]
        while self.commas_separate and (mark := self.takes("[,&]|;")):
            if self.sees(r"[)\]}]|$"):
                break
            if mark[0] == ";":
                rows.append([])
            rows[-1].append(self.expression())
        return rows

    def bracketed(self, commas_separate: bool, in_subscript: bool = False) -> list[list[Node]]:
        opener = self.expect(OPEN)[0]
        outer = self.commas_separate, self.bars, self.in_subscript
        self.commas_separate, self.bars, self.in_subscript = commas_separate, [], in_subscript or outer[2]
        with self.deeper():
            rows = self.rows()
        self.commas_separate, self.bars, self.in_subscript = outer
        self.expect(_CLOSERS[opener])
        return rows

    def group(self) -> Node:
        if not self.commas_separate and self.question.decimal_mark != "," and self.sees(r"\(-?\d+,\d+\)"):
            raise Doubt("comma")  # (1,2) is more likely a point or a range than 1.2
        return building.listed(self.bracketed(self.question.has_entries))

    def between_bars(self, bar: str) -> Node:
        self.bars.append(bar)
        with self.deeper():
            inside = self.sum()
        self.expect(re.escape(self.bars.pop()))
        if bar == "|":
            return node("abs", inside)
        order = self.takes_touching(r"_([12F])|_[{(]([12F])[})]")
        return node("norm1" if order and "1" in order[0] else "norm", inside)

    def variable(self, variable: Variable) -> Node:
        """A variable, a member of a family, or an entry of a vector or matrix."""
        family = variable if variable.indices else self.lexicon.families.get(variable.name)
        if family and (indices := self.indices(family, is_bare=bool(variable.indices))):
            if len(indices) != len(family.indices):
                raise Doubt("words")
            return Node("member", tuple(indices), family.name)
        if variable.indices:
            raise Doubt("words")
        if variable.shape and (indices := self.indices(variable, is_bare=False)):
            if len(indices) != len(variable.shape):
                raise Doubt("words")
            return node("entry", named(variable.name), *indices)
        return named(variable.name)

    def indices(self, variable: Variable, is_bare: bool) -> list[Node]:
        """The i and j of x_ij, x_{i,j}, x[i][j] or x_j^(i). Unless `is_bare`, x may also stand alone."""
        count = len(variable.indices or variable.shape)
        indices = self.subscript(count)
        while len(indices) < count and not self.is_spaced and self.sees(r"\[\w(?:[-+, ]+\w)*\]"):
            indices += self.bracketed(True, in_subscript=True)[0]
        letters = "".join({*self.bound, *self.lexicon.letters, *_USUAL_INDICES})
        if len(indices) < count and variable.indices:
            raised = self.takes_touching(rf"\^\{{?\(([{letters}]|\d)\)(?:(?<=\{{...)\}})?")
            if raised and (is_bare or not raised[1].isdigit()):
                indices.insert(0, _index(raised[1]))
            elif raised:
                self.at = raised.start()
        if not indices:
            plain = self.takes_touching(
                rf"[{letters}\d]{{{count}}}(?![\d.])" if is_bare else rf"\d{{{count}}}(?![\d.])"
            )
            if not plain and variable.indices and any(self.bound):
                plain = self.takes_touching(f"[{''.join(self.bound)}]{{{count}}}")
            indices = [_index(character) for character in plain[0]] if plain else []
        return indices

    def subscript(self, count: int) -> list[Node]:
        short = r"\d+|[a-zA-Z]" if count == 1 else rf"[a-zA-Z\d]{{1,{count}}}"
        if match := self.takes_touching(rf"_({short})|_[{{(]({short})[}})]"):
            text = match[1] or match[2]
            return [_index(text)] if count == 1 else list(map(_index, text))
        if self.takes_touching(rf"_(?={OPEN})"):
            return self.bracketed(True, in_subscript=True)[0]
        return []


def _index(text: str) -> Node:
    if len(text) > 4:
        raise Doubt("too-large")
    return number(int(text)) if text.isdigit() else named(text)
