"""Reading a typed formula, with any name before it and any working in a chain of equals signs."""

import re
from collections.abc import Iterable

from examgen.answers import phrases
from examgen.answers.formulas.names import lexicon_of, spellings
from examgen.answers.formulas.parser import Parser
from examgen.answers.formulas.pieces import IF
from examgen.answers.formulas.spelling import respelled
from examgen.answers.formulas.statements import statement_of
from examgen.answers.links import JOINER, masked, split
from examgen.answers.numerals import join_numerals
from examgen.answers.reading import DOUBTS, MAX_LENGTH, Doubt, Question, Reading
from solvers.formulas.comparison import fault_of, require_markable
from solvers.formulas.evaluation import TooCostly
from solvers.formulas.formula import Formula, with_ranges
from solvers.formulas.tree import Node, node
from solvers.formulas.variables import GREEK, Name, Variable, declared
from solvers.values import Refusal

MOST_LINKS = 8
_SUBJECTS = ("variable", "member", "entry")
_LETTER = r"[^\W\d_]\W?(?:_?\d|_\w+|_\{\w+\})?"
_NAME = re.compile(
    rf"(?:{_LETTER}|sigma|sigmoid)(?:\^?\*|'+|\^\{{[*']\}})?(?:\([\w ,;|]+\))?|.*[∂∇].*|d\w*(?:\(\w\))? ?/ ?d\w+"
    r"|frac\{d\w*\}\{d\w+\}"
)
# Copying flattens the power in (XᵀX)⁻¹Xᵀy, and no one writes a factor of 1.
_FLAT_INVERSE = re.compile(r"\) ?-1(?= ?[·*]? ?[^\W\d]|\()")
# Among Greek letters, a factor "xi" with no index after it is x_i. A term "xi" may still be a slack.
_X_SUB_I = re.compile(r"(?:(?<=[ijk*T])|(?<=[ijk*T] ))xi(?![_\[\dijk])|xi(?= ?[*x]|\^?T)")


def formula(text: str, variables: Iterable[str | Variable] = ()) -> Formula:
    """An author's formula, such as `formula("x*exp(-x)", ["x"])`. Raises Refusal, with the cause."""
    question = Question("expression", declared(variables), ".", "e", has_entries=True)
    # Its sums with limits tell how far a family runs, which its sums without limits need.
    question = question._replace(is_statement=_is_statement(text, question))
    known = with_ranges(declared(question.variables), tree_of(text, question))
    key = Formula(tree_of(text, question._replace(variables=known)), known)
    require_markable(key)
    return key


def _is_statement(text: str, question: Question) -> bool:
    """Whether a key is equations or inequalities in its variables. `w = w - g` is an update, and so a value."""
    try:
        tree = tree_of(text, question._replace(is_statement=True))
    except Refusal:
        # If it cannot be a value either, its fault as a statement is the one to tell.
        outside = masked(respelled(text[:MAX_LENGTH]))
        return bool(re.search("[<>≤≥]", outside)) and not re.search(f"{IF}|[,;]|<-", outside)
    subject, value = tree.operands
    return not (tree.operation == "=" and subject.operation in _SUBJECTS and subject in value.walk())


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
    if {"x_i", "xi_i"} <= set(map(str, variables)) and re.search("[α-ω]", text):
        text = _X_SUB_I.sub("x_i", text)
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
    if question.is_statement:
        return [_statement(text, question, variables)]
    head, pieces = _cut_at_pieces(_without_domain(text, variables))
    *leading, last = split(head, JOINER)
    if pieces:
        # The name may stand before each piece: f(x) = 1 if x > 0, f(x) = 0 otherwise.
        again = rf"(?:(?<=[,;\n])|(?<=and)) ?{re.escape(leading[0])} ?=" if leading and leading[0] else "$"
        last += " " + re.sub(again, " ", pieces)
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


def _statement(text: str, question: Question, variables: tuple[Variable, ...]) -> Node:
    """Where the key is `y = 2x`, a plain `2x` is taken to give y."""
    if question.subject and not re.search("[=<>≤≥≠]", masked(text)):
        return node("=", question.subject, _parsed(text, question, variables))
    return statement_of(text, question, variables)


def _cut_at_pieces(text: str) -> tuple[str, str]:
    """Cut where the first condition starts, since an equals sign in one joins no links."""
    text = re.sub(r"^([^\s(\[{]+ ?)<-(?!\d)|<- ", r"\1=", text)
    start = re.search(rf"(?<![a-zA-Z]){IF}|, ?[^,=]*[<>≤≥≠]", masked(text))
    return (text[: start.start()], text[start.start() :]) if start else (text, "")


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
    if re.search("[<>≤≥≠]|otherwise|else", text):
        text = re.sub(r"\n(?=else|\})|(?<=\{)\n", " ", text).replace("\n", ";")
        text += "}" * (text.startswith("{") and text.count("{") > text.count("}"))  # as it is drawn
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
    rest = re.sub(
        rf"(?:[,;] ?{opening}? ?{bounds}| {opening} ?{bounds}| ?\({opening}? ?{bounds}\))\.?$", "", text
    )
    # It may be the condition of the last piece, or of an indicator.
    is_condition = re.search(r"[<>≤≥≠]|(?:[*+-]|\bI|(?:^|[^-+] )1)$", rest)
    return text if is_condition else rest
