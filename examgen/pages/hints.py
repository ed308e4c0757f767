"""The hints for one part, from a nudge to the answer."""

from examgen.authoring.keys import Key
from examgen.authoring.narration import Narration
from examgen.pages.page_text import PageText
from examgen.pages.problem_blocks import key_markdown, narrated
from examgen.typeset.model import Block, Paragraph
from examgen.wording import page


def hints(narration: Narration, part: str, key: Key, words: PageText) -> list[list[Block]]:
    """List a nudge, then the working block by block, then the answer."""
    nudge = narration.hint(part) or page("hints", words.language)("nudge")
    working = narrated(narration, narration.working(part))
    answer = Paragraph(words.text("answer", key_markdown(narration, key, words)))
    return [narrated(narration, nudge), *([block] for block in working), [answer]]
