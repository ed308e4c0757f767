"""Rewrites LaTeX's displays, lists, tables, headings and figures as the Markdown that means the same."""

import re
from collections.abc import Iterator, Sequence
from string import ascii_lowercase
from textwrap import dedent, indent

from examgen.errors import ExamgenError
from examgen.typeset.math.commands import ENVIRONMENTS
from examgen.typeset.prose.comments import without_comments
from examgen.typeset.prose.dollars import DISPLAY_MATH, INLINE_MATH, mark_prices
from examgen.typeset.tex_source import CODE, argument, arguments, option, quoted

MAX_DEPTH = 8
_ALREADY_MARKDOWN = rf"{CODE}|\$\${DISPLAY_MATH}\$\$|\${INLINE_MATH}\$|\\\(.{{1,5000}}?\\\)"
_OPENERS = r"begin|(?:sub){0,2}section|paragraph|par|caption|frametitle|(?:small|med|big)skip"
_ANY_LAYOUT = re.compile(rf"\\(?:\[|{_OPENERS})")
_LAYOUT = re.compile(
    rf"{_ALREADY_MARKDOWN}|\\\[(?P<display>(?:[^\\]|\\[^\]])*+)\\\]|\\(?P<command>{_OPENERS})(?![a-zA-Z])\*?|\\.",
    re.DOTALL | re.MULTILINE,
)
_MATH_COMMENT = re.compile(r"(?<![\\0-9])%[^\n]*\n")
_LISTS = ("itemize", "enumerate", "description", "compactitem", "compactenum")
# The number of arguments of each environment that only places or frames what it holds.
_WRAPPERS = {"minipage": 1, "subfigure": 1, "multicols": 1, "column": 1, "columns": 0} | dict.fromkeys(
    ["center", "flushleft", "flushright", "quote", "quotation", "figure", "table", "subequations", "small"], 0
)
_TITLED = ("frame", "block", "exampleblock", "alertblock")
_OVERLAY = re.compile(r"\A<[-+.,\d ]+>")  # when a slide shows something; paper shows it all at once
_RULES = re.compile(r"\\(?:hline|toprule|midrule|bottomrule)\b|\\(?:cline|cmidrule)(?:\(\w*\))?\{[^}]*\}")
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
_COUNTER = re.compile(r"\\(?:alph|Alph|roman|Roman)\*|(?<![a-zA-Z\\])[aAiI](?![a-zA-Z])")
_COUNTED: dict[str, Sequence[str]] = {"a": ascii_lowercase, "i": _ROMAN, "r": _ROMAN}


def as_markdown(text: str, depth: int = 0) -> str:
    """Rewrite LaTeX's layout as Markdown. What is not known here is left as it stands."""
    text = text if depth else without_comments(text)
    if not _ANY_LAYOUT.search(text):
        return text
    if depth > MAX_DEPTH:
        raise ExamgenError(f"environments are nested more than {MAX_DEPTH} deep at {quoted(text)}.")
    written, position = "", 0
    while match := _LAYOUT.search(text, position):
        written += text[position : match.start()]
        position = match.end()
        if match["display"] is not None:
            written += _display(match["display"])
        elif match["verbatim"]:
            code = match[0].partition("\n")[2].rpartition("\\end")[0]
            written += f"\n\n```\n{dedent(code).rstrip()}\n```\n\n"
        elif match["command"] == "begin":
            name, body, position = _environment(text, position)
            written += _rewritten(name, body, depth + 1)
        elif match["command"] in ("par", "smallskip", "medskip", "bigskip"):
            written += "\n\n"
        elif match["command"]:
            title, position = argument(text, position)
            mark = {"caption": "", "paragraph": "#### ", "frametitle": "#### "}.get(match["command"], "## ")
            written += f"\n\n{mark}{' '.join(title.split())}\n\n"
        else:
            written += match[0]
    return written + text[position:]


def _display(math: str) -> str:
    return f"$$ {' '.join(_MATH_COMMENT.sub('', math).split())} $$"


def _environment(text: str, position: int) -> tuple[str, str, int]:
    r"""The name and the body of the environment whose \begin ends here, and where it ends."""
    name, start = argument(text, position)
    depth = 1
    for mark in re.compile(rf"\\(begin|end)\s*\{{{re.escape(name)}\}}").finditer(text, start):
        depth += 1 if mark[1] == "begin" else -1
        if not depth:
            return name, text[start : mark.start()], mark.end()
    raise ExamgenError(f"\\end{{{name}}} is missing.")


def _rewritten(written: str, body: str, depth: int) -> str:
    name = written.removesuffix("*")
    if name in ENVIRONMENTS:
        return _display(rf"\begin{{{written}}}{body}\end{{{written}}}")
    if name == "math":
        return rf"\({body}\)"
    body = _OVERLAY.sub("", body)
    options, start = option(body, 0)
    if name in _TITLED:
        title, start = argument(body, start) if body.startswith("{", start) else ("", start)
        heading = f"#### {' '.join(title.split())}" if title.strip() else ""
        return f"\n\n{heading}\n\n{as_markdown(dedent(body[start:]), depth)}\n\n"
    if name in _LISTS:
        return f"\n\n{_list(name, options or '', body[start:], depth)}\n\n"
    if name in ("tabular", "tabularx"):
        return f"\n\n{_table(body, argument(body, start)[1] if written != 'tabular' else start)}\n\n"
    if name in _WRAPPERS:
        return f"\n\n{as_markdown(body[arguments(body, start, _WRAPPERS[name])[1] :], depth)}\n\n"
    return rf"\begin{{{written}}}{body}\end{{{written}}}"


def _split(text: str, separator: str) -> Iterator[str]:
    """Split at each separator that is not within math, braces or an environment."""
    tokens = rf"(?P<cut>{separator})|{_ALREADY_MARKDOWN}|(?P<opens>\\begin\b|\{{)|(?P<closes>\\end\b|\}})|\\."
    depth = start = 0
    for match in re.finditer(tokens, text, re.DOTALL):
        if match["opens"]:
            depth += 1
        elif match["closes"]:
            depth -= 1
        if match["cut"] and not depth:
            yield text[start : match.start()]
            start = match.end()
    yield text[start:]


def _list(name: str, options: str, body: str, depth: int) -> str:
    before, *items = _split(body, r"\\item(?![a-zA-Z])")
    written = [as_markdown(before, depth).strip()]
    for index, item in enumerate(_OVERLAY.sub("", item) for item in items):
        label, start = option(item, 0)
        first, _, rest = item[start:].strip().partition("\n")
        text = as_markdown(f"{first}\n{dedent(rest)}", depth).strip()
        if label := label or _counted(options, index):
            written.append(rf"\textbf{{{label}}} {text}" if name == "description" else f"{label}\u00a0{text}")
        else:
            mark = f"{index + 1}. " if "enum" in name else "- "
            written.append(mark + indent(text, "    ").lstrip())
    return "\n\n".join(written)


def _counted(options: str, index: int) -> str:
    r"""An item's label, if the list asks for letters or Roman numerals, as [(a)] and [label=\roman*.] do."""
    pattern = next((each for each in options.split(",") if "=" not in each or "label" in each), "")
    pattern = re.sub("[{}]", "", pattern.rpartition("=")[2].strip())
    counter = _COUNTER.search(pattern)
    if not counter:
        return ""
    style = counter[0].lstrip("\\")[0]
    names = _COUNTED[style.lower()]
    name = names[index] if index < len(names) else str(index + 1)
    return pattern.replace(counter[0], name.upper() if style.isupper() else name, 1)


def _table(body: str, position: int) -> str:
    columns, position = argument(body, position)
    rows = []
    for line in _split(_RULES.sub("", body[position:]), r"(?:\\\\|\\tabularnewline)(?:\[[^\]]*\])?"):
        if line.strip():
            rows.append([cell for written in _split(line, "&") for cell in _cells(written.strip())])
    sides = re.findall("[lcrpmX]", re.sub(r"\{[^{}]*\}", "", columns)) or ["c"]
    rule = [{"l": ":-", "p": ":-", "r": "-:"}.get(side, ":-:") for side in sides]
    return "\n".join(f"| {' | '.join(row)} |" for row in [*rows[:1], rule, *rows[1:]])


def _cells(cell: str) -> list[str]:
    """Give one cell, with empty ones after it if it spans columns."""
    count = "1"
    if cell.startswith(r"\multicolumn"):
        (count, _, cell), _ = arguments(cell, len(r"\multicolumn"), 3)
        if not re.fullmatch("[1-9][0-9]?", count):
            raise ExamgenError(f"\\multicolumn needs a number of columns, not {quoted(count)}.")
    text = r"\|".join(_split(" ".join(mark_prices(cell).split()), r"\|"))
    return [text] + [""] * (int(count) - 1)
