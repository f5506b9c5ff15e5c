"""The fields, commands and queries that homework adds to the workbench."""

from . import on_plot, practice, setting, sheet, state

PARTS = [*state.PARTS, *sheet.PARTS, *on_plot.PARTS, *setting.PARTS, *practice.PARTS]
