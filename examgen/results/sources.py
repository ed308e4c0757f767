"""The files that answers came from: what to call each, and which one a teacher means."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath

from examgen.errors import ExamgenError, listing
from examgen.record import entries
from examgen.record.connection import Record
from examgen.record.entries import SCAN, Entry, file_name, in_force
from examgen.record.page_images import pages_in

REPLACED = "replaced"
"""The reason with which a sheet's rows are taken back in favour of another's."""


def files_of(entry: Entry) -> list[str]:
    """Name the sheet or the scanned file that an entry came from. A scan of format 1 may have come from several."""
    if entry.kind in ("row", "stray"):
        return [entry.source]
    if entry.source != SCAN or not entry.value:
        return []
    if "file" in entry.value:
        return [entry.value["file"]]
    return list(dict.fromkeys(page.file for page in pages_in([entry])))


def short_names(files: Iterable[str]) -> dict[str, str]:
    """Call each file by its name, with as many of its folders as it takes to tell it from the others."""
    namesakes = defaultdict(list)
    for file in set(files):
        namesakes[file_name(file)].append(file)
    return {file: _short_name(file, own) for own in namesakes.values() for file in own}


def _short_name(file: str, namesakes: list[str]) -> str:
    parts = PureWindowsPath(file).parts
    endings = ("/".join(parts[start:]) for start in range(len(parts) - 1, 0, -1))
    others = [other for other in namesakes if other != file]
    return next((ending for ending in endings if not any(_ends_in(other, ending) for other in others)), file)


def _ends_in(file: str, ending: str) -> bool:
    parts = PureWindowsPath(ending).parts
    return PureWindowsPath(file).parts[-len(parts) :] == parts


def find_sheet(record: Record, file: Path | str) -> str:
    return _find(record, file, (entry.source for entry in entries.headings(record, ("row", "stray"))))


def given_by(record: Record, file: Path | str) -> list[Entry]:
    """List the entries in force that a graded sheet or a scanned file gave."""
    stored = in_force(entries.of_kinds(record, ("row", "stray", "scan")))
    found = _find(record, file, (name for entry in stored for name in files_of(entry)))
    given = [entry for entry in stored if found in files_of(entry)]
    if mixed := next((entry for entry in given if len(files_of(entry)) > 1), None):
        raise ExamgenError(
            f"examgen 0.1 stored the pages of {listing(files_of(mixed))} as one, so they cannot be parted. "
            f"Take them back with `examgen undo {record.folder} {mixed.action}`, and scan the right ones again."
        )
    return given


def replaced_by(record: Record, source: str) -> list[str]:
    """Name the sheets that were taken back in favour of this one, and have not been graded since."""
    rows = entries.of_kinds(record, ["row"])
    actions = {row.action for row in rows if row.source == source and not row.undoes}
    replaced = {row.source for row in rows if row.action in actions and row.reason == REPLACED}
    names = short_names(row.source for row in rows)
    return sorted(names[file] for file in replaced - {row.source for row in in_force(rows)})


def _find(record: Record, file: Path | str, known: Iterable[str]) -> str:
    """Find a file by its path, or by an end of it that fits no other. It need no longer exist."""
    names, named = short_names(known), record.source_name(Path(file))
    found = [named] if named in names else [source for source in names if _ends_in(source, str(file))]
    if len(found) > 1:
        choices = sorted(names[source] for source in found)
        raise ExamgenError(f"Several files are called {file}. Say which: {listing(choices)}.")
    if not found:
        # No like name is suggested: the file may have been taken back already, and its neighbour must stay.
        others = f" Those that do: {listing(sorted(names.values()))}." if names else ""
        raise ExamgenError(f"No answers from {file} count in {record.folder}.{others}")
    return found[0]
