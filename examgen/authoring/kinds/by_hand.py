"""Written answers, which a person marks."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from examgen.answers import Reading
from examgen.authoring.kinds.kind import Boxes, Conventions, Kind

if TYPE_CHECKING:
    from examgen.authoring.keys import Key


class ByHand(Kind):
    boxes = Boxes.SPACE
    by_hand = True

    def read(self, typed: str, key: Key, conventions: Conventions) -> Reading:
        return Reading("read" if typed.strip() else "blank")

    def typed(self, key: Key, value: Any) -> str:
        return ""


BY_HAND = ByHand("manual")
