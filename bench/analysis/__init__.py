"""Looking into positions and games: mistakes, puzzles and openings."""
