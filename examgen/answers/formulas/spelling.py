"""One spelling for the many ways to write a formula, before it is parsed."""

import re
import unicodedata

from examgen.answers.cleaning import clean, without_code
from solvers.formulas.variables import ACCENTS, LETTERS

_COMMANDS = {
    **LETTERS,
    **{f"var{name}": LETTERS[name] for name in ("epsilon", "phi", "theta", "rho", "sigma")},
    **dict.fromkeys(("|", "Vert", "lVert", "rVert"), "‖"),
    **dict.fromkeys(("vert", "lvert", "rvert", "mid"), "|"),
    **dict.fromkeys(("limits", "nolimits", "biggl", "biggr", "Biggl", "Biggr", "textstyle"), ""),
    **dict.fromkeys(("odot", "circ"), "⊙"),
    **dict.fromkeys(("leftarrow", "gets"), "="),
    **{"sum": "∑", "prod": "∏", "partial": "∂", "nabla": "∇", "ell": "l", "prime": "'", "langle": "⟨"},
    **{"land": " and ", "wedge": " and ", "lor": " or ", "vee": " or ", "forall": "∀"},
    **{"rangle": "⟩", "lfloor": "⌊", "rfloor": "⌋", "lceil": "⌈", "rceil": "⌉"},
}
_ACCENTS = ACCENTS | {"widehat": ACCENTS["hat"], "overline": ACCENTS["bar"], "widetilde": ACCENTS["tilde"]}
_SUBSCRIPTS = "₀-₉₊₋₌ᵢⱼₖₗₘₙₜₓₐₑₛₚ"
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿˣⁱʲᵏᵐᵈᶻʸᵃᵇᵗᴺ"
_SIGNS = str.maketrans({"∥": "‖", "∣": "|", "∘": "⊙", "←": "=", "\u0305": ACCENTS["bar"], "@": "*", "ϵ": "ε"})
_SIGNS_AS_BRACKETS = str.maketrans(
    {"⟨": " dot(", "⌊": " floor(", "⌈": " ceil(", "⟩": ")", "⌋": ")", "⌉": ")"}
)
_CASES_BEGIN = r"\\begin ?\{d?cases\}|\\left ?\\\{ ?\\begin ?\{(?:array\} ?\{[lcr ]*|matrix|aligned)\}"
_CASES_END = r"\\end ?\{d?cases\}|\\end ?\{\w+\} ?\\right ?\."
_CONDITION_WORDS = {
    "(?:否则|其[他它余](?:情况|情形)?)时?[为取是]?": "otherwise",
    "如果|若|当": "if",
    "时[为取是]?|则[为取是]?": "then",
    "并?且|∧(?= )": "and",
    "或者?|∨": "or",
    "[⩽≦]": "≤",
}
_SCRIPT = r"(?:\{[^{}]{1,20}\}|\([^()]{1,20}\)|\w)"
_REPEATED = r"(?:[∑Σ∏Π]|(?i:sum|prod))"


def respelled(typed: str) -> str:
    text = _with_plain_pieces(typed)
    text = re.sub(r"\\\\|\\([A-Za-z]+|\|)", lambda match: _COMMANDS.get(match[1], match[0]), text)
    # Without a space, \top\mathbf{x} would become \topx.
    text = re.sub(r"(\\(?!left|right)[A-Za-z]+)(?=\\[A-Za-z])", r"\1 ", text)
    text = re.sub(r"\\(?:vec|mathcal|mathbbm|mathbb|mathds|pmb) ?", r"\\mathbf", text)
    text = re.sub(r"\\(?:mathbf|mathrm|mathsf|boldsymbol|bm) ?(?=[^\s{])", "", text)
    text = re.sub(r"\\sqrt ?\[(\w)\] ?", r" root(\1)", text)
    text = re.sub(f"[{_SUBSCRIPTS}]+", r"_{\g<0>}", text)
    text = re.sub(f"(?<=\\S)[{_SUPERSCRIPTS}]+(?![{_SUPERSCRIPTS}]*[⁄/]_)", _raised, text)
    text = re.sub(r"_\{([^{}]*)\}", lambda match: unicodedata.normalize("NFKC", match[0]), text)
    text = re.sub(r"(?<![\^{\s])(?:⊤|ᵀ|ᵗ)", "^T", text).translate(_SIGNS_AS_BRACKETS)
    text = re.sub(r"\bc\(", "c (", clean(text))  # a variable, and not R's vector
    text = without_code(text).replace("linalg.", "")
    text = unicodedata.normalize("NFD", text).replace("=\u0338", "≠").translate(_SIGNS)
    text = re.sub(
        rf"\\({'|'.join(_ACCENTS)}) ?(?:\{{ ?([^\W\d_]+)([^{{}}]*(?:\{{[^{{}}]*\}})?)\}}|([^\W\d_]))",
        lambda match: (match[2] or match[4]) + _ACCENTS[match[1]] + (match[3] or ""),
        text,
    )
    text = re.sub(r"\\(?=[A-Za-z]{2})", " ", text).replace("||", "‖").strip()
    text = re.sub(r"<([^<>,=]{1,60},[^<>,=]{1,60})>", _inner_product, text)
    text = re.sub(rf"({_REPEATED})_? ?([a-z]) ?= ?(\d)(?= ?(?:\^|to |\.\.))", r"\1_{\2=\3}", text)
    # x^2_i is x_i squared, but in p^x_i the subscript is the exponent's.
    text = re.sub(rf"((?:(?<=[∑Σ∏Π])\^|\^(?![^\W\dT])){_SCRIPT})(_{_SCRIPT})", r"\2\1", text)
    two_indices = rf"({_REPEATED})_[{{(]?([ijkl]),? ?([ijkl])( ?= ?\d)?(?:[}})]|(?<=_..)(?= ))(\^{_SCRIPT})?"
    return re.sub(two_indices, r"\1_{\2\4}\5 \1_{\3\4}\5 ", text)


def _with_plain_pieces(text: str) -> str:
    """Put LaTeX's `cases` in braces, and the words of conditions in English."""
    if re.search(_CASES_BEGIN, text):
        text = re.sub(_CASES_END, r"\\}", re.sub(_CASES_BEGIN, r"\\{", " ".join(text.split())))
    text = re.sub(r"\\(?:text|mathrm|mbox) ?\{ ?(if|for|when|else|otherwise|and|or) ?\}", r" \1 ", text)
    if re.search(r"[<>≤≥≠=＜＞＝⩽⩾≦≧]|\\[lgn][eqt]", text):
        for pattern, word in _CONDITION_WORDS.items():
            text = re.sub(pattern, f" {word} ", text)
    return text


def _inner_product(match: re.Match[str]) -> str:
    """In `x < 0, y > 0` the signs are no brackets."""
    return (
        match[0]
        if re.search(r"^ ?-?[\d.]+ ?,|^ .*\S $|[;&]|\b(?:if|for|when)\b", match[1])
        else f" dot({match[1]})"
    )


def _raised(match: re.Match[str]) -> str:
    """Brackets that are themselves raised mark a sample's number, as in x⁽ⁱ⁾, and are kept."""
    plain = unicodedata.normalize("NFKC", match[0])
    return f"^{{{plain}}}" if plain != "−" else "^-"
