"""Points, rubrics and checked boxes, on entries made by hand. Question 4 is an essay of 4 points."""

import pytest

from examgen.errors import ExamgenError
from examgen.results.decisions import Override, Stale, _override
from examgen.results.rubrics import (
    RubricItem,
    changing,
    following_exam_file,
    points_with,
    rubric_in,
    starting_rubric,
    usual_start,
)
from examgen.results.scanned import _checking, _doubtful_parts, doubts_of, pages_of
from tests.results.dossiers import ESSAY, dossier, exam, override, page, reading, released, row, scan
from tests.school import REGRESSION, number_questions

MARKED = override(3, "", "4", 4)
MATRIX = '[[problem]]\ntype = "fixed"\ntext = "Give it."\nanswer = "[[1, 2], [3, 4]]"\npoints = 4\n'


def loose(digest="sheet", problems=(4,), source="scan"):
    return scan({}, page(0, digest, problems), source=source)


FIRST_PAGE = scan({"1": "2"}, page(1, problems=(1, 4)))


@pytest.mark.parametrize(
    ("before", "after", "returns"),
    [
        ([row("2__")], [], False),
        ([FIRST_PAGE], [], False),
        ([FIRST_PAGE], [scan({}, page(2))], True),
        ([FIRST_PAGE], [loose()], True),
        ([FIRST_PAGE], [loose(problems=())], True),
        ([FIRST_PAGE, loose()], [loose("another")], True),
        ([FIRST_PAGE], [loose(problems=(3,))], False),
        ([FIRST_PAGE], [scan({}, page(1, "sharper", (1, 4)))], False),
        ([FIRST_PAGE, loose()], [loose()], False),
        # The marker had the paper in their hands, but no upload.
        ([row("2__")], [FIRST_PAGE], False),
        ([row("2__")], [loose(source="upload")], True),
    ],
)
def test_points_stand_but_return_to_review_for_a_page_that_was_not_seen(before, after, returns):
    mark = dossier(*before, MARKED, *after, more=ESSAY).result().mark("4")
    assert (mark.points, mark.review) == (3, returns)


@pytest.mark.parametrize(
    ("decision", "after", "returns"),
    [
        (override(1, "7"), [], False),
        (override(1, "8"), [], True),
        (override(1, "7")._replace(paper="OTHER"), [], True),
        (override(1, "7"), [loose(problems=(1,))], False),
    ],
)
def test_points_for_a_final_answer_return_to_review_only_if_it_or_the_paper_changes(decision, after, returns):
    mark = dossier(scan({"1": "7"}, page(1)), decision, *after).result().mark("1")
    assert (mark.points, mark.review) == (1, returns)


def test_a_mark_keeps_its_share_when_the_points_change():
    assert dossier(row("7__"), override(1, "7", out_of=4)).result().mark("1").points == 0.5


def items(*points):
    return [RubricItem(f"Item {at}", one) for at, one in enumerate(points)]


@pytest.mark.parametrize(
    ("points", "total"),
    [
        ((), 0),
        ((0,), 0),
        ((0.5,), 0.5),
        ((-1,), 3),
        ((-1, 0), 3),
        ((-1, 0.5), 0),
        ((-1, 3), 2),
        ((3, 3), 4),
        ((-3, -3), 0),
    ],
)
def test_items_count_up_from_nothing_or_if_all_are_deductions_down_from_full(points, total):
    assert points_with(usual_start(items(*points), 4), items(*points), 4) == total


def test_a_mark_follows_its_items_and_they_follow_the_parts_points():
    rubric = changing("rubric", "4", 8, {"1": RubricItem("Defines it", 2), "2": RubricItem("Remedy", 4)})
    given = override(6, "", "4", 8, start=0, items=["1", "2"])
    edit = changing("item", "4", 4, {"2": RubricItem("A remedy", 0.5)})
    marks = [
        dossier(row("2__"), rubric, given, *more, more=ESSAY).result().mark("4") for more in ([], [edit])
    ]
    assert [(mark.points, mark.detail) for mark in marks] == [
        (3, "Defines it (+1); Remedy (+2)"),
        (1.5, "Defines it (+1); A remedy (+0.5)"),
    ]


def filed(**points):
    listed = ", ".join(f'{{ text = "{text}", points = {one} }}' for text, one in points.items())
    return f"{ESSAY}rubric = [{listed}]\n"


@pytest.mark.parametrize(
    ("versions", "points"),
    [
        ([filed(b=2, a=1)], 2),
        ([filed(a=1, b=3)], 3),
        ([filed(a=1, reworded=3)], 3),
        ([filed(new=4, a=1, b=2)], 2),
        ([filed(a=1, b=2, new=4)], 2),
        ([filed(a=1)], 0),
        ([filed(a=1), filed(a=1, new=4)], 0),
        ([filed(a=1), filed(a=1, b=2)], 2),
        ([filed(a=1, reworded=3), filed(a=1), filed(a=1, b=2, reworded=3)], 2),
    ],
)
def test_a_script_with_the_second_item_follows_the_exam_file(versions, points):
    of_class = [changing("rubric", "4", 4, {"1": RubricItem("a", 1), "2": RubricItem("b", 2)})]
    for version in versions:
        of_class += following_exam_file(of_class, exam(more=version))
    own = dossier(*of_class, row("2__"), override(2, "", "4", 4, start=0, items=["2"]), more=versions[-1])
    assert own.result().mark("4").points == points


@pytest.mark.parametrize(
    ("on_screen", "version", "expected"),
    [
        (RubricItem("b", 3), filed(a=1, reworded=2), RubricItem("reworded", 3)),
        (RubricItem("clearer", 2), filed(a=1, b=1), RubricItem("clearer", 1)),
        (RubricItem("b", 3), filed(a=1, reworded=1), RubricItem("reworded", 1)),
        (None, filed(a=1, reworded=2), None),
    ],
)
def test_the_exam_file_changes_only_what_was_changed_in_it(on_screen, version, expected):
    of_class = [
        changing("rubric", "4", 4, {"1": RubricItem("a", 1), "2": RubricItem("b", 2)}),
        changing("item", "4", 4, {"2": on_screen}),
    ]
    of_class += following_exam_file(of_class, exam(more=version))
    assert rubric_in(of_class, "4", 4)["2"] == expected
    assert not following_exam_file(of_class, exam(more=version))


def deciding(own, points, **options):
    return _override(own, Override("s1", "1", points, "", **options)._replace(reason="Method."))


@pytest.mark.parametrize(("points", "is_taken"), [(-0.5, False), (0, True), (2, True), (2.5, False)])
def test_points_must_be_within_the_parts(points, is_taken):
    own = dossier(row("7__"))
    if is_taken:
        assert own.after(deciding(own, points)).result().score == points
    else:
        with pytest.raises(ExamgenError, match="carries 0 to 2"):
            deciding(own, points)


def test_the_same_points_are_news_only_if_they_settle_an_answer_that_was_seen():
    own = dossier(row("7__"))
    own = own.after([deciding(own, 1)[0]._replace(id=5)])
    assert deciding(own, 1) == []
    assert own.after(deciding(own, 0.5, version=own.result().version("1"))).result().score == 0.5
    moved = dossier(row("7__"), own.entries[-1]._replace(paper="OTHER"))
    assert deciding(moved, 1, source="points sheet") == deciding(moved, 1, version="older") == []
    assert not moved.after(deciding(moved, 1)).result().mark("1").review
    with pytest.raises(Stale):
        deciding(moved, 2, version="older")


def test_a_sheet_of_points_replaces_only_its_own_marks_or_those_back_in_review():
    def from_sheet(*entries):
        own = dossier(row("7__"), *entries)
        return own.after(deciding(own, 2, source="points sheet")).result().score

    assert from_sheet(override(1, "7")._replace(source="points sheet")) == from_sheet(override(1, "8")) == 2
    with pytest.raises(Stale):
        from_sheet(override(1, "7"))


def doubtful(answers, **doubts):
    """`doubts` are by part, as `q4`: the text of each box, and the boxes in doubt."""
    listed = {
        part[1:]: [2, texts, [(box, "", (0, 0, 1, 1)) for box in boxes]]
        for part, (texts, boxes) in doubts.items()
    }
    entry = scan(answers, page(1), page(2))
    return entry._replace(value=entry.value | {"doubts": listed})


def checked(own, *pairs):
    return own.after([_checking(own, _doubtful_parts(own).get(pairs[0][0].part), pairs)])


SCRIPT = doubtful(
    {"1": "?? 7", "4": "?? [[1, 7], [8, 4]]"}, q1=(["7"], [0]), q4=(["1", "7", "8", "4"], [1, 2])
)


def test_a_part_is_marked_once_its_last_box_is_checked():
    own = dossier(SCRIPT, more=MATRIX)
    number, second, third = doubts = doubts_of(own)
    assert [(d.part, d.box, d.text, d.page.number) for d in doubts] == [
        ("1", 0, "7", 2),
        ("4", 1, "7", 2),
        ("4", 2, "8", 2),
    ]
    own = checked(own, (second, "2"))
    assert (doubts_of(own), own.result().score) == ([number, third], 0)
    with pytest.raises(Stale):
        checked(own, (third, "3"), (second, "9"))
    own = checked(checked(own, (third, "3")), (number, "2"))
    assert (doubts_of(own), own.result().score) == ([], 6)
    with pytest.raises(Stale):
        checked(own, (number, "7"))


def test_a_matrix_in_one_large_box_is_typed_whole():
    own = dossier(doubtful({"4": "?? "}, q4=([""], [0])), more=MATRIX)
    assert checked(own, (doubts_of(own)[0], "[[1, 2], [3, 4]]")).result().score == 4


@pytest.mark.parametrize(
    ("later", "waiting"),
    [
        ([override(1, "7")], "44"),
        ([row("2")], "44"),
        ([row("2"), row("3", "b.csv")], "44"),
        ([reading("1", "2", "?? 7")._replace(paper="OTHER")], "144"),
    ],
)
def test_a_box_waits_until_its_part_is_settled_some_other_way(later, waiting):
    assert "".join(doubt.part for doubt in doubts_of(dossier(SCRIPT, *later, more=MATRIX))) == waiting


def test_a_marker_is_shown_the_pages_of_their_problem():
    own = dossier(FIRST_PAGE, scan({}, page(2)))
    assert [[one.number for one in pages_of(own, problem)] for problem in (None, 1)] == [[1, 2], [1]]


def test_points_can_be_withdrawn_from_a_part_of_less_than_one():
    own = dossier(row("2__7"), override(0.5, "7", "4", 0.5), more=number_questions(0.5))
    assert own.after(_override(own, Override("s1", "4", None, "My slip."))).result().score == 2


def test_items_that_are_given_add_to_the_points():
    given = {"1": RubricItem("Method", 1)}
    own = dossier(changing("rubric", "1", 2, given), row("7__"))
    assert own.after(deciding(own, 0.5, items=given)).result().score == 1.5


def test_a_script_that_came_after_its_release_has_no_boxes_to_check_yet():
    assert doubts_of(released(dossier(more=MATRIX)).after([SCRIPT])) == []


def test_the_exam_files_rubric_for_the_working_comes_before_its_types():
    own = exam(more=REGRESSION + 'working = 2\nrubric = [{ text = "Sets it up", points = 2 }]')
    problem = own.problems[-1]
    assert starting_rubric(own, problem, problem.parts[-1], None) == [RubricItem("Sets it up", 2)]
