"""The home page: a picture for each lesson."""

from .fields import State
from .lessons import catalogue
from .marks import Figure
from .page import Page
from .view import View, scene


class HomeView(View):
    pictures: dict[str, Figure]


def view(state: State, place: str) -> HomeView:
    pictures = {name: catalogue.find(name).picture() for name in catalogue.NAMES}
    return {"scene": scene(), "pictures": pictures}


PAGE = Page([], view)
