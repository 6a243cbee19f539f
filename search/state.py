"""The name that states pickled by version 0.1.0 call."""

from search.game.state import _restore

__all__ = ["_restore"]
