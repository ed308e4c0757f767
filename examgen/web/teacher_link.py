"""The teacher's link. Folders that are served together share it, so it lasts whichever of them are served next."""

import hashlib
import re
import secrets
from collections.abc import Collection, Sequence
from typing import NamedTuple

from examgen.files import write_whole
from examgen.record.connection import Record
from examgen.record.links import TOKEN_BYTES
from examgen.record.markers import KEY_PATH

TEACHER_FILE = "teacher-link.txt"
TOKEN = re.compile(rf"[0-9a-f]{{{2 * TOKEN_BYTES}}}")
SIGNED_OUT = "signed out"
"""The fact that lists ended sessions."""
_VALID, _WITHDRAWN = "teacher links", "withdrawn teacher links"
"""Facts that hold only digests, so that a copy of the record opens no page."""


class TeacherKey(NamedTuple):
    secret: str
    others: Collection[str] = ()
    """The digests of the secrets that these folders had when they were served apart."""

    def accepts(self, given: str) -> bool:
        return _digest(given) in (_digest(self.secret), *self.others)

    def link(self, url: str) -> str:
        return f"{url}{KEY_PATH}{self.secret}"


def share_key(records: Sequence[Record], url: str) -> TeacherKey:
    """Write one link into every folder. A folder whose file has been deleted withdraws every link that it knew."""
    filed = {record: _filed(record) for record in records}
    deleted = [record for record in records if not filed[record]]
    withdrawn = _listed(records, _WITHDRAWN) | _listed(deleted, _VALID)
    standing = [secret for secret in filed.values() if secret and _digest(secret) not in withdrawn]
    secret = standing[0] if standing else secrets.token_hex(TOKEN_BYTES)
    valid = (_listed(records, _VALID) | set(map(_digest, [secret, *standing]))) - withdrawn
    facts = {_VALID: valid, _WITHDRAWN: withdrawn, SIGNED_OUT: _listed(records, SIGNED_OUT)}
    key = TeacherKey(secret, valid)
    for record in records:
        # The file comes first, or an interruption would look like its deletion.
        write_whole(record.folder / TEACHER_FILE, f"{key.link(url)}\n".encode())
        (record.folder / TEACHER_FILE).chmod(0o600)
        with record.transaction():
            for name, values in facts.items():
                record.set_fact(name, sorted(values))
    return key


def _filed(record: Record) -> str:
    path = record.folder / TEACHER_FILE
    found: list[str] = TOKEN.findall(path.read_text(encoding="utf-8")) if path.exists() else []
    return found[-1] if found else ""


def _listed(records: Sequence[Record], fact: str) -> set[str]:
    return {value for record in records for value in record.fact(fact, [])}


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
