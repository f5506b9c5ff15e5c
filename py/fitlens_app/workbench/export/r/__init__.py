"""The analysis as a script for base R."""
