"""Turns the HTML or plain text of an imported question into examgen's Markdown.

While the text is put together, the markup that stands for a tag is protected. What is then left unprotected
is the teacher's own, and is escaped wherever it is not math.
"""

import re
from collections.abc import Mapping
from html import escape, unescape
from textwrap import indent
from urllib.parse import unquote

import lxml.html
from lxml.html import HtmlElement

from examgen.banks.forms import BLANK
from examgen.errors import ExamgenError
from examgen.text import protect, restore
from examgen.typeset import pictures
from examgen.typeset.math.commands import DISPLAYS
from examgen.typeset.math.symbols import SYMBOLS
from examgen.typeset.prose.dollars import DISPLAY_MATH, INLINE_MATH, SEAM, mark_prices

_STYLES = {"b": "textbf", "strong": "textbf", "i": "emph", "em": "emph", "var": "emph", "u": "underline"}
_STYLES |= {"sub": "textsubscript", "sup": "textsuperscript"}
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = (
    "p",
    "div",
    "center",
    "blockquote",
    "figure",
    "figcaption",
    "dl",
    "dt",
    "dd",
    "hr",
    "section",
    *_HEADINGS,
)
_UNPRINTABLE = ("audio", "video", "iframe", "object", "embed", "canvas", "svg", "script", "input", "select")
_OTHER_TAGS = (
    "a br span font img ul ol li table thead tbody tfoot caption tr td th pre code tt kbd small big style"
)
_NAMES = "|".join([*_STYLES, *_BLOCKS, *_UNPRINTABLE, *_OTHER_TAGS.split()])
_ATTRIBUTES = r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"]*+"|'[^']*+'|[^\s<>]++)|\s+(?:controls|nowrap|alt)\b)*+\s*/?>"""
# The < of x<y opens no tag. Typed text is not expected to hold a tag that is not listed.
_BARE_BRACKET = {
    "html": re.compile(rf"<(?!!--|/?[a-zA-Z][\w:-]*{_ATTRIBUTES})"),
    "moodle": re.compile(rf"<(?!!--|/?(?:{_NAMES}){_ATTRIBUTES})", re.IGNORECASE),
}
_MATH = re.compile(
    rf"\\\(.+?\\\)|\\\[.+?\\\]|\$\$(?P<doubled>{DISPLAY_MATH})\$\$|\${INLINE_MATH}\$"
    rf"|\\begin\{{(?P<name>(?:{DISPLAYS.replace(' ', '|')})\*?)\}}.*?\\end\{{(?P=name)\}}",
    re.DOTALL,
)
_MARKUP = re.compile(
    r"\\[a-zA-Z]+\{|\\[a-zA-Z]*|_{3,}|[`$|]|(?<![\w ])\*|\*(?![ ])|(?<!\w)_|!(?=\[)|-(?=-)"
    r"|^[-+*#%](?=[ #]|$)|(?:(?<=^[0-9])|(?<=^[0-9]{2})|(?<=^[0-9]{3}))[.)](?= )",
    re.MULTILINE,
)
_BREAK = protect("\\") + "\n"
_INDENT = "\ue004"
_EMBEDDED = "@@PLUGINFILE@@"


def as_question_text(source: str, style: str, files: Mapping[str, str] | None = None) -> str:
    """Turn an imported text into Markdown.

    `style` is html, plain, markdown or moodle (HTML in which a line ends where it was typed to).

    `files` holds the pictures that were exported with the text, in base64, by their paths.
    """
    source = re.sub("[\x00-\x08\x0b-\x1f]", " ", source)
    if not source.strip():
        return ""
    if style == "markdown":
        linked = re.sub(
            rf"(?<=\]\(){_EMBEDDED}[^)\s]*", lambda match: _address(match[0], files or {}), source
        )
        return re.sub(r"<img\b[^>]*>", lambda match: as_question_text(match[0], "html", files), linked)
    html = escape(source) if style == "plain" else _BARE_BRACKET[style].sub("&lt;", source)
    if style != "html" and not re.search("<(?:p|pre|table|[uo]l|br)\\b", html):
        html = html.replace("\n", "<br>")
    written = _contents(lxml.html.fragment_fromstring(html, create_parent="div"), files or {})
    return restore(_escaped(_tidied(written))).replace(_INDENT, " ").replace(SEAM, "")


def _tidied(text: str) -> str:
    """Drop the spaces and line breaks that would print nothing."""
    text = re.sub(r"[ \xa0]*\n[ \xa0]*", "\n", re.sub("  +", " ", text))
    text = re.sub(rf"(?:{_BREAK}){{2,}}|(?:{_BREAK})+(?=\n|\Z)|(?:\A|(?<=\n\n))(?:{_BREAK})+", "\n\n", text)
    return re.sub(r"\n{3,}", "\n\n", text).strip()


def _escaped(text: str) -> str:
    text, written, position = mark_prices(text.replace("`", "\ue005")), "", 0
    for math in _MATH.finditer(text):
        written += _MARKUP.sub(_literal, text[position : math.start()].replace("\ue005", "`"))
        position = math.end()
        # Moodle's users write $$…$$ within a sentence too.
        alone = (written[-1:] + text[position : position + 1]).strip("\n" + _BREAK) == ""
        source = rf"\({math['doubled']}\)" if math["doubled"] and not alone else math[0]
        written += source.replace(_BREAK, " ").replace("\n", " ").replace("\xa0", " ")
    return written + _MARKUP.sub(_literal, text[position:].replace("\ue005", "`"))


def _literal(match: re.Match[str]) -> str:
    """Escape a mark of the teacher's own.

    What looks like LaTeX is left to be read, or refused, as LaTeX. Any other backslash is only that.
    """
    mark = match[0]
    if mark.endswith("{") or mark.startswith("___") or (mark in SYMBOLS and len(mark) > 3):
        return mark
    return r"\textbackslash{}" + mark[1:] if mark[0] == "\\" else "\\" + mark


def _contents(element: HtmlElement, files: Mapping[str, str]) -> str:
    def spaced(text: str | None) -> str:
        return re.sub("[ \t\n]+", " ", text or "")

    return spaced(element.text) + "".join(_element(child, files) + spaced(child.tail) for child in element)


def _element(element: HtmlElement, files: Mapping[str, str]) -> str:
    tag = element.tag
    if not isinstance(tag, str) or tag == "style":
        return ""
    if tag in _UNPRINTABLE:
        raise ExamgenError(f"it holds <{tag}>, which cannot be printed.")
    match tag:
        case "br":
            return _BREAK
        case "img":
            return _picture(element, files)
        case "math":
            for tex in element.iterfind(".//annotation[@encoding='application/x-tex']"):
                return rf"\({tex.text}\)"
            raise ExamgenError(r"it holds a formula in MathML. Retype it in LaTeX, between \( and \).")
        case "pre":
            for line_break in element.iter("br"):
                line_break.tail = "\n" + (line_break.tail or "")
            code = f"```\n{element.text_content().strip(chr(10)).rstrip()}\n```".expandtabs(4)
            lines = (re.sub("[ \xa0]", _INDENT, protect(line)) or _INDENT for line in code.split("\n"))
            return "\n\n" + "\n".join(lines) + "\n\n"
        case "code" | "tt" | "kbd" if element.text_content().strip():
            return protect(f"`{element.text_content().strip().replace('`', '′')}`")
        case "ul" | "ol":
            return _list(element, files)
        case "table":
            return _table(element, files)
    inner = _contents(element, files)
    if tag in _BLOCKS:
        return f"\n\n{inner}\n\n"
    if tag == "a" and element.get("href", "").startswith("http") and element.get("href") != inner.strip():
        return f"{inner} ({element.get('href')})"
    if tag in _STYLES and inner.strip(" \xa0") and "\n" not in inner and inner.count("{") == inner.count("}"):
        return protect(f"\\{_STYLES[tag]}{{") + inner + protect("}")
    return BLANK if tag == "u" and inner and not inner.strip() else inner


def _address(source: str, files: Mapping[str, str]) -> str:
    if not source.startswith(_EMBEDDED):
        return source
    path = unquote(unescape(source).removeprefix(_EMBEDDED).partition("?")[0])
    try:
        if path not in files:
            raise ExamgenError("the file does not hold it. Export the questions as Moodle XML, which does.")
        return pictures.add(pictures.decoded(files[path]))
    except ExamgenError as error:
        raise ExamgenError(f"the picture {path[1:]}: {error}") from error


def _picture(image: HtmlElement, files: Mapping[str, str]) -> str:
    alt = image.get("alt", "").translate(str.maketrans("[]", "()", "\\$"))
    address = _address(image.get("src", ""), files).replace("(", "%28").replace(")", "%29")
    size = re.fullmatch(r"([1-9][0-9.]*)(%?)(?:px)?", image.get("width", ""))
    return protect(f"![{alt}]({address})" + (f"{{width={size[1]}{size[2] or 'px'}}}" if size else ""))


def _list(listing: HtmlElement, files: Mapping[str, str]) -> str:
    items = []
    for index, item in enumerate(listing.findall("li")):
        text = _tidied(_contents(item, files))
        if listing.get("type") in ("a", "A"):
            items.append(f"({chr(ord(listing.get('type', 'a')) + index)}) {text}")
        else:
            mark = protect(f"{index + 1}. " if listing.tag == "ol" else "- ")
            items.append(mark + indent(text, _INDENT * 4).lstrip(_INDENT))
    return "\n\n" + "\n\n".join(items) + "\n\n"


def _table(table: HtmlElement, files: Mapping[str, str]) -> str:
    if table.find(".//table") is not None or any(
        cell.get("rowspan", "1") != "1" for cell in table.iter("td", "th")
    ):
        raise ExamgenError("its table has a table within it, or a cell that spans rows.")
    rows = []
    for row in table.iter("tr"):
        cells = []
        for cell in row.iter("td", "th"):
            span = cell.get("colspan", "1")
            text = " ".join(_contents(cell, files).replace(_BREAK, " ").split())
            cells += [text] + [""] * (int(span) - 1 if re.fullmatch("[0-9]{1,2}", span) else 0)
        rows.append(cells)
    bar = protect("|")
    rule = [protect(":-:")] * max(map(len, rows), default=0)
    lines = [f"{bar} {f' {bar} '.join(cells)} {bar}" for cells in [*rows[:1], rule, *rows[1:]] if cells]
    caption = "".join(_contents(each, files) for each in table.findall("caption"))
    return f"\n\n{caption}\n\n" + "\n".join(lines) + "\n\n"
