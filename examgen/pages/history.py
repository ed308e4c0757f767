"""The ledger's actions in words."""

from examgen.results.history import Action
from examgen.text import restore
from examgen.wording import page


def action_text(action: Action, language: str) -> str:
    """Say in plain text what was done, and whether it stands."""
    words = page("history", language)
    what = words(action.kind, source=action.source)
    return restore(words("action", what=what, takes_back=action.takes_back, stands=action.stands)).strip()
