"""Prints a formula as MathML Core, the part of MathML that every browser draws."""

import unicodedata
from html import escape

from examgen.typeset.math.commands import FONTS
from examgen.typeset.math.layout import broken, slashed, width, wrapping
from examgen.typeset.math.parser import parse_math
from examgen.typeset.math.tree import Array, Atom, Call, Fenced, Function, Gap, Node, Nodes, Scripts, Words

PHONE_EMS = 18

_ACCENTS = {"hat": "ˆ", "widehat": "ˆ", "bar": "¯", "tilde": "˜", "widetilde": "˜", "vec": "→", "dot": "˙"}
_ACCENTS |= {"ddot": "¨", "check": "ˇ", "breve": "˘", "acute": "´", "grave": "`", "mathring": "˚"}
_ACCENTS |= {"overleftarrow": "←", "overrightarrow": "⟶"}
_CALLS = {
    "": "{0}",
    "frac": "<mfrac>{0}{1}</mfrac>",
    "dfrac": '<mfrac displaystyle="true">{0}{1}</mfrac>',
    "tfrac": '<mfrac displaystyle="false">{0}{1}</mfrac>',
    "binom": '<mrow><mo>(</mo><mfrac linethickness="0">{0}{1}</mfrac><mo>)</mo></mrow>',
    "sqrt": "<msqrt>{0}</msqrt>",
    "overset": "<mover>{1}{0}</mover>",
    "underset": "<munder>{1}{0}</munder>",
    "overbrace": "<mover>{0}<mo>⏞</mo></mover>",
    "underbrace": "<munder>{0}<mo>⏟</mo></munder>",
    "overline": '<mrow class="overline">{0}</mrow>',
    "underline": '<mrow class="underline">{0}</mrow>',
    "boxed": '<mrow class="boxed">{0}</mrow>',
    "cancel": '<mrow class="cancel">{0}</mrow>',
    "not": '<mrow class="cancel">{0}</mrow>',
    "mathop": "{0}",
    "mathrel": '<mrow><mspace width="0.28em"></mspace>{0}<mspace width="0.28em"></mspace></mrow>',
    "mathbin": '<mrow><mspace width="0.22em"></mspace>{0}<mspace width="0.22em"></mspace></mrow>',
    "vphantom": '<mpadded width="0"><mphantom>{0}</mphantom></mpadded>',
    "xleftarrow": "<mover><mo>⟵</mo>{0}</mover>",
    "phantom": "<mphantom>{0}</mphantom>",
    "displaystyle": '<mrow displaystyle="true">{0}</mrow>',
    "textstyle": '<mrow displaystyle="false">{0}</mrow>',
    "xrightarrow": "<mover><mo>⟶</mo>{0}</mover>",
} | {
    name: f'<mover accent="true">{{0}}<mo stretchy="false">{mark}</mo></mover>'
    for name, mark in _ACCENTS.items()
}
_WITH_OPTION = {"sqrt": "<mroot>{1}{0}</mroot>", "xrightarrow": "<munderover><mo>⟶</mo>{0}{1}</munderover>"}
# MathML Core has no font variants: Unicode's mathematical alphabets take their place.
_ALPHABETS = {
    "boldsymbol": ["MATHEMATICAL BOLD ITALIC", "MATHEMATICAL BOLD"],
    "mathbf": ["MATHEMATICAL BOLD"],
    "mathsf": ["MATHEMATICAL SANS-SERIF"],
    "mathtt": ["MATHEMATICAL MONOSPACE"],
    "mathbb": ["MATHEMATICAL DOUBLE-STRUCK", "DOUBLE-STRUCK"],
    "mathfrak": ["MATHEMATICAL FRAKTUR", "BLACK-LETTER"],
    "mathcal": ["MATHEMATICAL SCRIPT", "SCRIPT"],
}
_THIN_SPACE = '<mspace width="0.17em"></mspace>'


def mathml(source: str, display: bool = False) -> str:
    nodes = parse_math(source)
    return f'<math display="block">{_row(broken(nodes))}</math>' if display else f"<math>{_row(nodes)}</math>"


def responsive_mathml(source: str, display: bool = False) -> str:
    """Print a formula so that it fits a phone too. A wide one is given twice, and the style sheet shows one."""
    nodes = parse_math(source)
    if width(nodes) <= PHONE_EMS:
        return mathml(source, display)
    if not display:
        pieces = wrapping(slashed(nodes, PHONE_EMS), PHONE_EMS / 2)
        return "<wbr>".join(f"<math>{_row(piece)}</math>" for piece in pieces)
    layouts = {"roomy": broken(nodes), "phone": broken(slashed(nodes, PHONE_EMS + 2), PHONE_EMS)}
    return "".join(
        f'<math display="block" class="{name}">{_row(own)}</math>' for name, own in layouts.items()
    )


def _row(nodes: Nodes, font: str = "") -> str:
    written = []
    previous: Node | None = None
    for node in _with_relations_joined(nodes):
        base = node.base if isinstance(node, Scripts) else node
        role = base.role if isinstance(base, Atom) else ""
        after = previous.role if isinstance(previous, Atom) else "" if previous else "open"
        if (isinstance(previous, Function) and role in ("", "letter", "number", "plain")) or (
            isinstance(base, Function) and after in ("", "letter", "number", "close")
        ):
            written.append(_THIN_SPACE)
        if isinstance(node, Atom) and role == "binary" and after in ("open", "relation", "binary", "comma"):
            written.append(f'<mo lspace="0" rspace="0">{node.text}</mo>')
        else:
            written.append(_node(node, font))
        if not isinstance(node, Gap):
            previous = base
    return f"<mrow>{''.join(written)}</mrow>"


def _with_relations_joined(nodes: Nodes) -> Nodes:
    """Join the two signs of := or of independence, as LaTeX does, and drop negative space, which MathML lacks."""
    joined: Nodes = []
    for node in nodes:
        match joined[-1:], node:
            case [Atom(first, "relation")], Atom(second, "relation"):
                joined[-1] = Atom(first + second, "relation")
            case _, Gap(ems) if ems < 0:
                pass
            case _:
                joined.append(node)
    return joined


def in_alphabet(character: str, font: str) -> str:
    name = unicodedata.name(character).removeprefix("LATIN ").removeprefix("GREEK ").replace("LETTER ", "")
    for alphabet in _ALPHABETS.get(font, []):
        try:
            return unicodedata.lookup(f"{alphabet} {name}")
        except KeyError:
            continue
    return character


def _atom(atom: Atom, font: str) -> str:
    text = escape("".join(in_alphabet(character, font) for character in atom.text) if font else atom.text)
    if atom.role == "number":
        return f"<mn>{text}</mn>"
    if atom.size:
        size = f"{0.6 + 0.6 * atom.size:.1f}em"
        return f'<mo minsize="{size}" maxsize="{size}" lspace="0" rspace="0">{text}</mo>'
    if atom.role in ("letter", "plain"):
        upright = atom.role == "plain" or font == "mathrm"
        return f'<mi mathvariant="normal">{text}</mi>' if upright else f"<mi>{text}</mi>"
    if atom.role in ("open", "close"):
        return f'<mo stretchy="false" lspace="0" rspace="0">{text}</mo>'
    return f'<mo form="infix" stretchy="false">{text}</mo>' if atom.role == "relation" else f"<mo>{text}</mo>"


def _node(node: Node, font: str) -> str:
    match node:
        case Atom():
            return _atom(node, font)
        case Words(text, command):
            return f'<mtext class="{command}">{escape(text).replace(" ", "&#160;")}</mtext>'
        case Function(name, limits):
            if limits:
                return f'<mo movablelimits="true" lspace="0" rspace="0">{escape(name)}</mo>'
            return f'<mi mathvariant="normal">{escape(name)}</mi>'
        case Gap(ems):
            return f'<mspace width="{ems:.2f}em"></mspace>'
        case Call(command, arguments):
            if command in FONTS:
                return _row(arguments[0], command)
            pattern = _WITH_OPTION.get(command) if len(arguments) == 2 else None
            return (pattern or _CALLS[command]).format(*(_row(argument, font) for argument in arguments))
        case Scripts():
            return _scripts(node, font)
        case Fenced(left, body, right):
            marks = [mark and f'<mo lspace="0" rspace="0">{mark}</mo>' for mark in (left, right)]
            return f"<mrow>{_row(body, font).join(marks)}</mrow>"
        case Array():
            return _array(node, font)


def _scripts(node: Scripts, font: str) -> str:
    match node.base:
        case Atom(text, "large") if text not in "∫∬∭∮":
            stacked = True
        case Function(_, True) | Call("underbrace" | "overbrace" | "mathop"):
            stacked = True
        case _:
            stacked = node.limits
    marks = [mark for mark in "_^" if mark in node.scripts]
    names = {"_": "under", "^": "over"} if stacked else {"_": "sub", "^": "sup"}
    tag = "m" + ("".join(names[mark] for mark in marks) or "row")
    return f"<{tag}>{_node(node.base, font)}{''.join(_row(node.scripts[m], font) for m in marks)}</{tag}>"


def _array(array: Array, font: str) -> str:
    """Print an array. Browsers ignore MathML's alignment and rules, so cells carry classes for the style sheet."""
    count = max(map(len, array.rows))
    columns = array.columns or {"aligned": "rl", "cases": "l"}.get(array.style, "c") * count
    classes = [
        f"{mark} bar" if columns[:at].endswith("|") else mark
        for at, mark in enumerate(columns)
        if mark != "|"
    ]
    rows = ""
    for index, row in enumerate(array.rows):
        # As in LaTeX, an empty group lets the right-hand side begin with a spaced operator.
        cells = [
            [Call("", [[]]), *cell] if array.style == "aligned" and column % 2 else cell
            for column, cell in enumerate(row)
        ]
        rule = " rule" if index in array.rules else ""
        written = (
            f'<mtd class="{classes[at]}{rule}">{_row(cell, font)}</mtd>' for at, cell in enumerate(cells)
        )
        rows += f"<mtr>{''.join(written)}</mtr>"
    display = ' displaystyle="true"' if array.style in ("aligned", "gathered") else ""
    table = f'<mtable class="{array.style}"{display}>{rows}</mtable>'
    return f"<mrow><mo>{{</mo>{table}</mrow>" if array.style == "cases" else table
