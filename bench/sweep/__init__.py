"""Sweeps: every combination of some values, in a game or a bot, measured alike."""
