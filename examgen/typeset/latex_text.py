"""Turns plain text into LaTeX that prints just that text."""

import re
import unicodedata
from functools import lru_cache

from examgen.typeset.fitting import BREAK_POINT, breakable
from examgen.typeset.math.symbols import COMMAND_OF
from examgen.typeset.math.tree import ANY_DIGIT

_ESCAPES = {character: rf"\ensuremath{{{command}}}" for character, command in COMMAND_OF.items()}
_ESCAPES |= {mark: "\\" + mark for mark in "{}%$#&_"} | {mark: f"{{{mark}}}" for mark in "[]*"}
_ESCAPES |= dict.fromkeys(map(chr, [*range(0x20), 0x7F]), " ")
_ESCAPES |= {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "`": r"\textasciigrave{}",
    '"': r"\textquotedbl{}",
    "\u00a0": "~",
    "\u2009": r"\,",
    "\u202f": r"\,",
    "\u2003": r"\quad{}",
    BREAK_POINT: r"\allowbreak{}",
    "·": r"\textperiodcentered{}",
    "√": r"\ensuremath{\surd}",
    "′": r"\ensuremath{'}",
    "✗": r"\ensuremath{\times}",
    "ŷ": r"\^{y}",
}
del _ESCAPES["…"], _ESCAPES["ı"], _ESCAPES["§"], _ESCAPES["£"]
_TRANSLATION = str.maketrans(_ESCAPES)
_SCRIPTS = {
    tag: "".join(
        chr(code)
        for code in [
            0xB2,
            0xB3,
            0xB9,
            *range(0x2B0, 0x2E4),
            *range(0x1D2C, 0x1DC0),
            *range(0x2070, 0x20A0),
            0x2C7C,
        ]
        if unicodedata.decomposition(chr(code)).startswith(f"<{tag}>")
    )
    for tag in ("sub", "super")
}
_LATIN = (
    "\u00a1-\u0125\u0128-\u0137\u0139-\u013e\u0141-\u0148\u014a-\u0165\u0168-\u017e\u0218-\u021b–—‘’“”…•€"
)
BEYOND_PDFLATEX = re.compile(f"[^\\x00-\\x7f{_LATIN}{ANY_DIGIT}]")
_VIETNAMESE = "ƠơƯưĨĩ\u1ea0-\u1ef9"
_CHINESE = "\u2e80-\ud7ff\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffef\U00020000-\U0003ffff"
_RUNS = re.compile(
    f"(?P<sub>[{_SCRIPTS['sub']}]+)|(?P<super>[{_SCRIPTS['super']}]+)"
    f"|(?P<chinese>[“‘]?[{_CHINESE}][{_CHINESE}“”‘’…—]*)"
    f"|(?P<other>[^\\s\\x00-\\x7f{_LATIN}{_VIETNAMESE}{ANY_DIGIT}{_CHINESE}]+)"
    "|(?P<ligature>[-,<>'](?=[-,<>']))"
)
_CLOSING, _OPENING = "，。、；：！？）】》”’", "（【《“‘"


@lru_cache(maxsize=8192)
def escape(text: str) -> str:
    r"""Chinese is wrapped in \zh and other scripts in \other, for the preamble to give each a font."""
    return _RUNS.sub(_run, unicodedata.normalize("NFC", breakable(text)).translate(_TRANSLATION))


def _run(match: re.Match[str]) -> str:
    run = match[0]
    match match.lastgroup:
        case "sub" | "super" as position:
            return rf"\text{position}script{{{escape(unicodedata.normalize('NFKC', run))}}}"
        case "chinese":
            before = "" if run[0] in _CLOSING else r"\zhgap"
            after = "" if run[-1] in _OPENING else r"\zhgap{}"
            return rf"{before}\zh{{{run}}}{after}"
        case "other":
            return rf"\other{{{run}}}"
    return run + r"\kern0pt "
