"""Moved to solvers/influence.py."""

from ..solvers.influence import Influence as Influence
