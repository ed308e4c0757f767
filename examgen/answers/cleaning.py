"""One spelling for the many ways to type a sign: full-width forms, superscripts, LaTeX, program output."""

import re
import unicodedata
from functools import partial

from solvers.formulas.variables import GREEK

# Joins the parts of a mixed number. Users cannot type it: format characters are dropped first.
MIXED = "\u2064"

_nfkc = partial(unicodedata.normalize, "NFKC")
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_SIGNS = str.maketrans(
    {
        **dict.fromkeys("−–—―‐‑‒➖", "-"),
        **dict.fromkeys("×·⋅∙•∗✕✖・", "*"),
        **dict.fromkeys("÷∕", "/"),
        **dict.fromkeys("‘’′`", "'"),
        **dict.fromkeys("“”„「」『』", '"'),
        **dict.fromkeys("【〔〖⎡⎢⎣⎛⎜⎝", "["),
        **dict.fromkeys("】〕〗⎤⎥⎦⎞⎟⎠", "]"),
        **dict.fromkeys("⟨〈《", "("),
        **dict.fromkeys("⟩〉》", ")"),
        **dict.fromkeys("≃≅≒≐", "≈"),
        **dict.fromkeys("∼〜", "~"),
        **dict.fromkeys("⩾≧", "≥"),
        "。": ".",
        "、": ", ",
        "∶": ":",
        "⊤": "T",
        **dict.fromkeys("ˆ˄⌃∧‸", "^"),
    }
)
_COMMANDS = {
    **GREEK,
    **{name: name for name in ("frac", "sqrt", "ln", "log", "exp", "tanh", "{", "}", "%", "_", "#")},
    **dict.fromkeys(("dfrac", "tfrac", "cfrac", "nicefrac"), "frac"),
    **dict.fromkeys(("left", "right", "big", "Big", "bigl", "bigr", "Bigl", "Bigr", "bigg", "Bigg"), ""),
    **dict.fromkeys(("(", ")", "[", "]", "!", "displaystyle", "rm", "bf"), ""),
    **dict.fromkeys((",", ";", ":", " ", "quad", "qquad"), " "),
    **dict.fromkeys(("cdot", "times", "ast"), "*"),
    **dict.fromkeys(("approx", "simeq", "doteq"), "≈"),
    **dict.fromkeys(("top", "intercal"), "T"),
    **dict.fromkeys(("emptyset", "varnothing"), "∅"),
    **dict.fromkeys(("dots", "ldots", "cdots"), "..."),
    **dict.fromkeys(("ge", "geq", "geqslant"), "≥"),
    **dict.fromkeys(("le", "leq", "leqslant"), "≤"),
    **dict.fromkeys(("ne", "neq"), "≠"),
    **dict.fromkeys(("to", "rightarrow", "Rightarrow", "implies"), "→"),
    **dict(zip(("lt", "gt", "pm", "mp", "div", "sim", "propto", "infty", "in"), "<>±±/~∝∞∈", strict=True)),
    **{"langle": "(", "rangle": ")", "lbrace": "{", "rbrace": "}", "\\": ";"},
}
_FONTS = r"\\(?:text(?:bf|it|rm)?|math(?:rm|bf|it|sf)|boldsymbol|bm|boxed|operatorname|mbox) *\{"
_MATRIX_BEGINS = (
    r"\\begin ?\{(?:(?:[pbBv]?matrix\*?|smallmatrix)\}(?:\[[lcr]\])?"
    r"|array\} ?\{(?:[lcr| ]*|\*\{\d+\}\{[lcr]\})\})"
)
_OPERATORS = {"!=": "≠", "<>": "≠", ">=": "≥", "<=": "≤", "=>": "→", "->": "→", "+/-": "±", "~=": "≈"}


def clean(typed: str) -> str:
    """Spell each sign in one way, and make each run of white space one space or line break."""
    text = typed if typed.isascii() else _unicode(typed)
    if "\\" in text or "$" in text or "{,}" in text:
        text = _latex(text)
    text = re.sub(r"!=|<>|>=|<=|=>|->|\+/-|~=", lambda match: _OPERATORS[match[0]], text)
    return re.sub(r"\s+", lambda match: "\n" if {"\n", "\r"} & set(match[0]) else " ", text).strip()


def _unicode(text: str) -> str:
    """Replace Unicode's many forms of digits and signs.

    NFKC would run `1½`, `10⁵` and `②③` together into other numbers, so those go first.
    """
    text = "".join(c for c in text if unicodedata.category(c) != "Cf" and c != "\ufe0f")
    text = re.sub(f"([{_SUPERSCRIPTS}]{{1,9}})[⁄/]([₀-₉]+)", lambda m: _fraction(m, f"{m[1]}⁄{m[2]}"), text)
    text = re.sub("[¼-¾⅐-⅞]", lambda match: _fraction(match, match[0]), text)
    text = re.sub("⁻(?=[0-9])", lambda match: "^-" if match.start() else "-", text)
    text = re.sub(f"[{_SUPERSCRIPTS}⁺⁻⁽⁾ⁿˣ]+", r"^(\g<0>)", text)
    text = re.sub("[₀-₉]+", r"_{\g<0>}", text)
    text = re.sub("[①-⑳]", r" \g<0> ", text).replace("ᵀ", "^T")
    return _nfkc(text).translate(_SIGNS)


def _fraction(match: re.Match[str], fraction: str) -> str:
    after_digit = match.string[: match.start()][-1:].isdecimal()
    before_digit = match.string[match.end() :][:1].isdecimal()
    return (MIXED if after_digit else "") + _nfkc(fraction) + (" " if before_digit else "")


def _latex(text: str) -> str:
    text = _without_fonts(text.replace("$", "").replace("{,}", ","))
    if "\\begin" in text:
        text = re.sub(r"\s+", " ", text)
        text = re.sub(_MATRIX_BEGINS, "[", text)
        text = re.sub(r"\\end ?\{(?:[pbBv]?matrix\*?|smallmatrix|array)\}", "]", text)
    text = re.sub(r"(\\[dt]?frac) ?(\d|\{\w+\}) ?(\d)", r"\1{\2}{\3}", text)
    text = re.sub(r"(\\[dt]?frac) ?(\d)", r"\1{\2}", text)
    text = re.sub(r"(?<![\w^.])(\d+)\\[dt]?frac\{(\d+)\}\{(\d+)\}", rf"\1{MIXED}\2⁄\3", text)
    text = re.sub(r"\{([^{}\\]+)\\over\b([^{}]+)\}", r"\\frac{\1}{\2}", text)
    text = re.sub(r"(?<=\\\\)\[[\d.]+(?:pt|ex|em|mm)\]", "", text).replace("\\sqrt[3]", "cbrt")
    return re.sub(r"\\(?!sqrt ?\[)([A-Za-z]+|.)", lambda match: _COMMANDS.get(match[1], match[0]), text)


def _without_fonts(text: str) -> str:
    """Unwrap `\\boxed{...}` and the like, whose content may hold further braces."""
    dropped: list[bool] = []

    def unwrap(match: re.Match[str]) -> str:
        if match[0] == "}":
            return "" if dropped and dropped.pop() else "}"
        dropped.append(match[0] != "{")
        return "" if dropped[-1] else "{"

    return re.sub(rf"{_FONTS}|[{{}}]", unwrap, text)


def without_code(text: str) -> str:
    """Drop what NumPy, SymPy, PyTorch, R, Word and MATLAB print around a value."""
    text = re.sub(r"\b(?:np|numpy|math|torch|sp|sympy)\.log\(", "ln(", text)
    text = re.sub(r"\b(?:np|numpy|math|torch|sp|sympy)\.(?=[A-Za-z])", "", text)
    text = re.sub(r", ?(?:dtype ?= ?\w+|grad_fn=<\w+>)(?=\))", "", text)
    text = re.sub(r"\b(?:Fraction|Rational)\((-?\d+), ?(\d+)\)", r"(\1/\2)", text)
    text = re.sub(r"\b(?:array|list|[Mm]atrix|tensor|(?:float|int)(?:32|64))(?=\()", "", text)
    text = re.sub(r"(?:^|(?<=[=:] )|(?<=[=:]))c(?=\([^=]*$)", "", text)
    text = re.sub(r"(?:(?<=[(\[,])|(?<=, ))'([-\d./ ;]+)'(?=[)\],])", r"\1", text)
    text = re.sub(r"■(\([^■]*)", lambda match: match[1].replace("@", ";"), text)
    text = re.sub(r"^\[1\] (?=-?\d)", "", text)
    return re.sub(r"\b(1\.0e[-+]\d+ \*)\n([^=]+)$", r"\1[\2]", text)
