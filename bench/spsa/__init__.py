"""Tuning a bot's numeric settings by playing games, with SPSA."""
