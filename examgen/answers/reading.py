"""What reading an answer gives, and the reasons for which it can fail."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

from solvers.formulas.tree import Node
from solvers.formulas.variables import Variable

Grammar: TypeAlias = Literal["number", "vector", "matrix", "set", "label", "expression"]
"""The rules by which a text is read. Several kinds of answer may share one."""
DecimalMark: TypeAlias = Literal[".", ","] | None

MAX_LENGTH = 4000
MAX_BRACKETS = 20
MAX_OPERATIONS = 150  # each applied to the result of the last
MAX_ENTRIES = 400


class Reading(NamedTuple):
    """`earlier` holds the values before the last in a chain such as `9/14 = 0.6429`."""

    status: Literal["read", "blank", "unreadable", "unevaluated"]
    value: Any = None
    earlier: tuple[Any, ...] = ()
    doubt: str = ""


BLANK = Reading("blank")


class Question(NamedTuple):
    """All that the reader may know about what was asked."""

    kind: Grammar
    variables: Sequence[str | Variable] = ()
    decimal_mark: DecimalMark = None
    log_base: Literal[2, 10, "e"] | None = None
    evaluated: bool = False
    has_entries: bool = False
    """A formula may be a list of formulas."""
    is_statement: bool = False
    """The answer is equations or inequalities."""
    subject: Node | None = None
    """The variable that stands alone on the left of the key's one equation."""


class Doubt(Exception):
    """The answer has no single finite value. `code` is a key of DOUBTS."""

    def __init__(self, code: str) -> None:
        self.code = code


def unreadable(doubt: str) -> Reading:
    return Reading("unreadable", doubt=doubt)


_SENTENCES = {
    "syntax": (
        "This could not be read. Check the brackets and signs, and give only the answer.",
        "无法识别。请检查括号和符号，并且只填写答案。",
    ),
    "hedge": (
        "This gives several values, a range or a bound. Give one answer.",
        "这里给出了多个值、范围或界限。请只给出一个答案。",
    ),
    "chain": ("The values joined by equals signs disagree.", "等号两边的值不一致。"),
    "date": (
        "This looks like a date. A spreadsheet may have changed a fraction such as 9/14.",
        "这像是一个日期。电子表格可能把 9/14 这样的分数改成了日期。",
    ),
    "percent": (
        "It is unclear whether the percent sign is the unit, or divides by 100. Give the number alone.",
        "无法确定百分号是单位还是表示除以 100。请只填写数值。",
    ),
    "comma": (
        "A comma here could mark decimals, group thousands or separate entries. Write 1.234 or 1234.",
        "这里的逗号可能是小数点、千位分隔符或元素分隔符。请写成 1.234 或 1234。",
    ),
    "brackets": (
        "It is unclear how far a division, power or root reaches. Add brackets, as in (1/2)x.",
        "除号、乘方或根号的作用范围不明确。请加上括号，例如 (1/2)x。",
    ),
    "log-base": (
        "The base of the logarithm is unclear. Write ln, log2 or log10.",
        "对数的底不明确。请写成 ln、log2 或 log10。",
    ),
    "ratio": (
        "A colon could mean a fraction or odds. Write a fraction, such as 9/14.",
        "冒号可能表示分数，也可能表示几率。请写成分数，例如 9/14。",
    ),
    "recurring": (
        "This could be a recurring decimal or a product. Write a fraction.",
        "这可能是循环小数，也可能是乘积。请写成分数。",
    ),
    "words": (
        "This has a word or letter that the question does not use. Use digits and the question's variables.",
        "答案中有题目未使用的文字或字母。请使用数字和题目中的变量。",
    ),
    "rows": (
        "The rows are unclear or differ in length. Write a matrix as [[1, 2], [3, 4]], a vector as [1, 2].",
        "各行划分不明确或长度不一。矩阵请写成 [[1, 2], [3, 4]]，向量请写成 [1, 2]。",
    ),
    "order": (
        "The order of the named entries is unclear. List the values in the order asked.",
        "各分量的顺序不明确。请按题目要求的顺序列出数值。",
    ),
    "indices": (
        "List each index as a whole number, as in {1, 2, 3}.",
        "请用整数逐个列出序号，例如 {1, 2, 3}。",
    ),
    "limits": (
        "It is unclear what a sum or product runs over. Give its index and limits, as in sum_{i=1}^n x_i.",
        "求和或连乘的范围不明确。请写出下标和上下限，例如 sum_{i=1}^n x_i。",
    ),
    "conditions": (
        "These numbers are too roughly rounded, or too large, to tell whether they meet the conditions.",
        "这些数值的位数太少或数值太大，无法判断是否满足条件。",
    ),
    "relation": (
        "Give an equation or inequality with both its sides. Part several with commas.",
        "请写出完整的等式或不等式；若有多个，请用逗号分隔。",
    ),
    "pieces": (
        "The pieces or their conditions are unclear. Write them as in: x if x > 0, 0 otherwise.",
        "分段或其条件不明确。请写成：x if x > 0, 0 otherwise。",
    ),
    "domain": (
        "This agrees with the expected formula in part, or wherever it could be tried, but may not be the same.",
        "该式与应得的公式部分一致，或在能检验之处一致，但未必相同。",
    ),
    "unworked": (
        "This is not the key, and the earlier formula is too hard to work on from automatically.",
        "该答案与标准答案不同，而前面的表达式过于复杂，无法自动据此继续计算。",
    ),
    "label": ("This is not one of the choices.", "这不是可选答案之一。"),
    "letters": (
        "Give the choices' letters, as in A, C. Where each item takes one, write _ for an item left open.",
        "请填写选项的字母，例如 A, C。若每项各填一个字母，不作答的项请写 _。",
    ),
    "unlisted": ("This is not among the answers that the teacher listed.", "该答案不在教师列出的答案之中。"),
    "not-finite": (
        "This has no finite real value, as when dividing by zero.",
        "该式没有有限的实数值，例如除以了零。",
    ),
    "too-long": (f"This is longer than {MAX_LENGTH} characters.", f"答案超过了 {MAX_LENGTH} 个字符。"),
    "too-deep": ("This has too many brackets, operations or entries.", "括号、运算或元素过多。"),
    "too-large": ("A number here is too large or has too many digits.", "数值过大或位数过多。"),
    "illegible": ("The handwriting could not be read with confidence.", "无法可靠地识别手写内容。"),
}
DOUBTS = {code: {"en": english, "zh": chinese} for code, (english, chinese) in _SENTENCES.items()}
