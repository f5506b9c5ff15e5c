"""What is handed in, and what comes back.

Both are links to the student's document (docs/state-format.md). The file to hand in is a few lines
for people and then that link, so one reader serves a file, a pasted link and a course site's page.
"""

import base64
import json
import re
import zlib
from typing import NamedTuple

from fitlens.errors import FitlensError

from ..fields import State
from ..page import DAMAGED, NEWER, VERSION, Page
from ..shapes import NewerStateError, StateError
from .state import ANSWERS, FEEDBACK, NAME, ON_PLOT, STUDENT_ID, Feedback

LINK_VERSION = 1
LARGEST_UNPACKED = 10_000_000
_LINK = re.compile(r"#/workbench\?(?:\w+&(?:amp;)*)*s=([\w-]*)(?:&(?:amp;)*v=(\d{1,6}))?", re.A)
# Outlook and Gmail put a link inside one of their own, with its # / ? = and & escaped.
_ESCAPED = re.compile("%(2[36Ff]|3[DdFf])")
_CUT = "The link is cut short or damaged."


class Submission(NamedTuple):
    """A student's document, whose state has been checked for shape and is otherwise untrusted.

    `presentation` is JSON that only the page reads. `file` holds any data that are not built in.
    """

    presentation: str
    state: State
    file: bytes

    @property
    def name(self) -> str:
        """The student's name, as typed."""
        return NAME(self.state)

    @property
    def student_id(self) -> str:
        """The student's ID, as typed. Compare IDs by `variants.plain_id`."""
        return STUDENT_ID(self.state)

    @property
    def answers(self) -> dict[str, str]:
        """Each answer as typed, by its question's id."""
        return ANSWERS(self.state)

    def with_feedback(self, feedback: Feedback | None) -> "Submission":
        """The same work with its marks, or with none."""
        return self._replace(state=FEEDBACK.set(ON_PLOT.set(self.state, ""), feedback))

    @property
    def link(self) -> str:
        """The fragment of the address that opens this work."""
        state = json.dumps({"version": VERSION, **self.state}, separators=(",", ":"))
        packed = zlib.compress(f"{self.presentation}\n{state}\n".encode() + self.file)
        text = base64.urlsafe_b64encode(packed).decode().rstrip("=")
        return f"#/workbench?s={text}&v={LINK_VERSION}"


def links_in(text: str) -> list[str]:
    """Each different link to the workbench in some text, which may be HTML or an email."""
    text = _ESCAPED.sub(lambda found: chr(int(found[1], 16)), text)
    return list(dict.fromkeys(found[0].replace("amp;", "") for found in _LINK.finditer(text)))


def unpack(link: str) -> bytes:
    """What a link holds."""
    if not (found := _LINK.search(link)):
        raise FitlensError("There is no Fitlens work in it.")
    if int(found[2] or 0) > LINK_VERSION:
        raise NewerStateError(NEWER)
    inflater = zlib.decompressobj()
    try:
        content = inflater.decompress(base64.urlsafe_b64decode(found[1] + "=="), LARGEST_UNPACKED)
    except (ValueError, zlib.error):
        raise StateError(_CUT) from None
    if inflater.unconsumed_tail:
        raise FitlensError(f"It holds more than the limit of {LARGEST_UNPACKED // 10**6} MB.")
    if not inflater.eof:
        raise StateError(_CUT)
    return content


def read_submission(link: str | bytes, page: Page) -> Submission:
    """The work in a link, or in what it holds, checked against the workbench's `page`.

    Nothing in it is run.
    """
    content = unpack(link) if isinstance(link, str) else link
    try:
        presentation, state, file = content.split(b"\n", 2)
        texts = presentation.decode(), state.decode()
    except ValueError:
        raise StateError(f"{DAMAGED}: it is not in Fitlens’s format.") from None
    return Submission(texts[0], page.load(texts[1] or None), file)
