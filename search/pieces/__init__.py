"""Pieces as data: Betza's notation, the tables that it becomes, and the options that give it."""
