"""Whole endings on small boards, against a literal solver over the reference's moves."""

import json
import re
import zlib
from collections import Counter
from dataclasses import replace
from itertools import count, permutations

import numpy as np
import pytest

from bench import make_game, solve
from bench.endings import endings_of
from search.game.board import Size
from search.solver import census, values
from search.solver.tablebase import Tablebase
from tests.reference.jurassic import PUBLISHED, Jurassic, Kind, Position
from tests.reference.mailbox import SQUARES

slow = pytest.mark.thorough
# A Pterodactyl that only goes forward, and one that only goes forward and to its right.
FORWARD, RIGHT = "P=fF2", "P=frF2"
DIRECTIONS = {FORWARD: ((1, 1), (-1, 1)), RIGHT: ((1, 1),)}


class SmallJurassic(Jurassic):
    def __init__(self, squares, change):
        super().__init__()
        self.names, self.directions = {SQUARES[s] for s in squares}, DIRECTIONS.get(change)

    def kind(self, piece):
        if piece[0] not in "Pp" or not self.directions:
            return PUBLISHED[piece[0].upper()]
        sign = 1 if piece[0] == "P" else -1
        return Kind(tuple((sign * files, sign * ranks) for files, ranks in self.directions), 2)

    def on_board(self, moves):
        return (move for move in moves if self.names.issuperset(re.findall("..", move.text)))

    def steps(self, position, origin):
        return self.on_board(super().steps(position, origin))

    def chains(self, position, origin):
        return self.on_board(super().chains(position, origin))


def game_on(files, ranks, change=""):
    """A spec's board is at least 4×4, where the literal solver takes long."""
    usual = make_game(f"jurassic:pile=VVVV,{change}")
    return type(usual)(variant=replace(usual.variant, size=Size(files, ranks)))


def solve_literally(rules, starts):
    """For every position that follows and is no draw: whether it is won, and in how many plies."""
    children, known, waiting = {}, {}, list(starts)
    while waiting:
        if (position := waiting.pop()) not in children:
            result = rules.result(position)
            moves = [] if result else rules.moves(position)
            children[position] = [
                rules.play(position, m)._replace(clock=0, number=1) for m in moves
            ]
            waiting += children[position]
            if result and "/" not in result:
                known[position] = result == ("1-0", "0-1")[position.side], 0
    for plies in count(1):
        found = {}
        for position, after in children.items():
            if after and position not in known:
                verdicts = [known[child][0] if child in known else None for child in after]
                if False in verdicts or all(verdicts):
                    found[position] = False in verdicts, plies
        if not found:
            return known
        known |= found


@pytest.mark.parametrize(
    ("files", "ranks", "change", "letters", "breaker"),
    [
        (3, 3, "", "U*VvT*S", "-"),
        (2, 3, "", "T*VPvW*VV", "b"),
        (3, 3, FORWARD, "V*PvV*P", "-"),
        (3, 3, RIGHT, "V*PvP*W", "-"),
        pytest.param(3, 3, "", "T*VUvV*SS", "-", marks=slow),
        pytest.param(4, 4, "", "V*UvW*P", "-", marks=slow),
    ],
)
def test_every_value_and_count_is_the_literal_solvers(files, ranks, change, letters, breaker):
    endings = endings_of(game_on(files, ranks, change))
    material = endings.read(letters)._replace(lasting="wb-".index(breaker))
    tokens = [endings.letter(p).lower() if p > 63 else endings.letter(p) for p in material.pieces]
    squares, starts = endings.game.size.squares, {}
    for chosen in permutations(squares, len(tokens)):
        board = dict(zip(chosen, tokens, strict=True))
        for side in (0, 1):
            placement = sum(square << 6 * slot for slot, square in enumerate((*chosen, side)))
            mailbox = tuple(board.get(square, ".") for square in range(64))
            starts[placement] = Position(mailbox, "", side, breaker, 0, 1)
    known = solve_literally(SmallJurassic(squares, change), starts.values())

    def value(position):
        won, plies = known.get(position, (None, 0))
        return {True: values.WON, False: values.LOST, None: values.DRAWN}[won] + values.PLY * plies

    table = Tablebase(endings).table(material)
    found = table.at(np.array(list(starts))).tolist()
    assert found == list(map(value, starts.values())) and len(set(found)) > 2

    for side in (0, 1):
        mine = {position for position in starts.values() if position.side == side}
        counts = census.count(table, side)
        verdicts = Counter(win=counts.wins, draw=counts.draws, loss=counts.losses)
        assert verdicts == Counter(values.verdict(value(position)) for position in mine)


def test_the_longest_position_is_as_long_as_the_counts_say():
    game = "jurassic:files=4,ranks=4,pile=VVVV"
    for letters in ("U*VvT*S", "T*SvU*V"):  # one of them is stored with the colours swapped
        found = solve(game, letters)
        answer = solve(game, letters, found.longest_position).answer
        longest = max(found.white_to_move.longest, found.black_to_move.longest)
        assert abs(answer.win_in) == len(answer.pv) == longest > 3


def test_a_larger_board_has_positions_that_a_smaller_lacks():
    small, large = (f"jurassic:files=4,ranks={ranks},pile=VVVV" for ranks in (4, 5))
    changes = solve(small, "V*VvV*V", against=large).changes
    lacking = sum(change.positions for change in changes if change.value == "none")
    assert lacking == 2 * (20 * 19 * 18 * 17 - 16 * 15 * 14 * 13)


def test_a_file_can_be_read_as_the_manual_says(no_tables):
    endings = endings_of(game_on(4, 3))
    table = Tablebase(endings).table(endings.read("V*VvV*V"))
    (path,) = no_tables.iterdir()
    line, _, stream = path.read_bytes().partition(b"\n")
    header, stored = json.loads(line), np.frombuffer(zlib.decompress(stream), np.uint8)
    squares, anchors = header["squares"], header["anchors"]
    stored = stored.reshape(2, len(anchors), *[len(squares)] * 3)
    for chosen in permutations(squares, 4):
        symmetry = next(each for each in header["symmetries"] if each[chosen[-1]] in anchors)
        *others, last = (symmetry[square] for square in chosen)
        value = stored[1, anchors.index(last), *map(squares.index, reversed(others))]
        assert value == table.value(sum(s << 6 * slot for slot, s in enumerate((*chosen, 1))))
