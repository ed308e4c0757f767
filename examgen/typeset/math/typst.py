"""Prints a formula as Typst math."""

from functools import lru_cache

from examgen.typeset.math.layout import height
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

_CALLS = {
    "": "{0}",
    "boldsymbol": "bold({0})",
    "mathbf": "bold(upright({0}))",
    "mathrm": "upright({0})",
    "mathit": "italic({0})",
    "mathsf": "sans(upright({0}))",
    "mathtt": "mono({0})",
    "mathbb": "bb({0})",
    "mathcal": "cal({0})",
    "mathfrak": "frak({0})",
    "mathop": "op({0},limits:#true)",
    "mathrel": 'class("relation",{0})',
    "mathbin": 'class("binary",{0})',
    "not": 'class("relation",cancel({0},angle:#25deg,length:#1.1em))',
    "check": "caron({0})",
    "mathring": "circle({0})",
    "overrightarrow": "arrow({0})",
    "overleftarrow": "arrow.l({0})",
    "vphantom": "std.box(width:#0pt,std.hide({0}))",
    "widehat": "hat({0})",
    "widetilde": "tilde({0})",
    "bar": "macron({0})",
    "vec": "arrow({0})",
    "ddot": "dot.double({0})",
    "frac": "frac({0},{1})",
    "dfrac": "display(frac({0},{1}))",
    "tfrac": "inline(frac({0},{1}))",
    "binom": "binom({0},{1})",
    "overset": "overset({0},{1})",
    "underset": "underset({0},{1})",
    "phantom": "std.hide({0})",
    "displaystyle": "display({0})",
    "textstyle": "inline({0})",
    "xrightarrow": "xarrow({0})",
    "xleftarrow": "attach(limits(stretch(←,size:#(100%+1em))),t:{0})",
}
_WITH_OPTION = {"sqrt": "root({0},{1})", "xrightarrow": "xarrow(below:{0},{1})"}
_WORDS = {"text": "{}", "textbf": "bold({})", "textit": "italic({})"}
_GAPS = {0.17: "thin", 0.22: "med", 0.28: "thick", 1.0: "quad", 2.0: "wide"}
_ALIGN = {"l": ",align:#left", "r": ",align:#right"}


def string(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def typst_math(nodes: Nodes) -> str:
    match nodes:
        case [Array("aligned" | "gathered", rows), *ending] if len(ending) < 2:
            return " \\ ".join(map(_aligned, rows)) + (" " + _sequence(ending) if ending else "")
    return _sequence(nodes)


def _aligned(row: list[Nodes]) -> str:
    cells = [_sequence(cell) if cell else "" for cell in row]
    return "&".join("wide " + cell if index and index % 2 == 0 else cell for index, cell in enumerate(cells))


def _sequence(nodes: Nodes) -> str:
    # Typst prints a space that stands beside text or a bar, so only names that would run together get one.
    written = []
    ends_in_name = False
    for node in nodes:
        piece = _atom(node) if type(node) is Atom else _node(node)
        if ends_in_name and _is_in_name(piece[0]):
            written.append(" ")
        written.append(piece)
        ends_in_name = _is_in_name(piece[-1])
    return "".join(written) or '""'


@lru_cache(maxsize=1024)
def _is_in_name(character: str) -> bool:
    return character.isalnum() or character == ANY_DIGIT


def _symbol(character: str) -> str:
    """Escape a sign, so that it neither groups nor separates, and brackets keep their size as in LaTeX."""
    return character if character.isalnum() else "\\" + character


def _is_atom(group: Call) -> bool:
    return len(group.arguments[0]) == 1 and isinstance(group.arguments[0][0], Atom | Words)


@lru_cache(maxsize=1024)
def _atom(atom: Atom) -> str:
    text, role, size = atom
    if role == "number":
        return text
    if size:
        return f"stretch({_symbol(text)},size:#{0.6 + 0.6 * size:.1f}em)"
    if text in "|‖":
        side = {"open": "opening", "close": "closing"}.get(role, "normal")
        return f'class("{side}",\\{text})'
    return 'class("normal",\\/)' if text == "/" else _symbol(text)


def _node(node: Node) -> str:
    match node:
        case Atom():
            return _atom(node)
        case Words(text, command):
            return _WORDS[command].format(string(text))
        case Function(name, limits):
            return f"op({string(name)}{',limits:#true' if limits else ''})"
        case Gap(ems):
            return _GAPS.get(ems) or f"std.h(#({ems:.2f}em))"
        case Call("", [[Atom(",")]]):
            return 'class("normal",\\,)'
        case Call(command, arguments):
            pattern = _WITH_OPTION.get(command) if len(arguments) == 2 else None
            return (pattern or _CALLS.get(command, command + "({0})")).format(*map(_sequence, arguments))
        case Scripts(base, scripts, limits):
            written = _node(base)
            if limits or (isinstance(base, Call) and base.command.endswith("brace")):
                written = f"limits({written})"
            elif isinstance(base, Call) and not base.command and base.arguments[0] and not _is_atom(base):
                written = f"scripts({written})"
            return written + "".join(f"{mark}({_sequence(script)})" for mark, script in scripts.items())
        case Fenced(left, body, right):
            return f"lr({left and _symbol(left)}{_sequence(body)}{right and _symbol(right)})"
        case Array():
            return _array(node)


def _array(array: Array) -> str:
    if array.style == "cases":
        return "cases(" + ",".join("&quad ".join(map(_sequence, row)) for row in array.rows) + ")"
    if array.style != "matrix":
        return "mat(delim:#none," + ";".join(map(_aligned, array.rows)) + ")"
    count = max(map(len, array.rows))
    options = _ALIGN.get("".join(set(array.columns) - {"|"}), "")
    bars = {len(array.columns[:at].replace("|", "")) for at, mark in enumerate(array.columns) if mark == "|"}
    vertical = "".join(f"{bar}," for bar in sorted(bars) if 0 < bar < count)
    horizontal = "".join(f"{rule}," for rule in array.rules if 0 < rule < len(array.rows))
    if vertical or horizontal:
        options += f",augment:#(vline:({vertical}),hline:({horizontal}),stroke:0.4pt)"
    if any(height(cell) > 1 for row in array.rows for cell in row):
        options += ",row-gap:#0.5em"
    rows = (",".join(map(_sequence, row + [[]] * (count - len(row)))) for row in array.rows)
    return f"mat(delim:#none{options},{';'.join(rows)})"
