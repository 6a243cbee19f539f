"""A FEN as other programs write it, made into one that the strict reader takes."""

import re

from eeex.mutators.mutator import Mutator
from eeex.notation import fen
from eeex.notation.setup import Setup
from eeex.notation.validation import double_step_crossed
from search.game.board import SQUARES
from search.inputs.errors import InputError

_BY_FILE = str.maketrans("HAha", "KQkq")


def mend_fen(text: str, rules: Mutator) -> tuple[str, tuple[str, ...]]:
    """The FEN and a warning for each thing dropped. Other faults are left for the reader."""
    fields = text.lstrip("\ufeff").split()
    if len(fields) < 2:
        return text, ()
    ranks, side, rights, passant, *counters = fields + ["-"] * (4 - len(fields))
    try:
        setup = fen.read_fen(f"{ranks} {side} - -", 0)
    except InputError:
        return text, ()
    rights, of_rights = _mend_rights(setup, rights)
    passant, of_passant = _mend_passant(setup, passant, rules)
    return " ".join([ranks, side, rights, passant, *counters]), (*of_rights, *of_passant)


def _mend_rights(setup: Setup, rights: str) -> tuple[str, list[str]]:
    if not re.fullmatch("[-A-HKQa-hkq]+", rights):
        return rights, []
    meant = {letter: letter.translate(_BY_FILE) for letter in rights if letter != "-"}
    held = [right for right in "KQkq" if right in meant.values() and fen.is_at_home(setup, right)]
    return "".join(held) or "-", [
        f"the castling right {letter} is dropped: its king and rook are not at home"
        for letter, right in meant.items()
        if right not in held
    ]


def _mend_passant(setup: Setup, passant: str, rules: Mutator) -> tuple[str, list[str]]:
    square = SQUARES.get(passant.lower())
    if square is None or (square not in setup.board and double_step_crossed(setup, square, rules)):
        return passant, []
    return "-", [f"the en passant square {passant} is dropped: no double step has just crossed it"]
