"""How a section is numbered and headed. A number or points that the teacher typed are not printed twice."""

import re

from examgen.exam.problem import Section
from examgen.pages.page_text import PageText
from examgen.typeset.model import Block, Paragraph, Styled

_OWN_NUMBER = re.compile(
    r"第?([一二三四五六七八九十]+)(?:[、.．:：\s]|部分)|(?i:section|part)\s+([A-Z]|[IVX]+|\d+)\b|([A-Z]|[IVX]+|\d+)[.)、:](?!\d)"
)
_OWN_POINTS = re.compile(r"\d\s*(分(?![钟类])|(?:points?|marks?|pts?)\b)", re.IGNORECASE)


def section_label(section: Section, words: PageText) -> str:
    """Give what the section is called in the score grid: A, or 一."""
    if own := _OWN_NUMBER.match(section.title):
        return next(filter(None, own.groups()))
    if not section.title:
        return "–".join(dict.fromkeys(str(section.problems[end].number) for end in (0, -1)))
    labels = words.plain("section labels").split()
    return labels[section.number - 1] if section.number <= len(labels) else str(section.number)


def points_each(section: Section) -> float:
    """Give the points of every problem, if the heading states them for all; otherwise 0."""
    points = {problem.points for problem in section.problems}
    is_stated = section.title and not _OWN_POINTS.search(section.title) and len(section.problems) > 1
    return points.pop() if is_stated and len(points) == 1 else 0


def section_heading(section: Section, words: PageText) -> list[Block]:
    title = section.title
    if not title:
        return []
    if not _OWN_NUMBER.match(title):
        title = words.plain("section", section_label(section, words), title)
    if not _OWN_POINTS.search(section.title):
        each = points_each(section)
        title = words.plain(
            "section points", title, each and words.points(each), words.points(section.points)
        )
    return [Paragraph([Styled("bold", [title])], shaded=True)]
