"""Parsing sums and products over an index, with their limits or without."""

from abc import abstractmethod
from typing import NamedTuple

from examgen.answers.formulas import building
from examgen.answers.formulas.pieces import Pieces
from examgen.answers.formulas.reach import Factor
from examgen.answers.reading import Doubt
from solvers.formulas.tree import Node, node, number, size_node
from solvers.formulas.variables import Index

POWER = r"\.?\^|\*\*"
_RANGE = r" ?(?:\.\.+|to|:|,|→|~) ?"


class _Limits(NamedTuple):
    letter: str = ""
    low: Node | None = None
    high: Node | None = None


class Sums(Pieces):
    @abstractmethod
    def product(self, index: str | None = None) -> Node: ...

    @abstractmethod
    def atom(self) -> Factor: ...

    def repeats(self, index: str) -> bool:
        word = self.word()
        if not word or word.role != "repeated":
            return False
        before, self.at = self.at, word.end
        letter = self._limits().letter
        self.at = before
        return letter in ("", index)

    def repeated(self, operation: str) -> Factor:
        is_word = self.text[self.at - 1].isascii()
        limits = self._limits()
        if not limits.letter and is_word and self.sees(r"\("):
            term, limits = self._call_with_limits()
            if not limits.letter and term.operation in ("+", "-") and self.sees(POWER):
                raise Doubt("brackets")  # sum(x_i - m)^2: the square of the sum, or the sum of the squares
            letter, form = limits.letter or self.loose_index(term), "call"
        else:
            term, letter = self._term(limits.letter)
            form = "repeated"
        if limits.low and limits.high:
            return Factor(building.repeated(operation, letter, term, limits.low, limits.high), form)
        index = self.range_in(letter, term)
        low, high = limits.low or number(index.start), limits.high or size_node(index.size)
        return Factor(building.repeated(operation, letter, term, low, high), form)

    def _limits(self) -> _Limits:
        """As in ∑_{i=1}^{n}, ∑_i, ∑(i=1..n) or ∑[i=1 to n]."""
        limits, before = _Limits(), self.at
        if match := self.takes(r"_? ?[(\[{] ?([a-zA-Z]) ?="):
            limits = self._range_of(match[1])
            if not self.takes(r"[)\]}]"):
                self.at = before
                return _Limits()
        elif match := self.takes_touching(r"_([a-zA-Z])|_[{(]([a-zA-Z])[})]|([ijk]) "):
            limits = _Limits(match[1] or match[2] or match[3])
        if not limits.high and self.takes(r"\^|to "):
            limits = limits._replace(high=self.number() or self.atom().tree)
        return limits

    def _range_of(self, letter: str) -> _Limits:
        outer, self.commas_separate = self.commas_separate, True
        digits = self.takes(r"\d{1,4}(?=\.\.| ?to)")
        low = number(int(digits[0])) if digits else self.sum()
        high = self.sum() if self.takes(f"(?:{_RANGE})+") else None
        self.commas_separate = outer
        return _Limits(letter, low, high)

    def _call_with_limits(self) -> tuple[Node, _Limits]:
        """As in sum(x_i), sum(i=1..n, x_i), sum(x_i, i=1..n), sum(x_i, i, 1, n) or Sum(x[i], (i, 1, n))."""
        self.expect(r"\(")
        outer = self.commas_separate, self.bars
        self.commas_separate, self.bars, limits = True, [], _Limits()
        if match := self.takes("([a-zA-Z]) ?="):
            limits = self._range_of(match[1])
            self.expect("[,;]")
        later = self.sees(r".*?, ?\(?([a-zA-Z]) ?[=,]")
        self.bound.append(limits.letter or (later[1] if later else ""))
        term = self.sum()
        self.bound.pop()
        if match := self.takes(r"(?:,|for) ?(\(?)([a-zA-Z]) ?[=,]"):
            limits = self._range_of(match[2])
            self.expect(r"\)" if match[1] else "")
        self.commas_separate, self.bars = outer
        self.expect(r"\)")
        return term, limits

    def _term(self, letter: str) -> tuple[Node, str]:
        """A product, and each further one that would otherwise be left with a loose index; and that index."""
        self.bound.append(letter)
        term = self.product(letter)
        letter = letter or self.loose_index(term)
        while letter not in self.lexicon.variables:
            before = self.at
            sign = self.takes("[-+]")
            further = sign and self.product(letter)
            if not sign or not further or letter not in further.free_names():
                self.at = before
                break
            term = node(sign[0], term, further)
        self.bound.pop()
        return term, letter

    def loose_index(self, term: Node) -> str:
        """The index of a sum that names none. In ∑∑, the inner sum takes the later letter."""
        loose = term.free_names() - {*self.bound, ""} - {v.name for v in self.lexicon.variables.values()}
        if not 1 <= len(loose) <= max(1, self.bound.count("")):
            raise Doubt("limits")
        return max(loose)

    def range_in(self, letter: str, term: Node) -> Index:
        return building.index_of(letter, term, self.lexicon.families, self.lexicon.variables)
