"""Unequal armies that should be about as strong as each other."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice

import numpy as np

from bench.bots import make_bot
from search.definition import definition_of
from search.game.base import Game, Piece
from search.game.state import State
from search.inputs.errors import InputError
from search.study.subject import Subject

RANDOM_PLIES, MOST_PLIES = 2, 80  # before pieces are taken
GUIDE = "alphabeta:nodes=100"
CALM_PLIES = 2
MOST_TRADED = 0.7  # of the pieces that both sides have
MOST_TAKEN = 6  # pieces, from both sides together
LEAD, NEAR = 0.45, 0.12  # a price or a lead is the atanh of the expected result, from -1 to 1
TRIES = 200


def draw_armies(prices: Sequence[float], _: str, game: Game, seed: int) -> str:
    """`Armies.draw` as a task for the workers."""
    return _armies_of(game).draw(np.array(prices), seed).position


@lru_cache(maxsize=1)
def _armies_of(game: Game) -> "Armies":
    return Armies(definition_of(game).subject_for(game))


class Armies:
    """A `row` is 1, for White's own advantage, and then White's surplus of each priced kind."""

    def __init__(self, subject: Subject) -> None:
        self._subject, kinds = subject, subject.priced_kinds
        self._columns = {letter: 1 + kinds.index(kind) for letter, kind in subject.priced.items()}
        self.width, self._guide = 1 + len(kinds), make_bot(GUIDE)

    def check(self) -> None:
        if self.width < 3:
            raise InputError(f"{self._subject.game.spec} has no two kinds of piece to compare")
        self.draw(np.ones(self.width), 0)

    def row(self, state: State) -> np.ndarray:
        return np.array([1, *self._subject.surpluses(self._pieces(state).values())])

    def draw(self, prices: np.ndarray, seed: int) -> State:
        """A position from which pieces are taken, until by these prices it has a random small lead.

        It is from any stage of a game, since a pawn gains in worth as the board empties.
        """
        rng, game = random.Random(seed), self._subject.game
        for state in islice(self._level_positions(rng), TRIES):
            pieces = self._pieces(state)
            traded = dict.fromkeys(self._trade(pieces, rng), "")
            kept = {place: piece for place, piece in pieces.items() if place not in traded}
            taken = dict(self._take(kept, prices, prices @ self.row(state), rng))
            left = traded | taken
            board = {place: letter for place, letter in left.items() if place >= 0}
            held = [pieces[place] for place in left if place < 0]
            with suppress(InputError):  # such as a check on the side that is not to move
                if taken and self._is_calm(found := self._subject.thinned(state, board, held)):
                    return found
        raise InputError(f"no piece can be taken from the games of {game.spec}")

    def _level_positions(self, rng: random.Random) -> Iterator[State]:
        """Those of quick games in which neither side has won material, the latest first.

        A side that gave up material in play would often have something for it.
        """
        while True:
            plies = self._subject.setup_plies + RANDOM_PLIES
            start, moves = self._subject.game.opening(rng.getrandbits(48), plies)
            line = self._line(start.play_all(moves), rng.randrange(MOST_PLIES))
            level = self.row(line[0])
            yield from (state for state in line[::-1] if (self.row(state) == level).all())

    def _is_calm(self, state: State) -> bool:
        """Whether the armies stay as they are for a move. A piece may have lost its guard."""
        line, row = self._line(state, CALM_PLIES), self.row(state)
        return len(line) > CALM_PLIES and all((self.row(each) == row).all() for each in line[1:])

    def _line(self, start: State, plies: int) -> list[State]:
        line = [start]
        self._guide.new_game()
        while len(line) <= plies and line[-1].safe_moves:
            line.append(line[-1].play(self._guide.choose(line[-1])))
        return line

    def _pieces(self, state: State) -> dict[int, Piece]:
        """By square, and those in hand by negative numbers."""
        held = self._subject.presenter.scene(state).held
        return state.pieces | {~number: piece for number, piece in enumerate(held)}

    def _surplus(self, side: int, letter: str) -> np.ndarray:
        row = np.zeros(self.width)
        if letter in self._columns:
            row[self._columns[letter]] = 1 - 2 * side
        return row

    def _army(self, pieces: dict[int, Piece]) -> dict[int, tuple[int, str]]:
        return {at: piece[:2] for at, piece in pieces.items() if piece.letter in self._columns}

    def _trade(self, pieces: dict[int, Piece], rng: random.Random) -> Iterator[int]:
        """The places of like pieces, one of each side. Few quick games stay level to an ending."""
        army, share = self._army(pieces), rng.uniform(0, MOST_TRADED)
        places = rng.sample(sorted(army), len(army))
        for letter in self._columns:
            sides = ([at for at in places if army[at] == (side, letter)] for side in (0, 1))
            for pair in zip(*sides, strict=False):
                yield from pair if rng.random() < share else ()

    def _take(
        self, pieces: dict[int, Piece], prices: np.ndarray, lead: float, rng: random.Random
    ) -> Iterator[tuple[int, str]]:
        """Each place that is struck, and the letter that stays there. Every kind is as likely."""
        army = self._army(pieces)
        sizes, wounded = Counter(side for side, _ in army.values()), self._subject.wounded
        gap, taken = lead - rng.uniform(-LEAD, LEAD), set[tuple[int, str]]()

        def loss(side: int, letter: str) -> float:
            return prices @ (
                self._surplus(side, letter) - self._surplus(side, wounded.get(letter, ""))
            )

        for number in range(MOST_TAKEN):
            choices: Sequence[tuple[int, str]] = [
                (side, letter)
                for side, letter in sorted(set(army.values()))
                if sizes[side] > 1 and (1 - side, letter) not in taken
                if not number or abs(gap - loss(side, letter)) < abs(gap)
            ]
            if not choices or (number and abs(gap) < NEAR):
                return
            taken.add(chosen := rng.choice(choices))
            (side, letter), gap = chosen, gap - loss(*chosen)
            del army[place := rng.choice([at for at in army if army[at] == chosen])]
            if letter in wounded:
                army[place] = side, wounded[letter]
            sizes[side] -= letter not in wounded
            yield place, wounded.get(letter, "")
