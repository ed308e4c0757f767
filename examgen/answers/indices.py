"""Sets of indices: `{2, 3}`, `x2 and x3`, `第2、3个`, `none`."""

import re

from examgen.answers.arithmetic import Node
from examgen.answers.reading import Doubt

EMPTY = re.compile(
    r"(?i)[∅øφ⌀]|\{ ?\}|\[ ?\]|\( ?\)|set\(\)|none|nothing|no (?:points|samples|support vectors)"
    r"|(?:the )?empty(?: set)?|无|没有|空集?"
)
_NOUN = (
    r"(?:data )?(?:points?|samples?|examples?|rows?|indices|index|items?|features?|nos?\.)"
    "|样本点?|[编序]号|点|第|#"
)
_SUBSCRIPT = r"(?:[_^]?[{(]\(?(\d+)\)?[})]|_?(\d+))"
_NAMED = re.compile(rf"(?<![a-z])(alpha|[a-zα]){_SUBSCRIPT}", re.IGNORECASE)
MEMBER = re.compile(rf"(?i)x{_SUBSCRIPT}?")


def bare_indices(link: str) -> str:
    """The link without the words and letters that name its members."""
    if len({match[1].lower() for match in _NAMED.finditer(link)}) > 1:
        raise Doubt("indices")
    link = _NAMED.sub(r" \2\3", link)
    link = re.sub(r"(?i),? ?(?:\band\b|以及|[和与及&])", ",", link)
    link = re.sub(rf"(?i){_NOUN}|(?<=\d) ?(?:个|号|st\b|nd\b|rd\b|th\b)|\bonly\b|只有", " ", link)
    if re.search(r"\}.*\{", link, re.DOTALL):
        raise Doubt("hedge")  # several sets
    return re.sub(" +", " ", link).strip()


def members(tree: Node) -> frozenset[int]:
    """Read a flat list of whole numbers. `1-3` and `(3, 3), (4, 3)` are refused."""
    while tree.operation in ("brackets", "square", "transpose"):
        tree = tree.operands[0]
    items = tree.operands if tree.operation in ("row", "rows") else (tree,)
    numbers = [item.operands[0] if item.operation == "brackets" else item for item in items]
    if any(number.operation != "number" or number.operands[0].denominator != 1 for number in numbers):
        raise Doubt("indices")
    return frozenset(int(number.operands[0]) for number in numbers)
