"""`jurassic` as Python sees it."""

from __future__ import annotations

import random
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from jurassic import moves, positions
from jurassic.draft import other_army, run_draft
from jurassic.geometry import move_values, moves_by_square
from jurassic.goals import Goals
from jurassic.kernels.assembly import rules_for
from jurassic.kernels.features import terms_for
from jurassic.record import LETTERS, NOBODY, REASONS, TILE
from jurassic.variant import Variant, read_variant
from search.evaluation import Evaluation, weights_from_moves
from search.game.base import Game, Packed, Piece
from search.game.board import FULL
from search.game.state import State
from search.inputs.errors import InputError
from search.inputs.settings import split_settings
from search.pieces.options import write_spec
from search.pieces.regions import ANY

BOT_SETTINGS: Mapping[str, float] = {"futility_depth": 0, "late_move_depth": 0}
TUNED_SCALE = 0.6  # about what the tuned weights give a piece, as a part of its worth by its moves
AT_GOAL = 300  # score. A piece that is some steps away gets this over one more than those
_FOLDER = Path(__file__).parent


def make(name: str, options: Mapping[str, str], mutators: tuple[str, ...]) -> Game:
    if mutators:
        raise InputError(
            "jurassic takes no mutator: they speak of kings, pawns and check, which it lacks. "
            "They apply to chess, eeex and eeex-fixed."
        )
    variant, values = read_variant(options)
    army = variant.read_army(values["armies"]) if "armies" in values else None
    return Jurassic(army, variant=variant, title=values.get("name"))


class Jurassic(Game):
    """`armies` is White's half of the pile. Without it each game is dealt from its seed."""

    family = "jurassic"
    reasons = REASONS
    opening_plies = 4

    def __init__(
        self,
        armies: str | None = None,
        leap: bool = False,
        variant: Variant | None = None,
        title: str | None = None,
    ) -> None:
        self.variant = variant = variant or Variant.published(leap)
        self.army, self.size, self._title = armies, variant.size, title
        self.rules = rules_for(len(variant.letters), variant.goals != Goals())
        options: dict[str, object] = {"name": title} if title else {}
        if armies is not None:
            options["armies"] = "equal" if armies == variant.equal_army else armies
        options |= {"leap": True} if variant.leap else {}
        self.spec = write_spec(self.family, options | variant.options())

    @property
    def title(self) -> str:
        return self._title or self.spec

    def with_armies(self, army: str | None) -> Jurassic:
        return Jurassic(army, variant=self.variant, title=self._title)

    @cached_property
    def evaluation(self) -> Evaluation:
        variant, changes = self.variant, self.variant.options(names=False)
        terms, network = terms_for(len(variant.letters)), _FOLDER / "networks" / "jurassic.nnue"
        weights = weights_from_moves(terms, moves_by_square(variant), variant.size)
        for_goal = _goal_weights(variant)
        return Evaluation(
            terms,
            weights + for_goal,
            _FOLDER / "weights" / "jurassic.json",
            planes=self.rules.plane_names,
            variant=write_spec(self.family, changes),
            network_file=network if variant.size == FULL else None,
            related_network_file=network,
            bot_settings=BOT_SETTINGS,
            offsets=self._offsets(weights) + for_goal if changes else None,
        )

    def _offsets(self, from_rules: np.ndarray) -> np.ndarray:
        """What each changed piece has gained, and the whole worth of each added one."""
        terms, usual = terms_for(len(self.variant.letters)), len(LETTERS)
        gained = _worth(self.variant)
        gained[:usual] -= _worth(Variant.published(self.variant.leap))
        offsets = np.zeros_like(from_rules)
        terms.table(offsets, "material")[:] = np.rint(TUNED_SCALE * gained)[:, None]
        terms.table(offsets, "squares")[usual:] = terms.table(from_rules, "squares")[usual:]
        return offsets

    def training_start(self, seed: int) -> State:
        """A lopsided deal teaches little, so half are equal. Up to all of the set-up is random."""
        rng, variant = random.Random(seed), self.variant
        levelled = self.army is None and rng.random() < 0.5
        game = self.with_armies(variant.equal_army) if levelled else self
        # The placing, the naming of the generals and two moves each.
        start, moves = game.opening(seed, rng.randint(2, 2 * variant.army_size + 6))
        return self.parse(start.position).play_all(moves)

    def start_position(self, seed: int) -> str:
        return self.dealt(self.army or run_draft(seed=seed, pile=self.variant.pile).white)

    def dealt(self, white: str) -> str:
        """The start in which White has this half of the pile."""
        variant = self.variant
        halves = white, other_army(white, variant.pile)
        first, second = ("".join(sorted(half + variant.given)) for half in halves)
        knowing = [variant.knows_armour(army) for army in (first, second)]
        breaker = knowing.index(False) if sum(knowing) == 1 else NOBODY
        return positions.write(
            positions.Setup({}, (first + TILE, second + TILE), 0, breaker), variant
        )

    def read_position(self, text: str, trusted: bool = False) -> Packed:
        setup = positions.read(text, self.variant)
        if not trusted:
            positions.validate(setup, self.variant)
        return positions.pack(setup, self.dtype, self.variant)

    def write_position(self, packed: Packed) -> str:
        return positions.write(self.unpack(packed), self.variant)

    def unpack(self, packed: Packed) -> positions.Setup:
        return positions.unpack(packed, self.variant)

    def read_move(self, packed: Packed, text: str) -> int:
        return moves.read(packed, text, self.variant)

    def write_move(self, packed: Packed, move: int) -> str:
        return moves.write(packed, move, self.variant)

    def pieces(self, packed: Packed) -> dict[int, Piece]:
        found = {}
        for square, token in self.unpack(packed).board.items():
            name = self.variant[token[0].upper()].name + " general" * (len(token) > 1)
            found[square] = Piece(int(token.islower()), token.upper(), name)
        return found

    def drawings(self) -> Mapping[str, Callable[[Packed], str]]:
        return {"board": lambda packed: positions.draw(self.unpack(packed), self.variant)}

    def __reduce__(self) -> tuple[Any, ...]:
        return make, (self.family, split_settings(self.spec.partition(":")[2], True), ())


def _goal_weights(variant: Variant) -> np.ndarray:
    """A bonus for the pieces that count at the goal, which grows as they near it."""
    terms, goals, size = terms_for(len(variant.letters)), variant.goals, variant.size
    weights, board = np.zeros((terms.size, 2), np.int32), np.zeros(size.cells)
    squares = list(size.squares)
    board[np.take(size.spread(), squares)] = AT_GOAL / (1 + goals.steps(0, size)[squares])
    left, right = np.hsplit(board.reshape(FULL), 2)
    bonus, piece = np.rint(np.maximum(left, right[:, ::-1]))[..., None], goals.goal_piece[0]
    if piece == TILE:
        terms.table(weights, "square_of_general")[:] = bonus
    for kind in (kind for kind, letter in enumerate(variant.letters) if piece in (letter, ANY)):
        terms.table(weights, "squares")[kind] = bonus
    return weights


def _worth(variant: Variant) -> np.ndarray:
    """Each kind's worth by its moves, and half that of each kind that a wound would leave."""
    values = dict(zip(variant.letters, move_values(variant), strict=True))
    lives = (sum(map(values.__getitem__, variant.wounded(letter))) for letter in values)
    return (np.fromiter(lives, float) + move_values(variant)) / 2
