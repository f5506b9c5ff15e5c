"""Which page answers at which address. Each is imported when it is first visited."""

from .page import Page


def find(route: str) -> tuple[Page, str]:
    """The page at a route, and the place within it: a lesson's step."""
    section, _, rest = route.partition("/")
    if section == "workbench":
        from .workbench import page

        return page.PAGE, ""
    if section == "home":
        from . import home

        return home.PAGE, ""
    if section == "marking":
        from .homework.marking import page as marking

        return marking.PAGE, ""
    from .lessons import catalogue

    name, _, step = rest.partition("/")
    return catalogue.find(name).page, step


def every_route() -> list[str]:
    """The home page, the workbench, marking and each step of each lesson."""
    from .lessons import catalogue

    steps = [(name, step) for name in catalogue.NAMES for step in catalogue.find(name).steps]
    return ["home", "workbench", "marking", *(f"lessons/{name}/{step}" for name, step in steps)]
