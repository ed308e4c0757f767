"""The page on which a student uploads photos or a PDF of their working."""

from collections.abc import Callable, Hashable
from threading import BoundedSemaphore

from flask import Blueprint, Response, abort, g, jsonify, redirect, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import RequestEntityTooLarge

from examgen.record.connection import Record
from examgen.record.page_images import page_image
from examgen.results import online, uploads
from examgen.results.ledger import Ledger
from examgen.web import upload_pages
from examgen.web.guards import LARGEST_UPLOAD
from examgen.web.served import Standing
from examgen.web.visits import Visit, visit
from examgen.web.words import t

MEGABYTES = LARGEST_UPLOAD // 10**6
AT_ONCE = 3
"""Uploads that are worked on together. Others are told to come again, so that threads are left for saves."""

pages = Blueprint("working", __name__, url_prefix="/<int:number>/working")
_turns = BoundedSemaphore(AT_ONCE)


class NotStored(Exception):
    def __init__(self, status: int, section: str, *arguments: Hashable) -> None:
        self.status, self.section, self.arguments = status, section, arguments


def _page(here: Visit, refusal: str = "") -> str:
    return here.render(
        "working",
        [here.standing.phase],
        pages=uploads.uploaded(here.standing.dossier),
        problems=here.shown.problems,
        limits=(uploads.MOST_PAGES, MEGABYTES),
        refusal=refusal,
    )


@pages.get("")
def show(number: int) -> ResponseReturnValue:
    here = visit(number)
    if here.standing.phase == "released" or not here.standing.clock.started:
        return redirect(url_for("student.paper", number=number), 303)
    return _page(here)


@pages.get("/<digest>")
def image(number: int, digest: str) -> ResponseReturnValue:
    here = visit(number)
    page = next(
        (one for one in uploads.uploaded(here.standing.dossier) if one.digest == digest), None
    ) or abort(404)
    return Response(here.served.ask(lambda record: page_image(record, page)), mimetype="image/jpeg")


@pages.post("")
def change(number: int) -> ResponseReturnValue:
    """Add pages, or remove one."""
    request.max_content_length = LARGEST_UPLOAD
    here = visit(number)
    try:
        _change(here)
    except NotStored as refusal:
        message = t(refusal.section, *refusal.arguments)
        is_script = request.accept_mimetypes.best == "application/json"
        return jsonify(error=message.unescape()) if is_script else _page(here, message), refusal.status
    return redirect(url_for(".show", number=number), 303)


def _change(here: Visit) -> None:
    time = g.arrived
    try:
        form = request.form
    except RequestEntityTooLarge:
        raise NotStored(413, "upload size", MEGABYTES) from None
    code = form["paper"]

    def while_open(job: Callable[[Record, Standing], None]) -> None:
        def checked(record: Record) -> None:
            with record.transaction():
                standing = here.served.standing(record, here.standing.desk.holder, time, online.GRACE)
                if standing.phase != "open" or code != standing.desk.seat.paper:
                    raise NotStored(409, "upload closed")
                job(record, standing)

        here.served.ask(checked)

    if digest := form.get("remove"):
        return while_open(lambda record, now: uploads.remove(record, now.dossier, now.desk, digest, time))
    while_open(lambda record, standing: None)  # before any work is spent on the files
    problems = [one.number for one in here.shown.problems if str(one.number) == form.get("problem")]
    images = _images()

    def add(record: Record, standing: Standing) -> None:
        uploads.add(record, standing.dossier, standing.desk, images, problems, time)
        # Raising takes the transaction back.
        if len(uploads.uploaded(Ledger(record).dossier(standing.desk.seat))) > uploads.MOST_PAGES:
            raise NotStored(422, "upload pages", uploads.MOST_PAGES)
        if uploads.count_ever(record, standing.desk) > uploads.MOST_EVER:
            raise NotStored(422, "upload spent")

    return while_open(add)


def _images() -> list[bytes]:
    files = [file for file in request.files.getlist("files") if file.filename]
    if not files:
        raise NotStored(422, "upload none")
    if not _turns.acquire(blocking=False):
        raise NotStored(503, "upload busy")
    images: list[bytes] = []
    try:
        for at, file in enumerate(files, 1):
            room = uploads.MOST_PAGES - len(images) - (len(files) - at)
            if room < 1:
                raise upload_pages.Refused("pages")
            images += upload_pages.pages_in(file.read(), room)
    except upload_pages.Refused as refusal:
        name = str(file.filename)[:100]
        arguments: dict[str, list[Hashable]] = {
            "pages": [uploads.MOST_PAGES],
            "pixels": [name, upload_pages.MOST_MEGAPIXELS],
            "unreadable": [name],
        }
        raise NotStored(422, f"upload {refusal.cause}", *arguments[refusal.cause]) from None
    finally:
        _turns.release()
    return images
