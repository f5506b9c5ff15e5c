"""Seeded data, and many fits at once."""
