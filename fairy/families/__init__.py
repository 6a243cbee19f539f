"""One file for each family of rules.

Its `data` turns a variant's keys into fields of the game's table. Its other functions are for
kernels, and take that table and a position.
"""
