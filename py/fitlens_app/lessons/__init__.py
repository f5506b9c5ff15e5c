"""The lessons. Each is a module here, with its words in `web/lessons/words/<name>.md`."""
