"""Fairy-Stockfish's variants.ini, translated into the keys of a game file."""
