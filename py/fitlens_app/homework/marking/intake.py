"""From files, zips and pasted text to entries: each a link to some work, or why there is none."""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fitlens.errors import FitlensError

from ...shapes import StateError
from ..submissions import links_in

MB = 10**6
MOST_ENTRIES, MOST_IN_ZIP, LONGEST_PATH = 2000, 10_000, 500
# A file may be a zip within the course site's zip. A batch is all that is opened at once.
LARGEST_FILE, LARGEST_BATCH = 15 * MB, 200 * MB
LIMITS = (
    f"Up to {MOST_ENTRIES:,} submissions, of {LARGEST_FILE // MB} MB each and "
    f"{LARGEST_BATCH // MB} MB in all."
)
TOO_MANY = f"That is more than the limit of {MOST_ENTRIES:,} submissions. Mark them in parts."
NO_WORK = "There is no Fitlens work in it. Ask for the file from “Download my work”, or the link."

_LITTER = re.compile(r"(^|/)(__MACOSX/|\._|(\.DS_Store|Thumbs\.db|desktop\.ini)$)|/$")
_ZIP_ERRORS = zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError
# With other methods, zipfile cannot limit how much a zip bomb unpacks to.
_SAFE_METHODS = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED


class Entry(NamedTuple):
    """One thing that came in. `source` is its path. The instructor's `own` is the assignment."""

    source: str
    link: str = ""
    problem: str = ""
    own: bool = False


def as_lines(entries: Iterable[Entry]) -> str:
    """Entries as the document's file holds them: a line each, so that later ones can be added."""
    return "".join(json.dumps(entry) + "\n" for entry in entries)


def from_lines(file: bytes) -> list[Entry]:
    """The entries in a document's file."""
    try:
        return [Entry(*json.loads(line)) for line in file.splitlines()]
    except (ValueError, TypeError):
        raise StateError("The submissions kept with this marking are damaged.") from None


def in_pasted(text: str) -> Iterator[Entry]:
    """Each link in some text. A line with another address in it may be a link that was spoilt."""
    if not links_in(text):
        raise FitlensError("There is no link to Fitlens work in that text.")
    for number, line in enumerate(text.splitlines(), 1):
        source, links = f"Pasted line {number}", links_in(line)
        yield from (Entry(source, link) for link in links)
        if not links and "://" in line:
            yield Entry(source, problem="This address is not a link to Fitlens work.")


class Batch:
    """Files that are opened together, and share one allowance of unpacked bytes."""

    def __init__(self) -> None:
        self.room = LARGEST_BATCH

    def entries(self, path: str, content: bytes, depth: int = 0) -> list[Entry]:
        """What a file holds. Only the litter that computers leave in folders gives no entry."""
        if _LITTER.search(path):
            return []
        try:
            if path.lower().endswith(".zip"):
                return self._in_zip(path, content, depth)
            _check_size(len(content), LARGEST_FILE, "It is")
        except FitlensError as error:
            return [Entry(path, problem=str(error))]
        # A link is ASCII, which is the same in every encoding once UTF-16's zeros are gone.
        text = content.replace(b"\0", b"").decode("latin-1")
        links = links_in(text) if "workbench" in text else []
        return [Entry(path, link) for link in links] or [Entry(path, problem=NO_WORK)]

    def _in_zip(self, path: str, content: bytes, depth: int) -> list[Entry]:
        if depth > 1:
            raise FitlensError("It is a zip within a zip within a zip. Unpack it first.")
        if content.count(b"PK\x01\x02") > MOST_IN_ZIP:  # Even listing them would be slow.
            raise FitlensError(f"It holds more than the limit of {MOST_IN_ZIP:,} files.")
        try:
            archive = zipfile.ZipFile(io.BytesIO(content))
        except _ZIP_ERRORS:
            raise FitlensError("This zip is damaged or cut short. Download it again.") from None
        members = [one for one in archive.infolist() if not _LITTER.search(one.filename)]
        size = sum(one.file_size for one in members if one.file_size <= LARGEST_FILE)
        _check_size(size, LARGEST_FILE if depth else LARGEST_BATCH, "Unpacked, it is")
        if size > self.room:
            raise FitlensError(f"It takes these files past the limit of {LARGEST_BATCH // MB} MB.")
        self.room -= size
        found = []
        for member in sorted(members, key=lambda one: one.date_time):
            inner = (f"{path}/{member.filename}" if depth else member.filename)[-LONGEST_PATH:]
            try:
                found += self.entries(inner, _unpacked(archive, member), depth + 1)
            except FitlensError as error:
                found.append(Entry(inner, problem=str(error)))
            if len(found) > MOST_ENTRIES:
                raise FitlensError(TOO_MANY)
        return found or [Entry(path, problem="This zip is empty.")]


def _check_size(size: int, limit: int, subject: str) -> None:
    if size > limit:
        raise FitlensError(f"{subject} larger than the limit of {limit // MB} MB.")


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """No more is unpacked than the zip declares, so one that understates a size gains nothing."""
    _check_size(member.file_size, LARGEST_FILE, "Unpacked, it is")
    if member.compress_type not in _SAFE_METHODS:
        raise FitlensError("It is compressed in an unusual way. Unpack the zip first.")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size)
    except _ZIP_ERRORS:
        raise FitlensError("It cannot be unpacked: it is damaged, or has a password.") from None
