"""All that has come in, read: each student's work, and its version of the assignment."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from fitlens.errors import FitlensError
from fitlens.formatting import shortened

from ...fields import BASE, State
from ...progress import report_progress
from ...shapes import StateError
from ...workbench.data.edits import ADDED, CELLS, DELETED
from ...workbench.data.sources import DATA
from ...workbench.page import PAGE
from ...workbench.workspace import WORKSPACE
from ..assignment import Assignment
from ..state import base_of, class_state
from ..submissions import LARGEST_UNPACKED, Submission, read_submission, unpack
from ..variants import fingerprint
from .intake import MB, MOST_ENTRIES, TOO_MANY, Entry, from_lines

LARGEST_PILE = 400 * MB
MOST_VERSIONS_OFFERED = 8
# The part of the progress bar that is for reading. The rest is for marking.
READING_SHARE = 0.4


def digest(*parts: object) -> str:
    """A short name for some plain values, which no other values can be made to share."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:20]


@contextmanager
def holding(file: bytes) -> Iterator[None]:
    """Let states refer to another file for a while."""
    before = WORKSPACE.file
    WORKSPACE.hold(file)
    try:
        yield
    finally:
        WORKSPACE.hold(before)


@contextmanager
def contained() -> Iterator[None]:
    """Whatever fault a stranger's work causes is that work's problem, and stops no other."""
    try:
        yield
    except (FitlensError, ImportError):  # The page answers the second by loading another pack.
        raise
    except Exception as error:
        raise FitlensError(f"Fitlens cannot make sense of it ({type(error).__name__}).") from error


@dataclass(frozen=True)
class Version:
    """An assignment as some submissions, or the instructor, have it."""

    id: str
    title: str = field(compare=False)
    assignment: Assignment = field(compare=False)
    file: bytes = field(compare=False)


class Work(NamedTuple):
    """All that is taken from a submission. With no `version`, it has no questions or no fit."""

    id: str
    entry: Entry
    name: str
    student_id: str
    answers: dict[str, str]
    version: Version | None
    has_edits: bool
    seen: int  # the fingerprint of the data that the student was given


def _title(submission: Submission) -> str:
    with suppress(ValueError, AttributeError, RecursionError):
        title = json.loads(submission.presentation).get("title")
        return shortened(title, 80) if isinstance(title, str) else ""
    return ""


def _has_edits(state: State) -> bool:
    """Whether the student's table is not the one that they were given. Excluding is no edit."""
    base = base_of(state)
    return any(field(state) != field(base) for field in (DATA, CELLS, ADDED, DELETED))


class Pile:
    """The `works` in the order in which they came, and the entries that are `unreadable`."""

    def __init__(self, file: bytes) -> None:
        self.entries = list(dict.fromkeys(from_lines(file)))
        self.works: list[Work] = []
        self.unreadable: list[Entry] = []
        self.own: list[Version] = []
        self._versions: dict[str, Version | None] = {}
        self._room = LARGEST_PILE
        if sum(not entry.own for entry in self.entries) > MOST_ENTRIES:
            raise FitlensError(TOO_MANY)
        for done, entry in enumerate(self.entries):
            try:
                with contained():
                    self._read(entry)
            except FitlensError as error:
                self.unreadable += [] if entry.own else [entry._replace(problem=str(error))]
            if self._room < 0:
                raise FitlensError(
                    f"Unpacked, these submissions pass the limit of {LARGEST_PILE // MB} MB. "
                    "Mark them in parts."
                )
            if done % 20 == 0:
                report_progress(READING_SHARE * done / len(self.entries))
        self.offered = self._offered()

    def version(self, id: str) -> Version | None:
        """The offered version that is the same as the one with an id, or else the likeliest."""
        chosen = self._versions.get(id)
        same = (
            v for v in self.offered if chosen and not chosen.assignment.differences(v.assignment)
        )
        return next(same, next(iter(self.offered), None))

    def _read(self, entry: Entry) -> None:
        if entry.problem:
            raise FitlensError(entry.problem)
        try:
            content = unpack(entry.link)
        except FitlensError as error:
            self._room -= 0 if isinstance(error, StateError) else LARGEST_UNPACKED
            raise
        self._room -= len(content)
        submission = read_submission(content, PAGE)
        version = self._version_in(submission)
        given = submission.name, submission.student_id, submission.answers
        if entry.own:
            self.own += [version] if version else []
        elif not (version or any(given)):
            raise FitlensError("It is Fitlens work, but has no questions or answers in it.")
        elif not (BASE(submission.state) or any(given)):
            raise FitlensError("It is the assignment as it was set, with no student’s work in it.")
        else:
            about_data = _has_edits(submission.state), fingerprint(base_of(submission.state))
            self.works.append(Work(digest(entry), entry, *given, version, *about_data))

    def _version_in(self, submission: Submission) -> Version | None:
        state, file = submission.state, submission.file
        id = digest(class_state(base_of(state)), hashlib.sha256(file).hexdigest())
        if id not in self._versions:
            self._versions[id] = None
            with suppress(FitlensError), contained(), holding(file):
                assignment = Assignment(state)
                assignment.differences(assignment)  # Caches its data while the file is held.
                if assignment.questions:
                    self._versions[id] = Version(id, _title(submission), assignment, file)
        return self._versions[id]

    def _offered(self) -> dict[Version, int]:
        """The versions to mark against, with how many works are on each. The likeliest is first.

        That is the commonest, unless the instructor's own of the same title is on any work.
        """
        votes = Counter(work.version for work in self.works if work.version)
        counts: dict[Version, int] = {}
        for version in [*reversed(self.own), *dict(votes.most_common(MOST_VERSIONS_OFFERED))]:
            differences = version.assignment.differences
            if all(differences(other.assignment) for other in counts):
                counts[version] = sum(n for v, n in votes.items() if not differences(v.assignment))
        title = votes.most_common(1)[0][0].title if votes else ""

        def rank(version: Version) -> tuple[bool, int]:
            is_set = version in self.own and version.title == title and counts[version] > 0
            return is_set, counts[version]

        return {version: counts[version] for version in sorted(counts, key=rank, reverse=True)}


@lru_cache(maxsize=1)
def read_pile(file: bytes) -> Pile:
    """The pile in a document's file, which is read once for as long as it is the same."""
    return Pile(file)
