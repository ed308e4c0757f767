"""Prints a formula as the LaTeX that pandoc turns into a Word equation, which LibreOffice can show too.

LibreOffice reads an equation as a program: it prints ¿ for an operator that lacks an operand, and | as "or".
"""

from dataclasses import replace

from examgen.errors import ExamgenError
from examgen.typeset.math.latex import PlainLatex
from examgen.typeset.math.mathml import in_alphabet
from examgen.typeset.math.tree import (
    ANY_DIGIT,
    Array,
    Atom,
    Call,
    Fenced,
    Function,
    Gap,
    Node,
    Nodes,
    Scripts,
    Words,
)

_NOTHING = Words("\u200b")
_CLOSES = {"(": ")", "[": "]", "{": "}", "⟨": "⟩", "⌊": "⌋", "⌈": "⌉"}
_AS_TEXT = frozenset("|‖∣§%#&")


def word_math(nodes: Nodes) -> str:
    return _ForWord().nodes(nodes)


def _base(node: Node) -> Node:
    return node.base if isinstance(node, Scripts) else node


def _is_operator(node: Node) -> bool:
    base = _base(node)
    return isinstance(base, Atom) and base.role in ("binary", "relation", "large")


def _with_operands(nodes: Nodes) -> Nodes:
    """Put an invisible operand wherever an operator has none."""
    padded: Nodes = []
    for node in nodes:
        base = _base(node)
        needs_one = (
            isinstance(base, Atom) and base.role in ("binary", "relation", "comma") and base.text not in "+−±"
        )
        if needs_one and (not padded or _is_operator(padded[-1])):
            padded.append(_NOTHING)
        padded.append(node)
    return padded if padded and not _is_operator(padded[-1]) else [*padded, _NOTHING]


def _paired(nodes: Nodes) -> Nodes:
    """Make brackets one object with what they hold. One without a partner, as in [0, 1), becomes text."""
    paired: Nodes = []
    opened: list[tuple[int, str]] = []
    for node in nodes:
        base = _base(node)
        mark = base.text if isinstance(base, Atom) else ""
        if opened and _CLOSES[opened[-1][1]] == mark:
            start, left = opened.pop()
            fenced = Fenced(left, paired[start + 1 :], mark)
            paired[start:] = [replace(node, base=fenced) if isinstance(node, Scripts) else fenced]
            continue
        if mark in _CLOSES and node is base:
            opened.append((len(paired), mark))
        paired.append(_as_text(node) if mark in _CLOSES or mark in _CLOSES.values() else node)
    return paired


def _as_text(node: Node) -> Node:
    if isinstance(node, Scripts):
        return replace(node, base=_as_text(node.base))
    return Words(node.text) if isinstance(node, Atom) else node


class _ForWord(PlainLatex):
    def nodes(self, nodes: Nodes) -> str:
        return super().nodes(_with_operands(_paired(nodes)))

    def words(self, text: str) -> str:
        return super().words(text).replace(" ", "\u00a0")  # which is kept at either end

    def node(self, node: Node) -> str:
        match node:
            case Atom(text) if text in _AS_TEXT:
                return self.node(Words(text))
            case Atom(text, role, size) if size:
                return self.node(Atom(text, role))
            case Call("underline", [[Gap(ems)]]):
                return self.node(Words("_" * round(2 * ems)))
            case Gap(ems):
                return self.node(Words("\u2002" * round(2 * ems) or "\u2009")) if ems > 0 else ""
            case Call("vphantom"):
                return self.node(_NOTHING)
            case Call("not", [[Atom(text)]]):
                return self.node(Words(f"\u2009{text}\u0338\u2009"))
            case Call("mathbb" | "mathcal" as font, [[Atom(text)]]) if len(text) == 1:
                if text == ANY_DIGIT:
                    raise ExamgenError("which character this is depends on the digit.")
                return self.node(Words(in_alphabet(text, font)))
            case Function(name):
                return self.node(Words(f"\u200a{name}\u200a"))
            case Scripts(Atom(_, "large") as base, scripts, True):
                return self.node(Scripts(Atom(self.node(base) + r"\limits", "large"), scripts))
            case Scripts(base, scripts, limits) if limits or _takes_limits(base):
                stacked = [
                    replace(base, command="") if isinstance(base, Call) and base.command == "mathop" else base
                ]
                for mark, script in scripts.items():
                    stacked = [Call("underset" if mark == "_" else "overset", [script, stacked])]
                return self.nodes(stacked)
            case Array(style, rows, columns, rules):
                widest = max(map(len, rows))
                filled = [row + [[]] * (widest - len(row)) for row in rows]
                # pandoc 3 makes right and left columns into a form in which LibreOffice prints each & as "and".
                sides = {"aligned": "l" * widest, "cases": "ll", "gathered": "c"}.get(style, "")[:widest]
                matrix = Array(
                    "matrix", filled, columns or sides, [rule for rule in rules if rule < len(rows)]
                )
                return rf"\left\{{{self.array(matrix)}\right." if style == "cases" else self.array(matrix)
        return super().node(node)


def _takes_limits(base: Node) -> bool:
    if isinstance(base, Call):
        return base.command in ("mathop", "underbrace", "overbrace")
    return isinstance(base, Function) and base.limits
