"""Positions and moves as text: FEN, UCI and SAN."""
