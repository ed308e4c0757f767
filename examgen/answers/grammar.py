"""Parsing one link of an answer into a tree, and refusing notation that has two readings."""

from collections.abc import Iterator
from functools import cache
from typing import Any, cast

from lark import Lark, Token, Transformer, UnexpectedInput, v_args
from lark.lexer import Lexer

from examgen.answers.arithmetic import Node, node
from examgen.answers.layout import lay_out
from examgen.answers.reading import Doubt, Question
from examgen.answers.tokens import scan
from solvers.values import from_numeral


def parse(link: str, question: Question) -> Node:
    tokens: Any = lay_out(scan(link, question), question)
    try:
        tree = _parser().parse(tokens)
    except UnexpectedInput:
        raise Doubt("syntax") from None
    return cast(Node, tree)


@cache
def _parser() -> Lark:
    return Lark.open("answer.lark", rel_to=__file__, parser="lalr", lexer=_Ready, transformer=_Builder())


class _Ready(Lexer):
    """Hands over tokens that were made beforehand."""

    def __init__(self, _configuration: Any) -> None:
        pass

    def lex(self, tokens: Any) -> Iterator[Token]:  # type: ignore[override]
        return (Token(terminal, text) for terminal, text in tokens)


class _Bare(Node):
    """A function without brackets, such as `√2`, which might also reach over what follows."""


def _rightmost(tree: Node) -> list[Node]:
    """The operations that are still open at the right end of a product, outermost first."""
    path = [tree]
    while path[-1].operation in ("*", "/", "^", "negative"):
        path.append(path[-1].operands[-1])
    return path


def _is_array(tree: Node) -> bool:
    while tree.operation in ("brackets", "square", "transpose"):
        tree = tree.operands[0]
    return tree.operation in ("row", "rows")


def _product(left: Node, right: Node, spaced: bool) -> Node:
    """Multiply factors that stand side by side.

    `1/2π`, `e^2π` and `√2π` have two readings, but `1/2(3, 4)` has one.
    """
    if (right.operands[0] if right.operation == "^" else right).operation == "number":
        raise Doubt("hedge" if spaced and _rightmost(left)[-1].operation == "number" else "syntax")
    if _is_array(right):
        return node("*", left, right)
    for part in _rightmost(left):
        operations = [operand.operation for operand in part.operands if isinstance(operand, Node)]
        if part.operation == "/":
            clear = spaced and operations[1] == "number"
        elif part.operation == "^":
            clear = spaced or operations[1] == "brackets"
        else:
            clear = spaced or not isinstance(part, _Bare)
        if not clear:
            raise Doubt("brackets")
    return node("*", left, right)


@v_args(inline=True)
class _Builder(Transformer[Token, Node]):
    def rows(self, *items: Node) -> Node:
        return node("rows", *items)

    def row(self, *items: Node) -> Node:
        return node("row", *items)

    run = row

    def operation(self, left: Node, symbol: Token, right: Node) -> Node:
        last = _rightmost(left)[-1]
        # √2/2 is the usual way to write (√2)/2, but ln 2/3 has no usual reading.
        if isinstance(last, _Bare) and (symbol == "^" or (symbol == "/" and last.operation != "sqrt")):
            raise Doubt("brackets")
        return node(str(symbol), left, right)

    def touching(self, left: Node, right: Node) -> Node:
        return _product(left, right, spaced=False)

    def spaced(self, left: Node, right: Node) -> Node:
        return _product(left, right, spaced=True)

    def sign(self, symbol: Token, operand: Node) -> Node:
        return node("negative", operand) if symbol == "-" else operand

    def transpose(self, operand: Node) -> Node:
        return node("transpose", operand)

    def call(self, name: Token, argument: Node) -> Node:
        return node(str(name), argument)

    def bare_call(self, name: Token, argument: Node) -> Node:
        return _Bare(*node(str(name), argument))

    def logarithm(self, base: Node, argument: Node) -> Node:
        return node("brackets", node("/", node("ln", argument), node("ln", base)))

    def bare_logarithm(self, base: Node, argument: Node) -> Node:
        return _Bare(*self.logarithm(base, argument))

    def fraction(self, numerator: Node, denominator: Node) -> Node:
        return node("brackets", node("/", numerator, denominator))

    def brackets(self, content: Node) -> Node:
        return node("brackets", content)

    def square(self, content: Node) -> Node:
        return node("square", content)

    def empty(self) -> Node:
        return Node("number", (None,))

    def number(self, text: Token) -> Node:
        return Node("number", (from_numeral(str(text)),))

    def constant(self, name: Token) -> Node:
        return Node("constant", (str(name),))
