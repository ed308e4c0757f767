"""A calculated question in words. Its tags are filled by name: no part of its text is run as a template."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from markupsafe import Markup

from examgen import notation
from examgen.authoring.calculation import TAG, Calculation
from examgen.wording import Filled, Wording
from solvers.formulas.formula import Formula
from solvers.formulas.writing import as_latex, name_as_latex
from solvers.graph import Graph

LONGEST_LINE = 90  # characters of LaTeX
_TAG_IN_PLACE = re.compile(rf"(?P<before>[-+] *|[_^]|(?:\\times|\\cdot|[×·]) *)?{TAG.pattern}(?=(\^)?)")
_IN_MATH = re.compile(r"(\$\$.*?\$\$|(?<!\\)\$(?:[^$\\]|\\.)*\$|\\\(.*?\\\)|\\\[.*?\\\])", re.DOTALL)

Values = Mapping[str, Any]


class CalculatedWording(Wording):
    def __init__(self, usual: Wording, calculation: Calculation, graph: Graph) -> None:
        super().__init__(usual.files)
        self.calculation = calculation
        texts = {"question": calculation.text} | {
            f"ask {name}": text for name, text in calculation.ask.items()
        }
        if calculation.title:
            texts["title"] = calculation.title
        self.own: dict[str, Callable[[Values], str]] = {
            section: partial(_filled, text) for section, text in texts.items()
        }
        worked: set[str] = set()
        for name in calculation.ask:
            steps = [step for step in graph.leading_to([name]) if step not in worked or step == name]
            self.own[f"solve {name}"] = partial(self._working, steps)
            worked.update(steps)

    def has(self, section: str) -> bool:
        return section in self.own or super().has(section)

    def fill(self, values: Values) -> Filled:
        usual = super().fill(values)

        def filled(section: str, /, *arguments: Any) -> Markup:
            return Markup(self.own[section](values)) if section in self.own else usual(section, *arguments)

        return filled

    def _working(self, steps: list[str], values: Values) -> str:
        blocks = []
        for name in steps:
            blocks += [_filled(self.calculation.solution.get(name, ""), values), self._line(name, values)]
        return "\n\n".join(filter(None, blocks))

    def _line(self, name: str, values: Values) -> str:
        """The formula, the formula with its numbers put in, and the result."""
        tree, value = self.calculation.trees[name], values[name]
        forms = [f"= {as_latex(tree)}"]
        if isinstance(value, Formula):
            forms.append(f"= {value.latex()}")
        else:
            forms += [
                f"= {as_latex(tree, lambda need: notation.dec(values[need]))}",
                str(notation.equals(value)),
            ]
        forms = list(dict.fromkeys(forms))
        if sum(map(len, forms)) <= LONGEST_LINE:
            return f"$${name_as_latex(name)} {' '.join(forms)}$$"
        return rf"$$\begin{{aligned}}{name_as_latex(name)} &" + r" \\ &".join(forms) + r"\end{aligned}$$"


def _filled(text: str, values: Values) -> str:
    pieces = _IN_MATH.split(text)
    return "".join(
        _TAG_IN_PLACE.sub(partial(_tag, values, in_math=bool(at % 2)), piece)
        for at, piece in enumerate(pieces)
    )


def _tag(values: Values, match: re.Match[str], in_math: bool) -> str:
    """A value as it is written at this place: `x - 3` and not `x + -3`, `(-2)^2` and not `-2^2`."""
    before, name, style, is_raised = match.groups("")
    value = values[name]
    text = str(notation.dec(100 * value) if style else notation.tex(value))
    percent = (r"\%" if in_math else "%") if style else ""
    is_plain = bool(re.fullmatch(r"-?[\d.]+", text))
    if not in_math and not is_plain:
        return f"{before}${text}${percent}"
    is_negative = text.startswith("-")
    if before in ("_", "^") and in_math:
        text = f"{{{text}}}"
    elif is_raised and (is_negative or not is_plain):
        text = rf"\left({text}\right)" if in_math else f"({text})"
    elif before and isinstance(value, Formula):
        text = str(notation.par(value))
    elif before and is_negative and in_math and before[0] in "+-":
        before, text = ("- " if before[0] == "+" else "+ "), text[1:]
    elif before and is_negative and before[0] != "-":
        text = f"({text})"
    return before + (text if in_math else text.replace("-", "−")) + percent
