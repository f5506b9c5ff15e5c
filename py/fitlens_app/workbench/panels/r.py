"""The page fills this panel with the answer to the query in `export/r/script.py`."""

from ...view import scene
from ..panel import Panel

PANEL = Panel(lambda analysis: scene())
