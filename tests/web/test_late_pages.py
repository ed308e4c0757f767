"""Pages that come after their problem has been marked."""

from tests.web.marking import Desk, scanned_page, sit
from tests.web.sites import ESSAY
from tests.web.test_uploads import picture, send


def essay(school):
    mark = school.grade()["s1"]["parts"][0]
    return mark["points"], mark["review"]


def test_a_mark_given_without_its_page_returns_to_review_when_the_page_is_found(school, serve):
    sit(school, ids=["s1"])
    scanned_page("s1", problems=[2])
    desk = Desk(serve()).open("/review?question=1").give(1)
    scanned_page("s1", problems=[2], digest="unrelated", number=3)
    assert essay(school) == (1, False)
    scanned_page("s1", problems=[1], digest="found", number=2)
    assert essay(school) == (1, True)
    assert "a page has come" in desk.open("/review?question=1").said
    desk.give(1)
    scanned_page("s1", problems=[1], digest="sharper", number=2)
    assert essay(school) == (1, False)


def test_scanning_papers_that_were_marked_by_hand_leaves_their_marks_settled(school, serve):
    sit(school, ids=["s1"])
    Desk(serve()).open("/review?question=1").give(1)
    scanned_page("s1", problems=[1, 2])
    assert essay(school) == (1, False)


def test_an_upload_after_the_marking_is_looked_at(school, serve):
    school.start(ESSAY, ids=["s1"])
    site = serve()
    student = site.student("s1")
    student.save({"1": "See my photo."})
    Desk(site).open("/review?question=1").give(quick="0")
    assert essay(school) == (0, False)
    send(student, picture())
    assert essay(school) == (0, True)
