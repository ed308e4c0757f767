r"""Reads what stands in \text{…} within a formula: words, which may hold styles and math again."""

import re
from collections.abc import Callable

from examgen.errors import ExamgenError
from examgen.text import restore
from examgen.typeset.math.commands import ARITY, IGNORED, SYNONYMS, WORDS
from examgen.typeset.math.symbols import GAPS, SYMBOLS
from examgen.typeset.math.tree import Call, Node, Nodes, Words
from examgen.typeset.tex_source import argument

_PIECE = re.compile(
    r"\$(?P<math>(?:[^$\\]|\\.)*+)\$|\\\((?P<round>.*?)\\\)|\\(?P<name>[a-zA-Z]+|.)|\s+|.", re.DOTALL
)
_SWITCHES = {"bf": "textbf", "bfseries": "textbf", "it": "textit", "em": "textit", "itshape": "textit"}
_SWITCHES |= dict.fromkeys(["rm", "sf", "tt", "sc", "normalfont", "upshape"], "text")


def read_words(source: str, style: str, read_math: Callable[[str], Nodes]) -> Node:
    nodes: Nodes = []
    position = 0
    while match := _PIECE.match(source, position):
        piece, name, position = match[0], match["name"], match.end()
        if match.lastgroup in ("math", "round"):
            nodes.append(Call("", [read_math(match[match.lastgroup])]))
        elif name in WORDS or piece == "{":
            inner, position = argument(source, position if name else match.start())
            inner_style = style if WORDS.get(name, "text") == "text" else WORDS[name]
            nodes.append(read_words(inner, inner_style, read_math))
        elif name in _SWITCHES:
            style, position = _SWITCHES[name], len(source) - len(source[position:].lstrip())
        elif ARITY.get(SYNONYMS.get(name, name)) == 1 or name in ("ensuremath", "hspace"):
            position = argument(source, position)[1]
            nodes += read_math(source[match.start() : position])
        elif piece not in IGNORED:
            if nodes and isinstance(nodes[-1], Words) and nodes[-1].command == style:
                nodes[-1].text += _character(piece)
            else:
                nodes.append(Words(_character(piece), style))
    return nodes[0] if len(nodes) == 1 else Call("", [nodes])


def _character(piece: str) -> str:
    if piece in GAPS or piece.isspace():
        return " "
    if piece in SYMBOLS:
        return SYMBOLS[piece][0]
    if piece[0] == "\\":
        raise ExamgenError(f"{piece} cannot be used in text.")
    return restore(piece)
