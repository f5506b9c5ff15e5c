"""The page fills this panel with the answer to the query in `export/code.py`."""

from ...view import scene
from ..panel import Panel

PANEL = Panel(lambda analysis: scene())
