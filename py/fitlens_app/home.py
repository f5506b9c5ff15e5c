"""The home page: the course, a picture for each lesson, and how far the reader has got."""

from typing import TypedDict

from .fields import Query, State
from .lessons import catalogue
from .lessons.shared.lesson import LessonProgress
from .marks import Figure
from .page import Page
from .shapes import StateError
from .view import View, scene


class CourseEntry(TypedDict):
    """A lesson's place in the course. The main path skips its `paper_steps`."""

    unit: str
    optional: bool
    paper_steps: list[str]
    takes_data: bool


class HomeView(View):
    """Each lesson's picture and place, by its name."""

    pictures: dict[str, Figure]
    course: dict[str, CourseEntry]


class SavedLessons(TypedDict):
    """The query about lessons' states, which are given by the lessons' names."""

    states: dict[str, str]


def view(state: State, place: str) -> HomeView:
    """The home page is the same for everyone."""
    pictures, course = {}, {}
    for unit in catalogue.UNITS:
        for name in unit.lessons:
            lesson = catalogue.find(name)
            pictures[name] = lesson.picture()
            course[name] = CourseEntry(
                unit=unit.title,
                optional=unit.optional,
                paper_steps=list(lesson.paper_steps),
                takes_data=lesson.takes_data,
            )
    return {"scene": scene(), "pictures": pictures, "course": course}


def progress(state: State, query: SavedLessons) -> dict[str, LessonProgress]:
    """How far each lesson has got. One whose state cannot be read is left out."""
    found = {}
    for name in query["states"].keys() & catalogue.NAMES:
        lesson = catalogue.find(name)
        try:
            found[name] = lesson.progress(lesson.page.load(query["states"][name]))
        except StateError:
            continue
    return found


PAGE = Page([Query("progress", progress)], view)
