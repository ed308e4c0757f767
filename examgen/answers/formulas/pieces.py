"""Parsing conditions, and the piecewise formulas and indicators that hold them."""

import re
from abc import ABC
from functools import reduce

from examgen.answers.formulas.atoms import RELATION, Atoms
from examgen.answers.reading import Doubt
from solvers.formulas.tree import Node, node

_END = "(?![a-zA-Z_])"
IF = f"(?i:if|when|for){_END}"
_THEN = f"then{_END}"
_OTHERWISE = rf"(?i:otherwise|elsewhere|else|o[./]w\.?){_END}"
_AND = f"(?i:and){_END}"
_OR = f"(?i:or){_END}"
KEYWORD = f"(?:{IF}|{_THEN}|{_OTHERWISE}|{_AND}|{_OR})"
_INDICATOR = r"(?:[1Iδ]|(?i:ind(?:icator)?))_?(?: (?!\())?(?=[(\[{])"
_BESIDE = ", ?&|[,&]"
_STOP = re.compile(rf"[,;&]|(?<![a-zA-Z]){KEYWORD}")


class Pieces(Atoms, ABC):
    def expression(self) -> Node:
        """A sum, a condition (which is 1 where it holds), or pieces such as `x if x > 0, 0 otherwise`."""
        if not self.has_conditions:
            return self.sum()
        if self._condition_at(self.at):
            return node("indicator", self.condition())
        operands: list[Node] = []
        while True:
            if operands and self.takes(f"{_OTHERWISE} ?[,:]?"):
                with self.deeper():
                    rest = self.expression()
                return node("cases", *operands, *(rest.operands if rest.operation == "cases" else [rest]))
            if self.takes(IF):
                condition = self.condition()
                self.expect(f"(?:, ?)?{_THEN} ?,?|[,:]")
                operands += [self.sum(), condition]
            else:
                value = self.sum()
                if operands and self.takes(rf"(?:{_BESIDE})? ?{_OTHERWISE}\.?"):
                    return node("cases", *operands, value)
                if not self._takes_if():
                    if operands:
                        raise Doubt("pieces")
                    return value
                operands += [value, self.condition()]
                self.takes(_THEN)
            is_parted = self.takes(f"[,;](?: ?;)?(?: ?{_AND})?|{_AND}")
            if not self.sees(_OTHERWISE) and (not is_parted or self.sees(r"[)\]}]|$")):
                return node("cases", *operands)

    def _takes_if(self) -> bool:
        """The word may be left out, as it is in `cases`."""
        if self.takes(f"(?:{_BESIDE})? ?{IF}"):
            return True
        mark = self.sees(_BESIDE)
        return bool(mark and self._condition_at(mark.end()) and self.takes(_BESIDE))

    def _condition_at(self, at: int) -> bool:
        """Whether a comparison starts here: its sign comes before any comma, keyword or closing bracket."""
        depth = 0
        for place in range(at, len(self.text)):
            character = self.text[place]
            depth += (character in "([{") - (character in ")]}")
            if depth < 0 or (not depth and _STOP.match(self.text, place)):
                break
            if not depth and character in "<>≤≥≠=":
                return True
        return self._is_bracketed_condition(at) and bool(re.match(rf"{_AND}|{_OR}|&", self.text[place:]))

    def _is_bracketed_condition(self, at: int) -> bool:
        opening = re.compile(r"(?: ?[(\[{])+").match(self.text, at)
        starts = range(at + 1, opening.end() + 1) if opening else ()
        return any(self.text[start - 1] != " " and self._has_sign(start) for start in starts)

    def _has_sign(self, at: int) -> bool:
        """Whether the brackets that are open here hold a comparison of their own, and no pieces."""
        depth, outside = 0, ""
        for character in self.text[at:]:
            depth += (character in "([{") - (character in ")]}")
            if depth < 0:
                break
            outside += "" if depth else character
        return bool(re.search(RELATION, _STOP.split(outside)[0]))

    def condition(self) -> Node:
        options = [self._all_of()]
        while self.takes(_OR):
            options.append(self._all_of())
        return reduce(lambda left, right: node("or", left, right), options)

    def _all_of(self) -> Node:
        """A comma or an `and` joins conditions only if another follows it, and not the next piece."""
        conditions = self.comparisons()
        while mark := self.sees(f"(?:, ?)?{_AND}|&&?|,"):
            if not (self._condition_at(mark.end()) or self._is_bracketed_condition(mark.end())):
                break
            self.at = mark.end()
            conditions += self.comparisons()
        return reduce(lambda left, right: node("and", left, right), conditions)

    def comparisons(self) -> list[Node]:
        """One, or each of a chain such as `0 ≤ x < 1`."""
        left, found = self.sum(), []
        while sign := self.takes(RELATION):
            right = self.sum()
            found.append(node(sign[0][0], left, right))
            left = right
        if not found and left.operation != "indicator":
            raise Doubt("words" if self.sees(r"[^\W\d_]") and not self.sees(KEYWORD) else "pieces")
        return found or [left.operands[0]]

    def indicator(self) -> Node | None:
        """As in 1[x > 0] or I(y = k)."""
        prefix = self.sees(_INDICATOR) if self.has_conditions else None
        if not prefix or not self._is_bracketed_condition(prefix.end()):
            return None
        self.at = prefix.end()
        return self.group()
