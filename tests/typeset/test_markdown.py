import string

import pytest

from examgen.errors import ExamgenError
from examgen.text import protect
from examgen.typeset.markdown import inline, parse
from examgen.typeset.model import Formula, Heading, Listing, Math, Paragraph, Styled, Table


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("求$x$的值", ["求", Math("x"), "的值"]),
        ("2$x$3", ["2", Math("x"), "3"]),
        ("第一行，\n第二行\n继续", ["第一行，第二行继续"]),
        ("one\n  two", ["one two"]),
        ("**注意：**数据", [Styled("bold", ["注意："]), "数据"]),
        ("**a $x^{**}$** b", [Styled("bold", ["a ", Math("x^{**}")]), " b"]),
        ("$a^*$ and $b^*$", [Math("a^*"), " and ", Math("b^*")]),
        ("*a* `b*`", [Styled("italic", ["a"]), " ", Styled("code", ["b*"])]),
        ("costs $5 and $6", [f"costs {protect('$')}5 and {protect('$')}6"]),
        (r"\$x\$", ["$", "x", "$"]),
        (r"\(x\)", [Math("x")]),
        ("2*3*4, a_b_c, ____", ["2*3*4, a_b_c, ____"]),
        ("$-3.5$", ["−3.5"]),
        ("<b>[a](b)</b>", ["<b>[a](b)</b>"]),
    ],
)
def test_inline(source, expected):
    assert inline(source) == expected


def test_display_math_may_sit_in_a_paragraph_and_hold_lines_that_look_like_lists():
    blocks = parse("so $$a\n- b\n\n+ c$$then\n## Next")
    assert blocks == [Paragraph(["so"]), Formula("a\n- b\n\n+ c"), Paragraph(["then"]), Heading(["Next"], 2)]


def test_table_keeps_bars_in_math_and_pads_short_rows():
    before, table, after = parse("text\n| a | $P(x|y)$ |\n|:--|--:|\n| b \\| c |\nafter")
    assert (before, after) == (Paragraph(["text"]), Paragraph(["after"]))
    assert table == Table([[["a"], [Math("P(x|y)")]], [["b ", "|", " c"], []]], ["left", "right"])


def test_lists_nest_and_end():
    inner = Listing([[Paragraph(["b"])]])
    assert parse("3. a\n   more\n   - b\n\n4. c\n\nend") == [
        Listing([[Paragraph(["a more"]), inner], [Paragraph(["c"])]], 3),
        Paragraph(["end"]),
    ]


def test_protected_text_is_never_markup():
    text = protect(f"# - | {string.punctuation} $x$ **b** ![](f)")
    assert parse(text) == [Paragraph([text])]


def test_figures_come_only_from_the_callback():
    assert parse("![](fit)", lambda name: None) == []
    with pytest.raises(ExamgenError, match=r"no figure called 'notes\.png'"):
        parse("![](notes.png)")


@pytest.mark.parametrize(
    "piece", ["$ ", "**a ", "*a ", "_a ", "`", "\\(", "|", "$$a\n", "\\text{$", "**$a$ "]
)
def test_unclosed_markup_stays_text(piece):
    assert parse(piece * (20_000 // len(piece)))


def test_endless_nesting_is_refused():
    with pytest.raises(ExamgenError, match="nested"):
        parse("- " * 500 + "a")
