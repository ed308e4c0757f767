from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from examgen.pages import answer_sheet_layout as layout
from examgen.pages.page_layout import Frame
from examgen.typeset.model import PAPER_SIZES

sizes = st.integers(1, 14)
requests = st.one_of(
    st.builds(layout.number_boxes, st.just(""), st.integers(1, 60)),
    st.builds(lambda rows, columns: layout.number_boxes("", rows * columns, columns), sizes, sizes),
    st.builds(layout.bubble_boxes, st.just(""), st.integers(1, 20), st.sampled_from([1, 2, 4, 6, 8])),
    st.builds(layout.free_space, st.just(""), st.integers(15, 50), st.integers(1, 3)),
)
page_sizes = st.sampled_from([PAPER_SIZES["a4"], PAPER_SIZES["letter"]])


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.lists(requests, min_size=1, max_size=8), min_size=1, max_size=4), page_sizes, st.booleans()
)
def test_every_box_is_placed_once_on_the_page_and_clear_of_all_else(problems, size, sealed):
    sheets = layout.lay_out(problems, layout.grids(*size, sealed))
    counts = [len(panel.boxes) for sheet in sheets for panel in sheet]
    assert counts == [request.count for problem in problems for request in problem]
    for number, sheet in enumerate(sheets, 1):
        frame = Frame.of(*size, number)
        boxes = [box for panel in sheet for box in panel.boxes]
        margins = min(box.left for box in boxes), size[0] - max(box.right for box in boxes)
        assert min(margins) > 10
        assert not sealed or margins[1 - number % 2] > 27
        areas = [box.grown(1.4) for box in (*boxes, *frame.marks, frame.code)]
        assert not any(one.overlaps(other) for one, other in combinations(areas, 2))


def test_a_problem_that_fits_on_a_sheet_is_not_split():
    problem = [layout.number_boxes("a", 16, 4), layout.number_boxes("b", 12, 4)]
    assert [len(sheet) for sheet in layout.lay_out([problem, problem], layout.grids(210, 297, False))] == [
        2,
        2,
    ]


@settings(derandomize=True, deadline=None)
@given(
    st.sampled_from([layout.number_boxes("", 1), layout.bubble_boxes("", 4, 8)]), page_sizes, st.booleans()
)
def test_sixty_short_questions_fill_the_width_of_two_sheets(asked, size, sealed):
    first, _ = layout.lay_out([[asked]] * 60, layout.grids(*size, sealed))
    assert max(panel.area.right for panel in first) > size[0] - 13
