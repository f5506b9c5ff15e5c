"""The panels, in order. A panel's module is imported only once it is opened."""

from importlib import import_module

from ...fields import State, Toggle
from ...results import ANY_RESULT, NOTHING, Reveals
from ..analysis import Analysis
from ..panel import Panel
from ..plots import Overlay


class Listing(Toggle):
    """All that is known of a closed panel, and the field that opens it."""

    def __init__(
        self, name: str, title: str, is_open: bool = False, reveals: Reveals = ANY_RESULT
    ) -> None:
        super().__init__(f"open.{name}", title, is_open, cosmetic=True)
        self.name, self.reveals = name, reveals

    @property
    def panel(self) -> Panel:
        """The rest of it, from the module that has its name."""
        panel: Panel = import_module(f"{__package__}.{self.name.replace('-', '_')}").PANEL
        return panel


PANELS = [
    TABLE := Listing("data", "Data table", reveals=NOTHING),
    Listing("options", "Model and plot options", reveals=NOTHING),
    Listing("diagnostics", "Diagnostics"),
    Listing("compare", "Compare models"),
    Listing("predict", "Predict"),
    Listing("summary", "Coefficients and ANOVA", is_open=True),
    Listing("correlation", "Correlation and R²"),
    Listing("resampling", "Bootstrap and shuffle"),
    Listing("other-r2", "Why is my R² different?"),
    Listing("python", "Show the Python"),
]


def opened(state: State) -> list[Listing]:
    """The panels that are open."""
    return [listing for listing in PANELS if listing(state)]


def overlays(analysis: Analysis) -> list[Overlay]:
    """What the open panels draw on the main plot, which they can with one predictor."""
    drawers = [listing.panel.overlays for listing in opened(analysis.state)]
    return [one for draw in drawers if draw and not analysis.is_multiple for one in draw(analysis)]
