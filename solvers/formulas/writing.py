"""A formula as text that reads back as the same formula, and as LaTeX."""

from collections.abc import Callable
from fractions import Fraction
from itertools import zip_longest

from solvers.arithmetic import decimals_for
from solvers.formulas.tree import CONDITIONS, RELATIONS, REPEATED, Node
from solvers.formulas.variables import LETTERS, Name

LONGEST_DECIMAL = 40
SUM, SIGN, PRODUCT, POWER, ATOM = range(5)
_BINDING = {
    **dict.fromkeys(("+", "-"), SUM),
    **dict.fromkeys(("negative", *REPEATED), SIGN),
    **dict.fromkeys(("*", "/", "dot", "entrywise"), PRODUCT),
    **dict.fromkeys(("^", "transpose", "factorial"), POWER),
}
_LATEX_FORMS = {
    "sqrt": r"\sqrt{#}",
    "cbrt": r"\sqrt[3]{#}",
    "abs": r"\left|#\right|",
    "norm": r"\left\|#\right\|",
    "norm1": r"\left\|#\right\|_{1}",
    "floor": r"\left\lfloor #\right\rfloor",
    "ceil": r"\left\lceil #\right\rceil",
    "delta": r"\delta_{#}",
}
_LATEX_NAMES = {
    **{name: f"\\{name}" for name in ("ln", "exp", "det", "max", "min", "sinh", "cosh", "tanh")},
    **{name: f"\\{name}" for short in ("sin", "cos", "tan") for name in (short, f"arc{short}")},
    "log2": r"\log_{2}",
    "log10": r"\log_{10}",
    "gamma": r"\Gamma",
    "trace": r"\operatorname{tr}",
}
_LATEX_RELATIONS = {"≠": r" \ne ", "≤": r" \le ", "≥": r" \ge ", "and": r",\ ", "or": r" \lor "}
_OPPOSITES = {"=": "≠", "≠": "=", "<": "≥", "≥": "<", ">": "≤", "≤": ">"}
_LATIN_LOOKING = set("ΑΒΕΖΗΙΚΜΝΡΤΧ")  # LaTeX has no commands for these capitals
_LONGEST_EXPONENT = 24  # characters of LaTeX; a longer power of e is written with exp


def numeral(value: Fraction) -> str:
    """A decimal where one is exact, else a fraction."""
    decimals = decimals_for(value.denominator, LONGEST_DECIMAL)
    if not decimals:
        return str(value)
    digits = str(value * 10**decimals).zfill(decimals + 1)
    return f"{digits[:-decimals]}.{digits[-decimals:]}"


def _binding(tree: Node) -> int:
    if tree.operation == "number" and "/" in numeral(tree.value):
        return PRODUCT
    return _BINDING.get(tree.operation, ATOM)


def as_text(tree: Node, needed: int = SUM) -> str:
    """Bracketed unless it binds at least as tightly as `needed`."""
    text = _text(tree)
    return text if _binding(tree) >= needed else f"({text})"


def _text(tree: Node) -> str:
    operation, operands = tree.operation, tree.operands
    if operation in CONDITIONS:
        return _condition(tree, as_text, {"and": " and ", "or": " or "})
    if operation == "cases":
        pieces = (
            f"{as_text(value)} {f'if {as_text(when)}' if when else 'otherwise'}"
            for value, when in _pieces(tree)
        )
        return f"{{{'; '.join(pieces)}}}"
    listed = ", ".join(map(as_text, operands)) if operation not in _BINDING else ""
    match operation:
        case "number":
            return numeral(tree.value)
        case "variable" | "constant":
            return str(tree.value)
        case "member" | "entry":
            name, indices = (tree.value, operands) if tree.value else (as_text(operands[0]), operands[1:])
            subscript = ",".join(map(as_text, indices))
            return f"{name}_{subscript}" if len(subscript) == 1 else f"{name}_{{{subscript}}}"
        case "negative":
            return f"-{as_text(operands[0], PRODUCT)}"
        case "+" | "-":
            return f"{as_text(operands[0])} {operation} {as_text(operands[1], PRODUCT)}"
        case "*" | "/" | "dot" | "entrywise":
            first = operands[0]
            left = as_text(first, SIGN if first.operation == "negative" else PRODUCT)
            if "/" in left and not left.endswith(")"):
                left = f"({left})"
            sign = {"dot": "·", "entrywise": "⊙"}.get(operation, operation)
            return f"{left}{sign}{as_text(operands[1], POWER)}"
        case "^":
            return f"{as_text(operands[0], ATOM)}^{as_text(operands[1], ATOM)}"
        case "transpose":
            return f"{as_text(operands[0], ATOM)}^T"
        case "factorial":
            return f"{as_text(operands[0], ATOM)}!"
        case "sum" | "product":
            term, low, high = operands
            limits = (
                f"_{{{tree.value}={as_text(low)}}}^{{{as_text(high)}}}"
                if high.value != ""
                else f"_{tree.value}"
            )
            return f"{'sum' if operation == 'sum' else 'prod'}{limits} {as_text(term, PRODUCT)}"
        case "indicator":
            return f"1[{listed}]"
        case "row":
            return f"[{listed}]"
        case "array":
            is_column = len(operands[0].operands) == 1
            return f"[{', '.join(as_text(row.operands[0]) for row in operands) if is_column else listed}]"
    return f"{'Gamma' if operation == 'gamma' else operation}({listed})"


def _pieces(cases: Node) -> list[tuple[Node, Node | None]]:
    return list(zip_longest(cases.operands[::2], cases.operands[1::2]))


def _condition(tree: Node, write: Callable[[Node], str], signs: dict[str, str]) -> str:
    """`signs` spells the operations that are not written as they are named."""
    sides = (f"({write(side)})" if side.operation == "or" else write(side) for side in tree.operands)
    return signs.get(tree.operation, f" {tree.operation} ").join(sides)


def name_as_latex(name: str) -> str:
    r"""`alpha1` gives `\alpha_{1}`, and `y_hat` gives `\hat{y}`."""

    def word(text: str) -> str:
        if text in LETTERS and LETTERS[text] not in _LATIN_LOOKING:
            return f"\\{text}"
        if not text.isascii():
            return rf"\text{{{text.replace('_', ' ')}}}"
        return text if len(text) == 1 or text.isdigit() else rf"\mathit{{{text.replace('_', ',')}}}"

    stem, accent, subscript = Name.of(name)
    head = rf"\{accent}{{{word(stem)}}}" if accent else word(stem)
    return f"{head}_{{{word(subscript)}}}" if subscript else head


def as_latex(tree: Node, values: Callable[[str], str] | None = None, needed: int = SUM) -> str:
    """`values` gives the LaTeX to put in each variable's place, to show a substitution."""
    return _Latex(values).of(tree, needed)


def _bracketed(text: str) -> str:
    is_tall = any(command in text for command in (r"\frac", r"\sum", r"\prod", r"\begin", r"\binom"))
    return rf"\left({text}\right)" if is_tall else f"({text})"


def _ends_open(tree: Node) -> bool:
    """Whether it ends in a sum or product, which would take in a factor that followed."""
    while tree.operation in ("*", "dot", "entrywise", "negative"):
        tree = tree.operands[-1]
    return tree.operation in REPEATED


class _Latex:
    def __init__(self, values: Callable[[str], str] | None) -> None:
        self.values = values

    def of(self, tree: Node, needed: int = SUM) -> str:
        text = self._bare(tree)
        binding = PRODUCT if tree.operation in REPEATED else _binding(tree)
        if tree.operation == "cases":
            binding = SUM  # it has no closing brace
        if tree.operation == "exp" and text.startswith("e^"):
            binding = POWER
        if tree.operation == "variable" and self.values:
            is_plain = text.replace(".", "").isdigit()
            binding = SIGN if text.startswith("-") else ATOM if is_plain else POWER
        return text if binding >= needed else _bracketed(text)

    def _bare(self, tree: Node) -> str:
        operation, operands = tree.operation, tree.operands
        match operation:
            case "number":
                top, _, bottom = numeral(tree.value).partition("/")
                return rf"\frac{{{top}}}{{{bottom}}}" if bottom else top
            case "constant":
                return r"\pi" if tree.value == "pi" else str(tree.value)
            case "variable":
                return (self.values or name_as_latex)(tree.value)
            case "member" | "entry":
                name, indices = (tree.value, operands) if tree.value else (operands[0].value, operands[1:])
                head = name_as_latex(name)
                return f"{f'{{{head}}}' if '_' in head else head}_{{{','.join(map(self.of, indices))}}}"
            case "negative":
                return f"-{self.of(operands[0], PRODUCT)}"
            case "+" | "-":
                left = self.of(operands[0], SIGN if operands[0].operation == "cases" else SUM)
                return f"{left} {operation} {self.of(operands[1], PRODUCT)}"
            case "*" | "dot" | "entrywise":
                return self._product(operation, *operands)
            case "/":
                return rf"\frac{{{self.of(operands[0])}}}{{{self.of(operands[1])}}}"
            case "^":
                is_call = operands[0].operation in _LATEX_NAMES
                return f"{self.of(operands[0], ATOM + is_call)}^{{{self.of(operands[1])}}}"
            case "transpose":
                return rf"{self.of(operands[0], ATOM)}^{{\top}}"
            case "factorial":
                return f"{self.of(operands[0], ATOM)}!"
            case "binomial":
                return rf"\binom{{{self.of(operands[0])}}}{{{self.of(operands[1])}}}"
            case "sum" | "product":
                term, low, high = operands
                index = name_as_latex(tree.value)
                limits = (
                    f"_{{{index}={self.of(low)}}}^{{{self.of(high)}}}"
                    if high.value != ""
                    else f"_{{{index}}}"
                )
                return rf"\{'sum' if operation == 'sum' else 'prod'}{limits} {self.of(term, PRODUCT)}"
            case "array":
                rows = (" & ".join(map(self.of, row.operands)) for row in operands)
                return r"\begin{bmatrix}" + r" \\ ".join(rows) + r"\end{bmatrix}"
            case "cases":
                return self._cases(tree)
            case "indicator":
                return rf"\mathbb{{1}}[{self.of(operands[0])}]"
        if operation in CONDITIONS:
            return _condition(tree, self.of, _LATEX_RELATIONS)
        inside = ", ".join(map(self.of, operands))
        if operation == "exp" and len(inside) <= _LONGEST_EXPONENT and r"\frac" not in inside:
            return f"e^{{{inside}}}"
        if operation in _LATEX_FORMS:
            return _LATEX_FORMS[operation].replace("#", inside)
        return _LATEX_NAMES.get(operation, rf"\operatorname{{{operation}}}") + _bracketed(inside)

    def _cases(self, tree: Node) -> str:
        pieces, first = _pieces(tree), tree.operands[1]
        rest = r"\text{otherwise}"
        if len(pieces) == 2 and first.operation in RELATIONS:  # signs read alike in every language
            rest = self.of(first._replace(operation=_OPPOSITES[first.operation]))
        rows = (f"{self.of(value)} & {self.of(when) if when else rest}" for value, when in pieces)
        return r"\begin{cases}" + r" \\ ".join(rows) + r"\end{cases}"

    def _product(self, operation: str, first: Node, second: Node) -> str:
        left = self.of(first, ATOM if _ends_open(first) else SIGN)
        right = self.of(second, PRODUCT)
        if operation != "*":
            return rf"{left} \{'cdot' if operation == 'dot' else 'odot'} {right}"
        # Side by side, two numbers would read as one, and a number before a fraction as a mixed number.
        if self.values or right[0].isdigit() or (left[-1].isdigit() and right.startswith(r"\frac")):
            return rf"{left} \{'times' if self.values else 'cdot'} {right}"
        has_words = r"\mathit" in left or r"\mathit" in right or right.startswith(r"\mathbb")
        return rf"{left} \cdot {right}" if has_words else f"{left} {right}"
