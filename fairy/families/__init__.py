"""One file for each family of rules.

Its `data` turns a variant's keys into fields of the game's table. Its other functions are for
kernels, and take that table and a position. Those that are `linked` are compiled only for a variant
of which the family `is_used`.
"""
