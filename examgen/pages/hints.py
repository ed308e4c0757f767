"""The hints for one part, from a nudge to the answer."""

from pathlib import Path

from examgen.authoring.keys import Key
from examgen.authoring.narration import Narration
from examgen.pages.page_text import PageText
from examgen.pages.problem_blocks import key_markdown, narrated
from examgen.typeset.model import Block, Paragraph
from examgen.wording import page


def hints(
    narration: Narration, part: str, key: Key, words: PageText, own: Path | None = None
) -> list[list[Block]]:
    """A nudge, then the working block by block, then the answer. `own` is the teacher's folder of templates."""
    nudge = narration.hint(part) or page("hints", words.language, own)("nudge")
    working = narrated(narration, narration.working(part))
    answer = Paragraph(words.text("answer", key_markdown(narration, key, words)))
    return [narrated(narration, nudge), *([block] for block in working), [answer]]
