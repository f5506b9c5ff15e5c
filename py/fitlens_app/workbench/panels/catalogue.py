"""The panels, by the job that each serves. A panel's module is imported only once it is opened."""

from importlib import import_module
from typing import Literal, TypedDict

from ... import shapes
from ...fields import Command, Field, NewValue, State, Toggle
from ...results import ANY_RESULT, NOTHING, Reveals
from ..analysis import Analysis
from ..panel import Panel
from ..plots import Overlay
from ..workspace import cached

Job = Literal["Data", "Model", "Check", "Predict", "Compare", "Report"]
# In place of a panel's name: the first screen alone, or with every open panel under it.
FIRST_SCREEN, ALL_OPEN = "fit", "all"


class Listing(Toggle):
    """All that is known of a closed panel, and the field that opens it.

    An open panel is part of the analysis: the report and the code have it, in sight or not. It is
    opened by being used or ticked, and not by being looked at.
    An embed leaves a panel out with the one that it is `part_of`. Every panel added since the
    first release names one of that release's, so that it does not turn up in older embeds.
    What a `lasting` panel draws stays on the plot while another panel is in sight.
    One that only holds settings or tools has no results for the report: see `has_results`.
    Every report has the main results of one that is not `optional`.
    """

    def __init__(
        self,
        name: str,
        title: str,
        job: Job,
        *,
        is_open: bool = False,
        reveals: Reveals = ANY_RESULT,
        part_of: str = "",
        lasting: bool = False,
        has_results: bool = True,
        optional: bool = True,
    ) -> None:
        super().__init__(f"open.{name}", title, is_open, cosmetic=True)
        self.name, self.job, self.reveals, self.lasting = name, job, reveals, lasting
        self.part_of, self.has_results = part_of or name, has_results
        self.optional = optional and has_results

    @property
    def panel(self) -> Panel:
        """The rest of it, from the module that has its name."""
        panel: Panel = import_module(f"{__package__}.{self.name.replace('-', '_')}").PANEL
        return panel

    def is_in_sight(self, state: State) -> bool:
        """Whether it is on the screen."""
        return SHOWN(state) == self.name or (self(state) and SHOWN(state) == ALL_OPEN)

    def update(self, state: State, action: NewValue[bool]) -> State:
        """Opened by its own field, it is shown with all the others that are open."""
        state = super().update(state, action)
        if not self(state) and self.is_in_sight(state):
            return SHOWN.set(state, FIRST_SCREEN)
        is_unseen = self(state) and not self.is_in_sight(state)
        return SHOWN.set(state, ALL_OPEN) if is_unseen else state


# This one shows the file, not the analysis, so it needs no columns to plot.
READING = Listing("reading", "How the file was read", "Data", reveals=NOTHING, has_results=False)
PANELS = [
    TABLE := Listing("data", "Data table", "Data", reveals=NOTHING, optional=False),
    Listing("describe", "Means and histograms", "Data", reveals=NOTHING, part_of="diagnostics"),
    Listing("correlation", "Correlation and R²", "Data"),
    Listing("options", "Model and plot options", "Model", reveals=NOTHING, has_results=False),
    Listing("terms", "Terms", "Model", reveals=NOTHING, part_of="options"),
    Listing("summary", "Coefficients and ANOVA", "Model", is_open=True, optional=False),
    Listing("words", "In words", "Model", part_of="summary"),
    Listing("by-eye", "Fit by eye", "Model", reveals=NOTHING, part_of="options"),
    Listing("diagnostics", "Diagnostics", "Check"),
    Listing("remedies", "Remedies", "Check", part_of="diagnostics"),
    Listing("slope-test", "Test the slope", "Check", part_of="summary"),
    Listing("resampling", "Bootstrap and shuffle", "Check"),
    Listing("predict", "Predict", "Predict", lasting=True),
    Listing("derive", "Derived quantities", "Predict", part_of="predict"),
    Listing("compare", "Compare models", "Compare"),
    Listing("kept", "Keep a model", "Compare", part_of="compare"),
    Listing("groups", "Compare groups", "Compare", part_of="compare"),
    Listing("other-r2", "Why is my R² different?", "Compare"),
    Listing("figure", "Figure", "Report", reveals=NOTHING, part_of="python", has_results=False),
    Listing(
        "report",
        "Report and tables",
        "Report",
        reveals=NOTHING,
        part_of="python",
        has_results=False,
    ),
    Listing("python", "Show the Python", "Report", has_results=False),
    Listing("r", "Show the R", "Report", part_of="python", has_results=False),
]
LISTINGS = {listing.name: listing for listing in (*PANELS, READING)}


class Reporting(TypedDict):
    """The action that puts a panel into the report or takes it out, and shows nothing new."""

    panel: str
    value: bool


def _report_on(state: State, action: Reporting) -> State:
    return LISTINGS[action["panel"]].set(state, action["value"])


# The panel that is in sight.
SHOWN = Field[str](
    "open.shown", FIRST_SCREEN, shapes.one_of([FIRST_SCREEN, ALL_OPEN, *LISTINGS]), cosmetic=True
)
REPORTED = Command("reported", _report_on)


def opened(state: State) -> list[Listing]:
    """The panels that are open."""
    return [listing for listing in PANELS if listing(state)]


def with_use_noted(state: State, id: str) -> State:
    """The state with the panel in sight opened, if an action's id is one of that panel's own."""
    listing = LISTINGS.get(SHOWN(state))
    if listing is None or not listing.has_results or listing(state):
        return state
    return listing.set(state, any(id.partition(":")[0] == one.id for one in listing.panel.parts))


@cached
def drawing(state: State) -> list[Listing]:
    """The panels that may draw on the main plot."""
    return [one for one in PANELS if one.is_in_sight(state) or (one.lasting and one(state))]


def overlays(analysis: Analysis) -> list[Overlay]:
    """What the panels draw on the main plot, which they can if it is against a number."""
    drawers = [listing.panel.overlays for listing in drawing(analysis.state)]
    can_draw = analysis.plot in ("curve", "lines")
    return [one for draw in drawers if draw and can_draw for one in draw(analysis)]
