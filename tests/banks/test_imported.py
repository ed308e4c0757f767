from base64 import b64encode
from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image as Bitmap

from examgen.banks.importing import read_imported
from examgen.banks.markup import as_question_text
from examgen.errors import ExamgenError
from examgen.typeset.contents import contents
from examgen.typeset.html_writer import to_html
from examgen.typeset.macros import Macros
from examgen.typeset.markdown import parse
from examgen.typeset.model import Image


@pytest.fixture
def read(tmp_path):
    def bank(text, name="bank.gift", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return read_imported(tmp_path / name, Macros())

    return bank


def xml(*questions):
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<quiz>{"".join(questions)}</quiz>'


def question(kind, text, *rest, files=""):
    stem = f'<questiontext format="html"><text><![CDATA[{text}]]></text>{files}</questiontext>'
    return f'<question type="{kind}"><name><text>N</text></name>{stem}{"".join(rest)}</question>'


def answer(text, fraction, rest=""):
    return f'<answer fraction="{fraction}" format="html"><text><![CDATA[{text}]]></text>{rest}</answer>'


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            "::name:: Q {~a#no =b#yes ####why}",
            {"choices": ["a", "b"], "feedback": ["no", "yes"], "answer": "B", "solution": "why"},
        ),
        ("Q {~%50%a ~%-100%b ~%50%c}", {"choices": ["a", "b", "c"], "answer": ["A", "C"]}),
        ("Q {=a ~b =c}", {"choices": ["a", "b", "c"], "answer": "A", "accept": ["C"]}),
        ("Q {\n~k=3\n// a note\n=k=5\n}", {"choices": ["k=3", "k=5"], "answer": "B"}),
        (r"Q {~a\=b \# \{c\} = \\}", {"choices": ["a=b # {c}", r"\textbackslash{}"], "answer": "B"}),
        (
            r"Q {=\(\frac{1}{2}\) ~\\(\\frac\{1\}\{3\} \\neq 1\\) ~\(\nabla f\)}",
            {"choices": [r"\(\frac{1}{2}\)", r"\(\frac{1}{3} \neq 1\)", r"\(\nabla f\)"], "answer": "A"},
        ),
        ("Q {=$5 ~$6}", {"choices": ["$5", "$6"], "answer": "A"}),
        ("Q {F#It has no minimum.#Well done.}", {"answer": False, "solution": "It has no minimum."}),
        (
            "Q {=ridge =*L2* =%0%lasso =%0%*}",
            {"form": "word", "answer": "ridge", "accept": ["L2"], "reject": ["lasso"]},
        ),
        ("Q {#0.25:0.01}", {"answer": "0.25", "absolute": 0.01}),
        ("Q {#-1.5..2.5}", {"answer": "0.5", "absolute": 2}),
        ("Q {#=2 =-2}", {"answer": "2", "accept": ["-2"]}),
        ("Q {=a -> 1 =b -> 2 = -> 3}", {"match": [["a", "1"], ["b", "2"]], "choices": ["3"]}),
        ("$CATEGORY: top/one\n\nQ {}", {}),
        ("A {=tree ~net} splits.", {"text": "A ______ splits.", "choices": ["tree", "net"], "answer": "A"}),
    ],
)
def test_gift(read, source, expected):
    assert read(source) == ([{"text": "Q"} | expected], [])


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("Only a remark.", "asks nothing"),
        ("Q {=a ~b", "one { and one }"),
        ("Q {~a ~b}", "no choice is marked"),
        ("Q {=k=3 ~k=5}", "equals sign"),
        ("Q {#many}", "'many' is not a number"),
        (r"Q \(\foo\) {T}", r"\foo is not a math command"),
        ('Q <img src\\="https\\://example.org/a.png"> {T}', "downloads nothing"),
        ('Q <img src\\="../outside.png"> {T}', "no such file"),
        ('Q <video src\\="a.mp4"></video> {T}', "<video>"),
    ],
)
def test_a_question_that_cannot_be_taken_is_named_and_costs_no_other(read, tmp_path, source, cause):
    Bitmap.new("L", (2, 2)).save(tmp_path.parent / "outside.png")
    questions, (note,) = read(f"One {{T}}\n\n// note\n::Second:: {source}\n\nThree {{F}}")
    assert [each["text"] for each in questions] == ["One", "Three"]
    assert 'bank.gift, line 4, question 2 ("Second") is left out' in note and cause in note


def test_lost_partial_credit_is_told(read):
    (taken,), (note,) = read("Q {=a ~%50%b ~c}")
    assert taken["answer"] == "A" and "is changed: 'b' earned some of the points" in note


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_aiken_as_windows_saves_it(read, encoding):
    text = "下列哪一个是无监督学习的方法？\nA. 决策树\nB) 聚类 x<y\nANSWER: B\n没有答案\nA. 甲\nB. 乙\n\n"
    text += "第三题\nA. 甲\nB. 乙\nANSWER: C\n"
    questions, notes = read(text.replace("\n", "\r\n"), "bank.txt", encoding)
    assert questions == [
        {"text": "下列哪一个是无监督学习的方法？", "choices": ["决策树", "聚类 x<y"], "answer": "B"}
    ]
    assert "line 5, question 2" in notes[0] and "ANSWER" in notes[0]
    assert "line 9, question 3" in notes[1] and "'C' is not the letter" in notes[1]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            question(
                "multichoice",
                "Q",
                "<single>false</single><shuffleanswers>0</shuffleanswers><defaultgrade>2.00</defaultgrade>",
                answer("<p>a</p>", 50),
                answer("b", -50),
                answer("c", 50),
            ),
            {"choices": ["a", "b", "c"], "answer": ["A", "C"], "shuffle": False, "points": 2},
        ),
        (
            question(
                "truefalse",
                "Q",
                answer("false", 100),
                answer("true", 0, "<feedback><text>See.</text></feedback>"),
            ),
            {"answer": False, "solution": "See."},
        ),
        (
            question("numerical", "Q", answer("0,5", 100, "<tolerance>0.1</tolerance>"), answer("*", 0)),
            {"answer": "0.5", "absolute": 0.1},
        ),
        (
            question(
                "matching",
                "Q",
                *(
                    f"<subquestion><text>{left}</text><answer><text>{right}</text></answer></subquestion>"
                    for left, right in ["a1", "b2"]
                ),
            ),
            {"match": [["a", "1"], ["b", "2"]]},
        ),
        (question("ordering", "Q", answer("b", 1), answer("a", 2)), {"order": ["b", "a"]}),
        (
            question("essay", "Q", "<graderinfo><text>Two reasons.</text></graderinfo>"),
            {"solution": "Two reasons."},
        ),
        (
            question("cloze", r"{2:NM:=3:0.5} and {:MC:a\~~=b#good}"),
            {
                "text": "(a) ______ and (b) ______",
                "points": 3,
                "question": [
                    {"answer": "3", "absolute": 0.5, "points": 2},
                    {"choices": ["a~", "b"], "feedback": ["", "good"], "answer": "B", "points": 1},
                ],
            },
        ),
        (
            question(
                "gapselect",
                "It is [[1]].",
                *(
                    f"<selectoption><text>{text}</text><group>{group}</group></selectoption>"
                    for text, group in ["z1", "a1", "m2"]
                ),
            ),
            {"text": "It is ______.", "choices": ["a", "z"], "answer": "B"},
        ),
    ],
)
def test_moodle_xml(read, source, expected):
    assert read(xml('<question type="category"/>', source), "bank.xml") == ([{"text": "Q"} | expected], [])


def test_moodle_xml_brings_its_pictures(read):
    png = BytesIO()
    Bitmap.new("RGB", (40, 20), "red").save(png, "png")
    file = f'<file name="a b.png" path="/" encoding="base64">{b64encode(png.getvalue()).decode()}</file>'
    tag = '<p>Look:</p><img src="@@PLUGINFILE@@/a%20b.png?time=1" alt="a [red] box" width="96">'
    (taken,), notes = read(
        xml(question("essay", tag, files=file), question("essay", tag), question("calculated", "Q")),
        "bank.xml",
    )
    (image,) = (piece for piece in contents(parse(taken["text"])) if isinstance(piece, Image))
    assert (image.alt, round(image.width, 1)) == ("a (red) box", 25.4)
    assert Bitmap.open(BytesIO(image.content)).getpixel((5, 5)) == (255, 0, 0)
    assert "question 2" in notes[0] and "a b.png" in notes[0] and "'calculated'" in notes[1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<quiz>\n<question></quiz>", r"bank\.xml: not valid XML: mismatched tag: line 2"),
        ('<!DOCTYPE quiz [<!ENTITY a "b">]><quiz/>', "entities"),
        ("<quiz/>", "holds no question"),
    ],
)
def test_a_file_that_is_no_bank_is_refused(read, text, cause):
    with pytest.raises(ExamgenError, match=cause):
        read(text, "bank.xml")


@pytest.mark.parametrize(
    ("html", "printed"),
    [
        ("<p>a <b>b </b>c<br>d<br></p><p>&nbsp;</p>", "<p>a <strong>b</strong> c<br>d</p>"),
        ("1. *a* _b_ `c` C:\\dir $HOME x<y --z", "<p>1. *a* _b_ `c` C:\\dir $HOME x&lt;y --z</p>"),
        ("$5 or $6", "<p>$5 or $6</p>"),
        (
            "<ol><li>a<ul><li>b</li></ul></li></ol>",
            '<ol start="1"><li><p>a</p>\n<ul><li><p>b</p></li></ul></li></ol>',
        ),
        ("<pre>if a:\n  b*c*</pre>", "<p><code>if\xa0a:</code><br><code>\xa0\xa0b*c*</code></p>"),
    ],
)
def test_imported_text_prints_as_a_browser_showed_it(html, printed):
    assert to_html(parse(as_question_text(html, "html"))) == printed


def test_imported_math_and_tables():
    html = "<p>So $$a&lt;b$$.</p><p>\\[x_1 <br><span>*y*</span>\\]</p>"
    html += "<table><tr><td>a|b</td><td>\\(p|q\\)</td></tr></table>"
    assert parse(as_question_text(html, "html")) == parse(
        "So $a<b$.\n\n$$x_1 *y*$$\n\n|a\\|b|$p|q$|\n|:-:|:-:|"
    )


def test_a_pool_sets_an_imported_bank_at_its_own_points_and_names_what_was_left_out(school):
    cloze = question("cloze", "{1:NM:=3} and {2:SA:=ridge}")
    Path("bank.xml").write_text(xml(cloze, question("description", "Read this.")), encoding="utf-8")
    school.exam('[[problem]]\ntype = "pool"\nfrom = "bank.xml"\npoints = 6\n')
    assert 'question 2 ("N") is left out' in school.run("generate exam.toml --count 1 --no-pdf -o out").output
    parts = school.json("keys out")[0]["problems"][0]["parts"]
    assert [(part["key"], part["points"]) for part in parts] == [("3", 2), ("ridge", 4)]
