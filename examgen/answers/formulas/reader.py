"""Reading a typed formula, with any name before it and any working in a chain of equals signs."""

import re
from collections.abc import Iterable

from examgen.answers import phrases
from examgen.answers.formulas.names import lexicon_of, spellings
from examgen.answers.formulas.parser import Parser
from examgen.answers.formulas.spelling import respelled
from examgen.answers.links import JOINER, masked, split
from examgen.answers.numerals import join_numerals
from examgen.answers.reading import DOUBTS, MAX_LENGTH, Doubt, Question, Reading
from solvers.formulas.comparison import fault_of, require_markable
from solvers.formulas.evaluation import TooCostly
from solvers.formulas.formula import Formula, with_ranges
from solvers.formulas.tree import Node
from solvers.formulas.variables import GREEK, Name, Variable, declared
from solvers.values import Refusal

MOST_LINKS = 8
_LETTER = r"[^\W\d_]\W?(?:_?\d|_\w+|_\{\w+\})?"
_NAME = re.compile(
    rf"(?:{_LETTER}|sigma|sigmoid)(?:\^?\*|'+|\^\{{[*']\}})?(?:\([\w ,;|]+\))?|.*[∂∇].*|d\w*(?:\(\w\))? ?/ ?d\w+"
    r"|frac\{d\w*\}\{d\w+\}"
)
# Copying flattens the power in (XᵀX)⁻¹Xᵀy, and no one writes a factor of 1.
_FLAT_INVERSE = re.compile(r"\) ?-1(?= ?[·*]? ?[^\W\d]|\()")


def formula(text: str, variables: Iterable[str | Variable] = ()) -> Formula:
    """An author's formula, such as `formula("x*exp(-x)", ["x"])`. Raises Refusal, with the cause."""
    question = Question("expression", declared(variables), ".", "e", has_entries=True)
    # Its sums with limits tell how far a family runs, which its sums without limits need.
    known = with_ranges(declared(question.variables), tree_of(text, question))
    key = Formula(tree_of(text, question._replace(variables=known)), known)
    require_markable(key)
    return key


def tree_of(text: str, question: Question) -> Node:
    """The tree of an author's text. Raises Refusal, with the cause."""
    try:
        if len(text) > MAX_LENGTH:
            raise Doubt("too-long")
        return _links(respelled(text), question, declared(question.variables))[-1]
    except Doubt as doubt:
        cause = DOUBTS[doubt.code]["en"]
        if doubt.code == "words":
            known = ", ".join(map(str, declared(question.variables))) or "none"
            cause = f"It has a name that is no function and none of its variables ({known})."
        raise Refusal(f"the formula {text[:80]!r} cannot be read. {cause}") from None


def read_formula(typed: str, question: Question) -> Reading:
    """Raises Doubt."""
    variables = declared(question.variables)
    text = respelled(typed)
    if any(len(variable.shape) == 2 for variable in variables):
        text = _FLAT_INVERSE.sub(")^(-1) ", text)
    if len(text) > MAX_LENGTH:
        raise Doubt("too-long")
    formulas = [Formula(tree, variables, typed=True) for tree in _links(text, question, variables)]
    for link in formulas:
        if link.polynomial() is None and (fault := fault_of(link)):
            is_large = isinstance(fault, OverflowError)
            raise Doubt(
                "too-deep" if isinstance(fault, TooCostly) else "too-large" if is_large else "not-finite"
            )
    return Reading("read", formulas[-1], tuple(formulas[:-1]))


def _links(text: str, question: Question, variables: tuple[Variable, ...]) -> list[Node]:
    if re.search(r"\.(\d)\1{1,2}\.{3}|\d\.\d*\(\d+\)", text):
        raise Doubt("recurring")
    *leading, last = split(_without_domain(text, variables), JOINER)
    if len(leading) > 2 * MOST_LINKS:
        raise Doubt("too-deep")
    trees: list[Node] = []
    for link, joiner in zip(leading[::2], leading[1::2], strict=True):
        tree = (
            _parsed(link, question, variables) if trees and link else _unless_name(link, question, variables)
        )
        if joiner == ":" and (tree or any(re.match(spellings(v.name) + r"\b", link) for v in variables)):
            raise Doubt("ratio")
        trees += [tree] if tree else []
    return [*trees, _parsed(last, question, variables)]


def _unless_name(link: str, question: Question, variables: tuple[Variable, ...]) -> Node | None:
    """Nothing for a link that only says what is being given, as `w`, `dL/dw` and `the gradient` do."""
    link = phrases.without_lead_in(link)
    outside = masked(link)
    if phrases.HEDGE.search(outside) or re.search("[,;]", outside):
        return _parsed(link, question, variables)
    if not link or _NAME.fullmatch(link):
        return None
    try:
        tree = _parsed(link, question, variables)
    except Doubt as doubt:
        if doubt.code == "words" or (doubt.code in ("syntax", "log-base") and re.match(r"[^\W\d]", link)):
            return None
        raise
    return None if tree.operation in ("variable", "member") else tree


def _parsed(link: str, question: Question, variables: tuple[Variable, ...]) -> Node:
    """Words such as `so` and `my` are dropped only where they are not products of variables."""
    try:
        return _parsed_whole(link, question, variables)
    except Doubt:
        if phrases.without_lead_in(link) == link:
            raise
        return _parsed_whole(phrases.without_lead_in(link), question, variables)


def _parsed_whole(link: str, question: Question, variables: tuple[Variable, ...]) -> Node:
    text = phrases.without_ending(link, in_formula=True)
    text = re.sub(r"""^(["'`]|\*\*)(.+)\1$|^'(?=[-\d])""", r"\2", text)
    if question.has_entries:
        text = re.sub(r"(?<=[,;\[])\n|\n(?=\])", "", re.sub(r"\] ?\[", "],[", text)).replace("\n", ";")
    else:
        text = join_numerals(text, "expression")
    if text.startswith("--"):
        raise Doubt("syntax")
    return Parser(re.sub(" +", " ", text), lexicon_of(variables), question).whole()


def _without_domain(text: str, variables: tuple[Variable, ...]) -> str:
    """Drop `, λ ≥ 0`: the domain of every multiplier of an inequality, or one that the question states."""
    positive = [
        spellings(v.name) for v in variables if v.domain == "positive" or Name.of(v.name).stem in GREEK
    ]
    if not positive or not {"≥", ">"} & set(text):
        return text
    name = f"(?:{'|'.join(positive)})"
    bound = rf"{name}(?:, ?{name}){{0,9}} ?[≥>] ?0"
    bounds = rf"{bound}(?:(?:, ?| and ){bound}){{0,9}}"
    opening = r"(?:for|with|where|s\.t\.|subject to|其中)"
    return re.sub(
        rf"(?:[,;] ?{opening}? ?{bounds}| {opening} ?{bounds}| ?\({opening}? ?{bounds}\))\.?$", "", text
    )
