"""The server's half of saving. static/saving.js is the browser's half.

A write puts a text in one box, and names the versions that its author saw there. It replaces just those. A version
that it did not see stays beside it until the student chooses. If they never do, the part goes to review with both.
A writer numbers its writes, so one that comes twice, or after its successor, changes nothing.
"""

import json
import zlib
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, Field
from werkzeug.exceptions import BadRequest, RequestEntityTooLarge

from examgen.record.entries import Entry
from examgen.results import online
from examgen.results.dossier import Dossier
from examgen.results.online import Desk
from examgen.web import fields
from examgen.web.fields import LONGEST_ANSWER

LARGEST_PART = 20 * LONGEST_ANSWER
"""Characters in all the versions of a part's boxes."""

Writer = Annotated[str, Field(min_length=1, max_length=40)]
Count = Annotated[int, Field(ge=1, lt=2**53)]


class Write(BaseModel):
    box: str
    text: str
    writer: Writer
    """One loading of a page."""
    count: Count
    saw: dict[Writer, Count]


class Version(NamedTuple):
    writer: str
    number: int
    text: str


class Box(NamedTuple):
    seen: Mapping[str, int] = {}
    """By writer, the last write that has been taken in. It tells a page which of its writes are saved."""
    versions: Sequence[Version] = ()

    @property
    def texts(self) -> list[str]:
        """The one that the box shows, then any others from which the student has still to choose."""
        return list(dict.fromkeys(version.text for version in self.versions))

    @property
    def text(self) -> str:
        return self.versions[0].text if self.versions else ""

    def after(self, write: Write) -> "Box":
        if write.count <= self.seen.get(write.writer, 0):
            return self
        saw = write.saw | {write.writer: write.count}
        kept = [version for version in self.versions if version.number > saw.get(version.writer, 0)]
        # It takes the place of the first version that it replaces. Emptiness is no version, so it rivals none.
        place = next((at for at, version in enumerate(self.versions) if version not in kept), len(kept))
        if write.text:
            kept.insert(place, Version(write.writer, write.count, write.text))
        newest = {writer: max(count, self.seen.get(writer, 0)) for writer, count in saw.items()}
        return Box({**self.seen, **newest}, kept)


PartBoxes = dict[str, Box]
"""Those of one part, by name."""


def texts_of(boxes: PartBoxes) -> dict[str, str]:
    return {name: box.text for name, box in boxes.items() if box.text}


class SavedPaper:
    """A student's boxes, as the ledger holds them."""

    def __init__(self, dossier: Dossier, desk: Desk, layout: Mapping[str, fields.Field]) -> None:
        self.dossier = dossier
        self.desk = desk
        self.layout = layout
        self.answers = online.shown_answers(dossier, desk.holder)

    @property
    def revision(self) -> str:
        """A name that changes whenever the sitting's entries do."""
        return _checksum(str([entry.id for entry in self.dossier.entries]))

    @cached_property
    def _stored(self) -> dict[str, Any]:
        saves = online.saves(self.dossier, self.desk.holder)
        return {part: stored for save in saves for part, stored in save.value.get("boxes", {}).items()}

    def boxes(self, part: str) -> PartBoxes:
        answer = self.answers.get(part, "")
        checksum, stored = self._stored.get(part, ("", {}))
        if checksum == _checksum(answer):
            return {
                name: Box(seen, [Version(writer, count, text or answer) for writer, count, text in versions])
                for name, (seen, versions) in stored.items()
            }
        # The answer came another way, such as a scan. Its checksum stands in for a writer.
        boxes = {name: Box(seen) for name, (seen, _) in stored.items()}
        for name, text in self.layout[part].split(answer).items():
            boxes[name] = Box(boxes.get(name, Box()).seen, [Version(_checksum(answer), 1, text)])
        return boxes

    def part_of(self, box: str) -> str:
        part = box.partition("/")[0]
        if part not in self.layout or box not in self.layout[part].box_names:
            raise BadRequest
        return part

    def taking(self, writes: Iterable[Write]) -> Entry | None:
        """Make the entry that takes in these writes, unless they change nothing."""
        by_part: dict[str, list[Write]] = {}
        for write in writes:
            by_part.setdefault(self.part_of(write.box), []).append(write)
        answers, stored, rivals = {}, {}, {}
        for part, own in by_part.items():
            before = self.boxes(part)
            after = dict(before)
            for write in own:
                after[write.box] = after.get(write.box, Box()).after(write)
            if after == before:
                continue
            answer = self.answers.get(part, "")
            if texts_of(after) != texts_of(before):
                answer = answers[part] = self.layout[part].joined(texts_of(after))
            if len(answer) > LONGEST_ANSWER or len(json.dumps(after, ensure_ascii=False)) > LARGEST_PART:
                raise RequestEntityTooLarge
            stored[part] = [_checksum(answer), _compact(after, answer)]
            if others := _rival_answers(self.layout[part], after):
                rivals[part] = others
                # An answer that came another way is in no save yet, and must stand beside its rivals.
                if answer != online.saved_answers(self.dossier, self.desk.holder).get(part):
                    answers[part] = answer
        more = {"boxes": stored} | ({"rivals": rivals} if rivals else {})
        return online.saving(self.dossier, self.desk, answers, more) if stored else None

    def writes_to(self, answers: Mapping[str, str], writer: str) -> list[Write]:
        """Turn a plain form, which was made from this state and sends every box, into writes to those that differ."""
        writes = []
        for part, answer in answers.items():
            field, boxes = self.layout[part], self.boxes(part)
            shown, posted = field.counting(texts_of(boxes)), field.split(answer)
            for name in shown | posted:
                if shown.get(name, "").strip() != (text := posted.get(name, "")):
                    box = boxes.get(name, Box())
                    saw = {
                        version.writer: version.number for version in box.versions if version.text == box.text
                    }
                    writes.append(Write(box=name, text=text, writer=writer, count=1, saw=saw))
        return writes

    def choosing(self, name: str, index: str, writer: str) -> Write:
        """Make the write by which a plain form keeps one of a box's texts."""
        box = self.boxes(self.part_of(name)).get(name, Box())
        if index not in map(str, range(len(box.texts))):
            raise BadRequest
        saw = {version.writer: version.number for version in box.versions}
        return Write(box=name, text=box.texts[int(index)], writer=writer, count=1, saw=saw)

    def news(
        self, since: str | None, writes: Iterable[Write], before: "SavedPaper | None" = None
    ) -> dict[str, Any]:
        """Give a page what it lacks: the parts that it wrote to or, if it was behind `before` that, every part."""
        is_behind = since != (before or self).revision
        parts = self.layout if is_behind else {self.part_of(write.box) for write in writes}
        return {
            "revision": self.revision,
            "parts": {
                part: {name: box._asdict() for name, box in self.boxes(part).items()} for part in parts
            },
        }


def _rival_answers(field: fields.Field, boxes: PartBoxes) -> list[str]:
    """Give the part's whole answer with each box's second text, then with each one's third, and so on."""
    texts = {name: box.texts for name, box in boxes.items() if box.text}
    return [
        field.joined({name: own[min(turn, len(own) - 1)] for name, own in texts.items()})
        for turn in range(1, max(map(len, texts.values()), default=0))
    ]


def _compact(boxes: PartBoxes, answer: str) -> dict[str, Any]:
    """Leave out a text that is the whole answer, so that an essay is not stored twice."""
    return {
        name: [seen, [[writer, count, None if text == answer else text] for writer, count, text in versions]]
        for name, (seen, versions) in boxes.items()
    }


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08x}"
