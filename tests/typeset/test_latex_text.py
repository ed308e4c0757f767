import pytest

from examgen.banks.question_text import macros_of, require_printable, standing_alone
from examgen.errors import ExamgenError
from examgen.exam.written.own_text import require_printable_exam
from examgen.text import restore
from examgen.typeset.html_writer import to_html
from examgen.typeset.macros import Macros
from examgen.typeset.markdown import inline, parse
from examgen.typeset.math.latex import latex_math
from examgen.typeset.math.parser import parse_math
from examgen.typeset.model import Math


@pytest.mark.parametrize(
    "marked",
    [
        "A label costs $5-$10. With a budget of $20, let <n = 2> be the count.",
        "It costs $5 per unit (<n> units), or $1,000.50/$2k.",
        "From 5$ to 10$, in US$ or (in $), with <x>.",
        "$ 5 and $ 6 for <2 + x >, <3 \\times 3> and <2>nd",
        "价格为$5，数量为<n>，另有<3 \\times 3>的卷积核",
        "It costs $3 for \\alpha and <\\beta>",
        "<a><b> and <c><d>",
    ],
)
def test_prices_stay_prices(marked):
    pieces = inline(marked.replace("<", "$").replace(">", "$"))
    read = "".join(f"<{piece.source}>" if isinstance(piece, Math) else restore(piece) for piece in pieces)
    assert read == marked.replace("<2>", "2").replace("\\alpha", "<\\alpha>")


@pytest.mark.parametrize(
    ("latex", "markdown"),
    [
        (r"\textbf{not \emph{so}} {\bf b }c \texttt{d} \verb|$e$|", "**not *so*** **b** c `d` `$e$`"),
        (
            r"``a'' `b' 1--2 a---b Fig.~1 na\"{i}ve Poincar\'e\ldots{} 5\%",
            "“a” ‘b’ 1–2 a—b Fig.\xa01 naïve Poincaré… 5%",
        ),
        ("a\\\\\nb\\footnote{c}\n% a note\nd", "a\\\nb (c) d"),
        ("\\textbf{a\n}b", "**a** b"),
        ("% of variance", r"\% of variance"),
        (r"What is $\alpha$? % answer: 3", r"What is $\alpha$?"),
        ("Find $\\alpha$ % it is 3\n%or 4\nnow.", r"Find $\alpha$ now."),
        ("\\begin{itemize}\n\\item a % \\item b\n\\item 5 % more\n\\end{itemize}", "- a\n- 5 \\% more"),
        ("Give $\\alpha$ in % and\nthe % of `a % b`.", r"Give $\alpha$ in \% and the \% of `a % b`."),
        ("a \\[ x\n\n- y \\] b", "a $$x - y$$ b"),
        (
            "\\begin{align*}\na &= 1 % one\n\\\\ b &= 2\n\\end{align*}",
            r"$$\begin{aligned}a&=1\\b&=2\end{aligned}$$",
        ),
        (
            "\\begin{enumerate}\n\\item a \\[x\\]\n\\begin{itemize}\\item b\\end{itemize}\n\\item c\\end{enumerate}",
            "1. a $$x$$\n   - b\n2. c",
        ),
        (r"\begin{enumerate}[(a)]\item x\item y\end{enumerate}", "(a)\xa0x\n\n(b)\xa0y"),
        (
            r"\begin{center}\begin{tabular}{l|r}\hline $a|b$ & c \& d\\ \hline \$1 & $5\\\end{tabular}\end{center}",
            "|$a|b$|c & d|\n|:-|-:|\n|$1|$5|",
        ),
        ("\\section*{A}\\begin{verbatim}\n\\x $\n\\end{verbatim}", "## A\n```\n\\x $\n```"),
        (
            "X~N(0, 1), 5~10, --help, {1, 2} and 50% of `a'b`",
            r"X\~N(0, 1), 5\~10, \-\-help, \{1, 2\} and 50\% of `a'b`",
        ),
    ],
)
def test_latex_prints_as_the_markdown_that_means_the_same(latex, markdown):
    require_printable({"text": latex}, "here")
    assert to_html(parse(latex)) == to_html(parse(markdown))


def test_a_slide_prints_with_its_preamble(tmp_path):
    preamble = r"""\documentclass[11pt]{beamer} \usetheme{Madrid} \setbeamertemplate{navigation symbols}{}
        \newtheorem{claim}{Claim}[section] \definecolor{ink}{RGB}{0,0,90} \newcommand{\w}{\bm{w}}"""
    slide = r"""\begin{frame}[t]{Ridge}
        \begin{block}<2->{Loss} \alert{Small} $\alert{\w}$ \end{block} \pause
        \begin{itemize}[<+->] \item<3-> See Table~\ref{data}. \end{itemize}
        \begin{table} \caption{Data} \label{data} \end{table}
        \end{frame}"""
    question = standing_alone({"text": slide}, macros_of({"macros": preamble}, tmp_path), tmp_path, "here")
    require_printable(question, "here")
    plain = "#### Ridge\n\n#### Loss\n\nSmall ${\\bm{w}}$\n\n- See Table\xa01.\n\n(1) Data"
    assert to_html(parse(question["text"])) == to_html(parse(plain))


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("f\u0302 \\sdot x", r"\hat f \cdot x"),
        (r"{a \over b} \label{x} \textcolor{red}{c}", r"{\frac{a}{b}} {c}"),
        (r"\begin{equation} \tag{3} a \end{equation}", r"a {\qquad \text{(3)}}"),
        (r"\begin{eqnarray} a &=& b \nonumber \\ &<& c \end{eqnarray}", r"a &= b \\ &< c"),
        (r"\hspace{1em} \mathds{R} \color[gray]{0.5} \text{\textrm{b}}", r"\quad \mathbb{R} \text{b}"),
    ],
)
def test_other_spellings_of_math(written, plain):
    assert parse_math(written) == parse_math(plain)


def test_tex_is_not_asked_for_letters_that_its_alphabets_lack():
    assert latex_math(parse_math(r"\mathcal{L_o}\mathbf{\mu}")) == r"{\mathcal{L}_{o}}{\boldsymbol{\mu }}"
    assert "mathbb" not in latex_math(parse_math(r"\mathbb{1}"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"$u \in \R$", r"\\R is not a math command that examgen knows. If it is your own macro"),
        (r"see \cite{a}", r"\\cite is not a command"),
        (r"half is \frac{1}{2}", "between dollar signs"),
        (r"\begin{tikzpicture}\end{tikzpicture}", "cannot print .*tikzpicture"),
        (r"\begin{align} a", r"\\end\{align\} is missing"),
        (r"\textbf{a", "} is missing"),
        (r"let $x + 1 be", "lacks its partner"),
        (r"let $x and $y$ be", "lacks its partner"),
        (r"so \[ x", "lacks its partner"),
        (r"by \eqref{gone}", "refers to no formula"),
        ("| a |\n|-|\n| **$\\foo$** |", r"\\foo"),
    ],
)
def test_source_is_never_printed_in_silence(text, cause):
    with pytest.raises(ExamgenError, match=f"^here: choices: .*{cause}"):
        require_printable({"text": "fine", "choices": ["fine", text]}, "here")


@pytest.mark.parametrize(
    ("text", "expanded"),
    [
        (r"\newcommand\n[1]{\|#1\rVert}\n{\n x}y", r"\|\|x\rVert\rVert y"),
        (r"\newcommand{\e}[2][p]{E_{#1}[#2]}\e{x}\e[q]y", "E_{p}[x]E_{q}[y]"),
        (r"\global\long\def\f#1#2{#2#1}\f ab \fx `\f ab`", r"ba \fx `\f ab`"),
        (r"\DeclareMathOperator*{\am}{arg\,max}\am", r"\operatorname*{arg\,max}"),
        (r"\DeclarePairedDelimiter\abs{\lvert}{\rvert}\abs*{x}", r"\left\lvert x \right\rvert"),
        (r"\let\old\vec\renewcommand{\vec}[1]{\old{\bm #1}}\vec x", r"\vec{\bm x}"),
        (r"\def\a{1}\providecommand{\a}{2}\a", "1"),
    ],
)
def test_macros(text, expanded):
    assert Macros().expand(text) == expanded


@pytest.mark.parametrize("text", [r"\def\a{\a}\a", r"\def\a#1{\a{#1#1}}\a x"])
def test_endless_macros_are_refused(text):
    with pytest.raises(ExamgenError, match="without end"):
        Macros().expand(text)


def test_an_exam_file_names_the_problem_whose_text_cannot_be_printed(school):
    problems = '[[problem]]\ntype = "fixed"\ntext = "Why?"\nsolution = \'{}\'\n'
    school.start(problems.format("Because."))
    school.exam(problems.format(r"See \cite{book}."))
    for command in ("preview exam.toml", "generate exam.toml --count 1 --no-pdf -o out"):
        assert r"exam.toml, problem 1: solution: \cite is not" in school.refusal(command)


def test_text_that_an_earlier_version_issued_is_not_refused():
    issued = {"instructions": "", "problem": [{"type": "fixed", "text": r"Open C:\data"}]}
    require_printable_exam(issued, "exam.toml", issued)
    with pytest.raises(ExamgenError, match="write two"):
        require_printable_exam(issued, "exam.toml")
