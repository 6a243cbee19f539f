"""The kernels of chess, with those that the table decides put in. Only the number of kinds and the
mutators are compiled in."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from eeex.custom import judging, pieces, safety
from eeex.kernels import attacks, features, layout, moves, pins, play, steps, tactics
from eeex.kernels.assembly import rules_under
from eeex.mutators import words
from eeex.mutators.mutator import Mutator
from eeex.record import fields
from search.game.compiled import Rules

_REPLACED: dict[Any, Any] = {
    layout.board: pieces.board,
    layout.back_ranks: pieces.back_ranks,
    layout.centre: pieces.centre,
    layout.double_steps: pieces.double_steps,
    layout.promotions: pieces.promotions,
    layout.king_home: pieces.king_home,
    layout.fairy_pieces: pieces.fairy_pieces,
    attacks.attackers: pieces.attackers,
    steps.officer_moves: pieces.officer_moves,
    steps.castling_targets: pieces.castling_targets,
    play.castling_king_reaches: pieces.castling_king_reaches,
    play.castle: pieces.castle,
    words.attacks_from: pieces.attacks_from,
    words.setup: pieces.setup,
    pins.harmless_moves: safety.harmless_moves,
    moves.safe_moves_to: safety.safe_moves_to,
    tactics.value: judging.value,
    tactics.cheapest_kind: judging.cheapest_kind,
    features.weight: judging.weight,
}


@cache
def rules_for(kinds: int, mutators: Sequence[Mutator], files: Sequence[Path]) -> Rules:
    usual = rules_under(mutators, files)
    return replace(
        usual,
        name=f"{usual.name}-{kinds}",
        fields=[*fields(kinds), ("king_homes", "u1", (2,)), ("table", "i8")],
        plane_names=judging.plane_names(kinds),
        planes=judging.planes,
        terms=judging.terms,
        mirrored=judging.mirrored,
        checking_squares=judging.checking_squares,
        hooks={**usual.hooks, **_REPLACED},
        sources=[*usual.sources, Path(__file__)],
    )
