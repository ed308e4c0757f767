"""Imports a Moodle XML file, marks and reports by Moodle's rules. It uses nothing from examgen."""

import base64
import html
import re
from dataclasses import dataclass
from xml.etree import ElementTree

GAP_START = re.compile(r"\{(\d*):(NUMERICAL|NM|MULTICHOICE|MC|MULTIRESPONSE_H|SHORTANSWER|SA):")
NUMBER = r"-?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?"


def split_unescaped(text, mark, most=0):
    return re.split(rf"(?<!\\){re.escape(mark)}", text, maxsplit=most)


def unquoted(text):
    return html.unescape(text).replace("\\}", "}").replace("\\#", "#")


def plain(markup):
    return html.unescape(re.sub("<[^>]*>", "", markup))


def filtered(markup):
    """The formulas that Moodle's MathJax filter finds, two characters at a time, and the text left to its emoticons."""
    formulas, start = [], None
    for at in range(1, len(markup)):
        pair = markup[at - 1 : at + 1]
        assert pair not in ("\\[", "$$"), "starts a displayed formula, which hides the rest from the filter"
        if pair == "\\(":
            start = at - 1
        elif pair == "\\)" and start is not None:
            formulas.append(markup[start : at + 1])
            start = None
    for formula in formulas:
        markup = markup.replace(formula, " ", 1)
    return formulas, plain(re.sub('<span class="nolink">.*?</span>', " ", markup))


@dataclass
class Option:
    credit: float
    answer: str
    feedback: str
    tolerance: float = 0


@dataclass
class Gap:
    weight: int
    kind: str
    options: list[Option]

    @classmethod
    def parse(cls, weight, kind, body):
        options = []
        for text in split_unescaped(body, "~"):
            prefix = re.match(r"=|%(-?[\d.]+)%|", text)
            credit = 1 if prefix[0] == "=" else float(prefix[1] or 0) / 100
            answer, *feedback = split_unescaped(text[prefix.end() :], "#", 1)
            option = Option(credit, unquoted(answer), unquoted("".join(feedback)))
            if kind == "SHORTANSWER":
                assert not re.search(r"(?<!\\)\*", option.answer), "a bare * matches any text"
                option.answer = option.answer.replace("\\*", "*")
            if kind == "NUMERICAL":
                option.answer, tolerance = re.fullmatch(f"({NUMBER})(?::({NUMBER}))?", answer).groups()
                option.tolerance = float(tolerance or 0)
            options.append(option)
        assert any(option.credit == 1 for option in options)
        assert kind == "NUMERICAL" or len(options) > 1
        return cls(int(weight or 1), kind, options)

    @property
    def width(self):
        return max(len(option.answer) for option in self.options)

    def right_answer(self):
        right = [plain(option.answer) for option in self.options if option.credit > 0]
        return right if self.kind == "MULTIRESPONSE_H" else right[0]

    def matched(self, typed):
        """Of a number, Moodle reads the leading numeral alone. The first match wins."""
        if self.kind != "NUMERICAL":
            return next((option for option in self.options if plain(option.answer) == typed), None)
        leading = re.match(NUMBER, typed.replace(",", ""))
        for option in self.options if leading else ():
            slack = 1e-14 * max(abs(float(option.answer)), option.tolerance)
            if abs(float(leading[0]) - float(option.answer)) <= option.tolerance + slack:
                return option
        return None

    def mark(self, typed):
        if self.kind != "MULTIRESPONSE_H":
            return option.credit if (option := self.matched(typed)) else 0
        right = sum(option.credit for option in self.options if option.credit > 0)
        credits = [self.matched(text).credit for text in typed]
        return max(0, sum(credit / right if credit > 0 else credit for credit in credits))


@dataclass
class Question:
    category: str
    kind: str
    text: str
    solution: str
    gaps: list[Gap]
    files: dict[str, bytes]

    @property
    def code(self):
        return re.search(r"\[(EG-\w+)\]", self.text)[1]

    def right_answers(self):
        return [gap.right_answer() for gap in self.gaps]

    def mark(self, answers):
        earned = sum(gap.weight * gap.mark(typed) for gap, typed in zip(self.gaps, answers, strict=True))
        return earned / sum(gap.weight for gap in self.gaps)

    def reported(self, answers):
        """Its cells `Question N` and `Response N` in the responses report."""
        if answers is None or self.kind == "essay":
            return [plain(self.text), answers or "-"]
        texts = [typed if isinstance(typed, str) else "; ".join(typed) for typed in answers]
        return [plain(self.text), "; ".join(f"part {n}: {text}" for n, text in enumerate(texts, 1))]


def read_bank(path):
    questions, category = [], None
    for element in ElementTree.parse(path).getroot().iterfind("question"):
        if element.get("type") == "category":
            category = element.findtext("category/text")
            continue
        files = {}
        for field in element.find("questiontext"), element.find("generalfeedback"):
            own = {file.get("name"): base64.b64decode(file.text) for file in field.iterfind("file")}
            assert set(re.findall(r'src="@@PLUGINFILE@@/([^"]*)"', field.findtext("text"))) == set(own)
            files |= own
        text, gaps = element.findtext("questiontext/text"), []
        while element.get("type") == "cloze" and (start := GAP_START.search(text)):
            body, rest = split_unescaped(text[start.end() :], "}", 1)
            gaps.append(Gap.parse(start[1], start[2], body))
            text = f"{text[: start.start()]}{{#{len(gaps)}}}{rest}"
        assert re.findall(r"\{#(\d+)\}", text) == [str(n + 1) for n in range(len(gaps))]
        assert sum(gap.weight for gap in gaps) < 100_000
        solution = element.findtext("generalfeedback/text")
        questions.append(Question(category, element.get("type"), text, solution, gaps, files))
    return questions


def report_rows(attempts):
    """Each attempt is an ID number, when it was completed, and pairs of a question and its answers."""
    header = ["Last name", "First name", "ID number", "Email address", "Status", "Completed", "Grade/10.00"]
    header += [f"{word} {n + 1}" for n in range(len(attempts[0][2])) for word in ("Question", "Response")]
    rows = [header]
    for id, completed, answered in attempts:
        cells = [cell for question, answers in answered for cell in question.reported(answers)]
        rows.append(["Student", "Sample", id, f"{id}@example.org", "Finished", completed, "0.00", *cells])
    return rows
