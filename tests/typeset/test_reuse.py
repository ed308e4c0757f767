from examgen.exam.student import Student
from examgen.pages.paper import paper_document
from examgen.pages.solutions import solution_document
from examgen.typeset.reuse import Memo
from examgen.typeset.typst_writer import TypstWriter


def test_nothing_of_one_student_is_reused_for_another(issue, monkeypatch):
    problems = [{"type": name} for name in ("naive-bayes", "decision-tree", "svm")]
    exam, papers = issue(*(Student(id, f"Sample {id}") for id in "123"), problem=problems)

    def sources():
        makers = paper_document, solution_document
        return [TypstWriter(make(exam, paper)).files() for paper in papers for make in makers]

    reused = sources()
    monkeypatch.setattr(Memo, "get", lambda self, key, make, keep=None: make())
    assert reused == sources()


def test_memo_keeps_what_is_in_use_and_forgets_the_rest():
    memo = Memo(2)
    for number in range(10):
        memo.get("in use", lambda number=number: number)
        memo.get(number, lambda: "first")
    assert memo.get("in use", lambda: "again") == 0
    assert memo.get(0, lambda: "again") == "again"
