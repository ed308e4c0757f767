from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from examgen.pages import answer_sheet_layout as layout

sizes = st.integers(1, 14)
requests = st.one_of(
    st.builds(layout.number_boxes, st.just(""), st.integers(1, 60)),
    st.builds(lambda rows, columns: layout.number_boxes("", rows * columns, columns), sizes, sizes),
    st.builds(layout.bubble_boxes, st.just(""), st.just("one choice"), sizes, st.sampled_from([1, 2, 4, 8])),
    st.builds(layout.free_space, st.just(""), st.integers(1, 3)),
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.lists(requests, min_size=1, max_size=8), min_size=1, max_size=4))
def test_every_box_is_placed_once_on_the_page_and_clear_of_all_else(problems):
    sheets = layout.lay_out(problems)
    counts = [len(panel.boxes) for sheet in sheets for panel in sheet]
    assert counts == [request.count for problem in problems for request in problem]
    for sheet in sheets:
        boxes = [box for panel in sheet for box in panel.boxes]
        assert all(box.left > 10 and box.right < 200 and box.bottom < 270 for box in boxes)
        areas = [box.grown(1.9) for box in (*boxes, *layout.CORNER_MARKS, layout.QR_CODE)]
        assert not any(one.overlaps(other) for one, other in combinations(areas, 2))


def test_a_problem_that_fits_on_a_sheet_is_not_split():
    problem = [layout.number_boxes("a", 16, 4), layout.number_boxes("b", 12, 4)]
    assert [len(sheet) for sheet in layout.lay_out([problem, problem])] == [2, 2]
