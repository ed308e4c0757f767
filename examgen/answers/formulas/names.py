"""The names that a formula may use: its question's variables, and the functions and constants."""

import re
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from solvers.formulas.tree import FUNCTIONS
from solvers.formulas.variables import ACCENTS, LETTERS, Name, Variable

SEVERAL_ARGUMENTS = {"max", "min", "binomial", "dot", "^", "delta", "log", "norm", "mean"}
_FUNCTIONS = {
    **{
        name: f"(?i:{name})"
        for name in (*FUNCTIONS, "det", "diag", "norm", "norm1", "transpose", "dot", "mean")
    },
    **{f"arc{name}": f"(?i:a(?:rc)?{name})" for name in ("sin", "cos", "tan")},
    **{name: name for name in ("cot", "sec", "csc", "sech", "softplus", "logit", "root")},
    "sqrt": "(?i:sqrt)|√|根号",
    "cbrt": "cbrt|∛",
    "ln": r"(?i:ln)|log_(?:e|\{e\})",
    "log2": r"(?i:log)(?:_2|2(?![\d.π])|_[{(]2[})])(?= ?[\w({\[|‖])",
    "log10": r"(?i:log)(?:_?10(?![\d.])|_[{(]10[})])(?= ?[\w({\[|‖])",
    "log": "(?i:log)",
    "lg": "lg",
    "sign": "(?i:sign|sgn)",
    "step": r"(?i:step|heaviside)(?=\()",
    "sigmoid": "(?i:sigmoid|logistic|expit)",
    "gamma": r"(?:[Gg]amma|Γ)(?= ?[({])",
    "ceil": "ceil(?:ing)?",
    "max": "(?i:max(?:imum)?)",
    "min": "(?i:min(?:imum)?)",
    "^": r"pow(?:er)?(?=\()",
    "binomial": r"[dt]?binom(?:ial)?|comb|choose|nchoosek|nCr|C(?=\([^()]*,)",
    "trace": "(?i:trace|tr)",
    "inverse": "(?i:inv(?:erse)?)",
    "frac": "frac",
}
_SUM = "∑|Σ|(?i:sum)"
_PRODUCT = "∏|Π|(?i:prod(?:uct)?)"


class Word(NamedTuple):
    role: Literal["variable", "family", "function", "constant", "repeated", "mean", "delta", "index"]
    meaning: Any
    end: int


def spellings(name: str) -> str:
    """A pattern for the ways to type a name: `alpha1` may be `α1`, `α_1` or `alpha_{1}`."""
    stem, accent, subscript = Name.of(name)
    stems = [re.escape(stem), LETTERS.get(stem, ""), "lamda" if stem == "lambda" else ""]
    pattern = f"(?:{'|'.join(filter(None, stems))})"
    if accent:
        mark = ACCENTS[accent]
        pattern = rf"(?:{pattern}(?:{mark}|_?{accent}|_\{{{accent}\}})|{accent}\({pattern}\))"
    if not subscript:
        return pattern
    inside = (
        ",? ?".join(subscript)
        if subscript.isdigit()
        else f"(?:{subscript}|{LETTERS.get(subscript, subscript)})"
    )
    ending = r"(?!\d)" if subscript[-1].isdigit() else ""
    return rf"{pattern}(?:_?{inside}{ending}|_[{{(]{inside}[}})])"


class Lexicon:
    """Finds the longest name at a place in a text. Of two as long, the question's own comes first."""

    def __init__(self, variables: tuple[Variable, ...]) -> None:
        self.variables = {variable.name: variable for variable in variables if not variable.indices}
        self.families = {variable.name: variable for variable in variables if variable.indices}
        self.letters = {index.letter for family in self.families.values() for index in family.indices}
        self.has_arrays = any(variable.shape for variable in variables)
        rules: list[tuple[str, Any, str]] = [
            ("repeated", "sum", rf"(?:{_SUM})(?=_[{{(]?[a-z] ?=)"),
            *(("variable", v, spellings(v.name)) for v in self.variables.values()),
            *(("family", family, spellings(family.name)) for family in self.families.values()),
            *(("function", name, pattern) for name, pattern in _FUNCTIONS.items()),
            ("function", "sigmoid", r"(?:σ|sigma)(?=(?:\^\{?2\}?)? ?[({])"),
            ("repeated", "sum", _SUM),
            ("repeated", "product", _PRODUCT),
            *(("mean", f, spellings(f"{f.name}_bar")) for f in self.families.values() if f.name.isalpha()),
            ("delta", None, "(?:δ|delta)(?=[_(])"),
            ("constant", "e", r"e|E(?=\^|\*\*)"),
            ("constant", "pi", "(?i:pi)|π"),
        ]
        if self.has_arrays:
            rules.append(("constant", "I", r"(?:I|E)(?:_\{[^{}]{1,9}\}|_[a-zA-Z\d])?|(?:eye|Identity)\(\w\)"))
        folded = [str(Name.of(variable.name)).lower() for variable in variables]
        rules += [
            ("family" if v.indices else "variable", v, f"(?ai:{spellings(v.name)})")
            for v, name in zip(variables, folded, strict=True)
            if folded.count(name) == 1
        ]
        self.rules = [(role, meaning, re.compile(pattern)) for role, meaning, pattern in rules]

    def word_at(self, text: str, at: int) -> Word | None:
        best = None
        for role, meaning, pattern in self.rules:
            if (match := pattern.match(text, at)) and (best is None or match.end() > best.end):
                best = Word(role, meaning, match.end())  # type: ignore[arg-type]
        return best


lexicon_of = lru_cache(maxsize=256)(Lexicon)
