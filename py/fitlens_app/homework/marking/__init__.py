"""Marking a class: intake, then versions, then the gradebook, then what is shown and sent out."""
