"""`jurassic` as Python sees it."""

import random
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from jurassic import moves, positions
from jurassic.draft import EQUAL_ARMY, breaks_armour, other_army, read_army, run_draft
from jurassic.geometry import moves_by_square
from jurassic.kernels.assembly import RULES
from jurassic.kernels.features import TERMS
from jurassic.kernels.planes import PLANES
from jurassic.record import LETTERS, NAMES, NOBODY, REASONS
from search.evaluation import Evaluation, weights_from_moves
from search.game.base import Game, Packed, Piece
from search.game.state import State
from search.inputs.errors import InputError
from search.inputs.settings import boolean, read_settings

RANDOM_TRAINING_PLIES = 18  # the placing, the naming of the generals and two moves each
BOT_SETTINGS: Mapping[str, float] = {"futility_depth": 0, "late_move_depth": 0, "c": 0.1}


def make(name: str, options: Mapping[str, str], mutators: tuple[str, ...]) -> Game:
    if mutators:
        raise InputError(
            "jurassic takes no mutator: they speak of kings, pawns and check, which it lacks. "
            "They apply to chess, eeex and eeex-fixed."
        )
    return Jurassic(**read_settings(name, options, {"armies": read_army, "leap": boolean}))


class Jurassic(Game):
    family = "jurassic"
    rules = RULES
    reasons = REASONS
    opening_plies = 4

    def __init__(self, armies: str | None = None, leap: bool = False) -> None:
        self._army, self._leap = armies, leap
        options = [f"armies={'equal' if armies == EQUAL_ARMY else armies}"] * bool(armies)
        options += ["leap=true"] * leap
        self.spec = f"{self.family}:{','.join(options)}".rstrip(":")

    @cached_property
    def evaluation(self) -> Evaluation:
        weights = weights_from_moves(TERMS, moves_by_square(self._leap))
        return Evaluation(
            TERMS,
            weights,
            Path(__file__).parent / "weights" / "jurassic.json",
            planes=PLANES,
            network_file=Path(__file__).parent / "networks" / "jurassic.nnue",
            bot_settings=BOT_SETTINGS,
        )

    def training_start(self, seed: int) -> State:
        """A lopsided deal teaches little, so half are equal. Up to all of the set-up is random."""
        rng = random.Random(seed)
        game = Jurassic(EQUAL_ARMY, self._leap) if not self._army and rng.random() < 0.5 else self
        start, moves = game.opening(seed, rng.randint(2, RANDOM_TRAINING_PLIES))
        return self.parse(start.position).play_all(moves)

    def start_position(self, seed: int) -> str:
        white = self._army or run_draft(seed=seed).white
        armies = white, other_army(white)
        breaker = next((side for side in (0, 1) if breaks_armour(armies[side])), NOBODY)
        return positions.write(positions.Setup({}, (armies[0] + "G", armies[1] + "G"), 0, breaker))

    def read_position(self, text: str, trusted: bool = False) -> Packed:
        setup = positions.read(text)
        if not trusted:
            positions.validate(setup)
        return positions.pack(setup, self.dtype, self._leap)

    def write_position(self, packed: Packed) -> str:
        return positions.write(positions.unpack(packed))

    def read_move(self, packed: Packed, text: str) -> int:
        return moves.read(packed, text)

    def write_move(self, packed: Packed, move: int) -> str:
        return moves.write(packed, move)

    def pieces(self, packed: Packed) -> dict[int, Piece]:
        found = {}
        for square, token in positions.unpack(packed).board.items():
            name = NAMES[LETTERS.index(token[0].upper())] + " general" * (len(token) > 1)
            found[square] = Piece(int(token.islower()), token.upper(), name)
        return found

    def drawings(self) -> Mapping[str, Callable[[Packed], str]]:
        return {"board": lambda packed: positions.draw(positions.unpack(packed))}

    def __reduce__(self) -> tuple[Any, ...]:
        return Jurassic, (self._army, self._leap)
