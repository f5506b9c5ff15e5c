"""The data: where they come from, how they are read, and the edits made to them."""
