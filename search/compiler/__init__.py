"""What bends numba: compiling a kernel as one program for each game, and keeping it on disk.

No other folder uses a name that numba does not document.
"""
