"""Tells a LaTeX comment, which may well hold the answer, from a percent sign."""

import re

from examgen.typeset.prose.dollars import DISPLAY_MATH, INLINE_MATH
from examgen.typeset.tex_source import CODE

_CANDIDATE = re.compile(
    rf"{CODE}|\$\${DISPLAY_MATH}\$\$|\${INLINE_MATH}\$|\\."
    r"|(?P<line>^[ \t]*%[^\n]*\n?)|(?P<end>(?<=\})%$)|(?P<rest>(?<![\d \t>|])[ \t]+%(?! ?(?:of\b|[)|,.?]))[^\n]*)",
    re.DOTALL | re.MULTILINE,
)
_LATEX_LAYOUT = re.compile(r"\\(?:begin|item)\b")
_CLOSERS = frozenset(".?!;}]$\\。？！；")


def without_comments(text: str) -> str:
    """Take out LaTeX's comments, but not a choice such as "% of variance", or "give it in % and round"."""
    if "%" not in text or "\\" not in text:
        return text
    has_lines, has_layout = "\n" in text.strip(), bool(_LATEX_LAYOUT.search(text))

    def kept(match: re.Match[str]) -> str:
        if match["rest"]:
            before = text[match.start() - 1]
            is_comment = (has_lines and has_layout) or (before in _CLOSERS and (has_lines or before != "$"))
        else:
            is_comment = has_lines and bool(match["line"] or match["end"])
        return "" if is_comment else match[0]

    return _CANDIDATE.sub(kept, text)
