"""Taking an analysis away: as code, as tables and as a report."""
