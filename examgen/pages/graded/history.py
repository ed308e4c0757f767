"""The ledger's actions in words."""

from examgen.record.entries import SCAN
from examgen.record.page_images import UPLOAD
from examgen.results.history import Action
from examgen.text import restore
from examgen.wording import page


def action_text(action: Action, language: str) -> str:
    """Say in plain text what was done, and whether it stands."""
    words = page("history", language)
    what = words(action.kind, source=action.source, is_file=action.source not in (SCAN, UPLOAD))
    state = {"takes_back": action.takes_back, "brings_back": action.brings_back}
    return restore(words("action", what=what, taken_back_in=action.taken_back_in, **state)).strip()
