"""The report and the tables to copy. All of it is drawn by the page, from `export/`'s answers."""

from ...view import scene
from ..panel import Panel

PANEL = Panel(lambda analysis: scene())
