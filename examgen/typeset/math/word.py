"""Prints a formula as the LaTeX that pandoc turns into a Word equation, which LibreOffice can show too.

LibreOffice reads an equation as a program: it prints ¿ for an operator that lacks an operand, and | as "or".
"""

from dataclasses import replace

from examgen.errors import ExamgenError
from examgen.typeset.math.latex import PlainLatex
from examgen.typeset.math.mathml import in_alphabet
from examgen.typeset.math.tree import ANY_DIGIT, Array, Atom, Call, Function, Gap, Node, Nodes, Scripts, Words

_NOTHING = Words("\u200b")
_CLOSES = {"(": ")", "[": "]", "{": "}", "⟨": "⟩", "⌊": "⌋", "⌈": "⌉"}
_AS_TEXT = frozenset("|‖∣§%#&")


def word_math(nodes: Nodes) -> str:
    return _ForWord().nodes(nodes)


def _base(node: Node) -> Node:
    return node.base if isinstance(node, Scripts) else node


def _is_operator(node: Node, signs: str = "") -> bool:
    base = _base(node)
    return isinstance(base, Atom) and base.role in ("binary", "relation", "large") and base.text not in signs


def _with_operands(nodes: Nodes) -> Nodes:
    """An invisible one stands wherever an operator has none."""
    padded: Nodes = []
    for node in nodes:
        base = _base(node)
        lacks = (
            not padded
            or _is_operator(padded[-1])
            or (isinstance(padded[-1], Atom) and padded[-1].role == "open")
        )
        is_large = isinstance(base, Atom) and base.role == "large"
        closes = isinstance(base, Atom) and base.role in ("close", "comma")
        if (
            lacks
            and not is_large
            and (_is_operator(node, "+−±") or (closes and padded and _is_operator(padded[-1])))
        ):
            padded.append(_NOTHING)
        padded.append(node)
    return padded if padded and not _is_operator(padded[-1]) else [*padded, _NOTHING]


def _unpaired_as_text(nodes: Nodes) -> Nodes:
    """Such as the brackets of [0, 1), and of a formula that is broken over lines."""
    opened: list[tuple[int, str]] = []
    unpaired = set()
    for at, node in enumerate(map(_base, nodes)):
        if isinstance(node, Atom) and node.text in _CLOSES:
            opened.append((at, _CLOSES[node.text]))
        elif isinstance(node, Atom) and node.text in _CLOSES.values():
            if opened and opened[-1][1] == node.text:
                opened.pop()
            else:
                unpaired.add(at)
    unpaired.update(at for at, _ in opened)
    return [_as_text(node) if at in unpaired else node for at, node in enumerate(nodes)]


def _as_text(node: Node) -> Node:
    if isinstance(node, Scripts):
        return replace(node, base=_as_text(node.base))
    return Words(node.text) if isinstance(node, Atom) else node


class _ForWord(PlainLatex):
    def nodes(self, nodes: Nodes) -> str:
        return super().nodes(_with_operands(_unpaired_as_text(nodes)))

    def node(self, node: Node) -> str:
        match node:
            case Atom(text) if text in _AS_TEXT:
                return self.node(Words(text))
            case Atom(text, role, size) if size:
                return self.node(Atom(text, role))
            case Call("underline", [[Gap(ems)]]):
                return self.node(Words("_" * round(2 * ems)))
            case Call("underbrace" | "overbrace" as command, [body]):
                side, brace = ("underset", "⏟") if command == "underbrace" else ("overset", "⏞")
                return self.node(Call(side, [[Words(brace)], body]))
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
            case Array(_, rows, _, rules):
                widest = max(map(len, rows))
                filled = [row + [[]] * (widest - len(row)) for row in rows]
                return self.array(
                    replace(node, rows=filled, rules=[rule for rule in rules if rule < len(rows)])
                )
        return super().node(node)


def _takes_limits(base: Node) -> bool:
    if isinstance(base, Call):
        return base.command in ("mathop", "underbrace", "overbrace")
    return isinstance(base, Function) and base.limits
