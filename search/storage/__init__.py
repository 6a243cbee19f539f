"""Stored files: writing one whole, and reading its JSON with checks."""
