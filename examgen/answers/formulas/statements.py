"""Reading equations and inequalities, where they are the answer."""

import re
from functools import reduce

from examgen.answers import phrases
from examgen.answers.formulas.atoms import RELATION
from examgen.answers.formulas.names import lexicon_of
from examgen.answers.formulas.parser import Parser
from examgen.answers.links import masked, split
from examgen.answers.reading import Doubt, Question
from solvers.formulas.tree import Node, node
from solvers.formulas.variables import Variable

MOST_RELATIONS = 16
_BETWEEN = re.compile(r"([,;\n]|\band\b)")
_FOR_ALL = re.compile(
    r"[ ,]*\(?(?:(?:∀|for (?:all|each|every)|对(?:所有|任意)的?) ?[ijkln](?:, ?[ijkl]\b)?"
    r"|(?:for |(?<=[,(])|(?<=, ))[ijkl] ?= ?1(?:, ?2)?[, ]*\.{2,3}[, ]*\w)\)?"
)
_DERIVATIVE = re.compile(r"^(?:[^=]*[∂∇][^=]*|d\w+ ?/ ?d\w+ ?)=(?=.*=)")


def statement_of(text: str, question: Question, variables: tuple[Variable, ...]) -> Node:
    """The relations in a respelled text, joined by `and`. Raises Doubt."""
    text = re.sub(
        r"(?:\\?begin|\\?end) ?\{(?:aligned|align\*?|gathered)\}", "", _FOR_ALL.sub("", text)
    ).strip()
    if text.startswith("{") and text.count("}") <= text.count("{") and len(split(text, _BETWEEN)) == 1:
        text = text[1:].removesuffix("}" * (text.count("}") == text.count("{")))  # the brace of a system
    relations = []
    for line in filter(None, split(text, _BETWEEN)[::2]):
        line = _DERIVATIVE.sub("", phrases.without_ending(line, in_formula=True))
        line = re.sub(" +", " ", re.sub(rf"&(?= ?(?:{RELATION}))", "", line)).strip()
        if not re.search(RELATION, masked(line)):
            raise Doubt("relation")
        try:
            relations += Parser(line, lexicon_of(variables), question).relations()
        except Doubt:
            relations += Parser(phrases.without_lead_in(line), lexicon_of(variables), question).relations()
        if len(relations) > MOST_RELATIONS:
            raise Doubt("too-deep")
    if not relations:
        raise Doubt("relation")
    return reduce(lambda left, right: node("and", left, right), relations)
