"""The game interface, assembled for one chain of mutators."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from eeex.kernels import board, endings, features, moves, planes, play, tactics, threats, trial
from eeex.mutators import builtin
from eeex.mutators.chain import compiled_settings, is_orthodox
from eeex.mutators.mutator import Mutator
from eeex.record import FIELDS
from search.kernel import looks, rules
from search.kernel.dispatch import register

_SHARED = {
    rules.derive: play.derive,
    rules.play: play.play,
    rules.all_moves: moves.all_moves,
    rules.count_all: moves.count_all,
    rules.key: endings.key,
    rules.stuck: endings.stuck,
    rules.dead: endings.dead,
    rules.draws_apply: endings.draws_apply,
    rules.in_check: threats.in_check,
    rules.pass_turn: threats.pass_turn,
    rules.gain: tactics.gain,
    rules.exchange: tactics.exchange,
    rules.permits: tactics.permits,
    rules.terms: features.terms,
    rules.phase: features.phase,
    rules.planes: planes.planes,
    rules.mirrored: planes.mirrored,
    rules.structure: planes.structure,
    rules.checking_squares: tactics.checking_squares,
    looks.seen: board.seen,
}
_BY_PINS = {
    rules.safe_moves: moves.orthodox_safe,
    rules.noisy_moves: moves.orthodox_noisy,
    rules.count_safe: moves.orthodox_count_safe,
    looks.possible_moves: moves.orthodox_possible,
    moves.count_possible: moves.orthodox_count_possible,
}
_BY_TRIAL = {
    rules.safe_moves: trial.safe_moves,
    rules.noisy_moves: trial.noisy_moves,
    rules.count_safe: trial.count_safe,
    looks.possible_moves: trial.possible_moves,
    moves.count_possible: trial.count_possible,
}
_WITH_A_GOAL = {
    **_BY_PINS,
    rules.safe_moves: trial.safe_with_a_goal,
    rules.noisy_moves: trial.noisy_with_a_goal,
    rules.count_safe: trial.count_with_a_goal,
}


@cache
def record_type(mutators: Sequence[Mutator], files: Sequence[Path]) -> np.dtype:
    """The record for a chain of mutators, of which some come from the user's `files`."""
    has_goal = any(mutator.wins for mutator in mutators)
    generator = _BY_TRIAL if not is_orthodox(mutators) else _WITH_A_GOAL if has_goal else _BY_PINS
    name = "+".join(["eeex", *(mutator.name for mutator in mutators)])
    functions: dict[Any, Any] = {**_SHARED, **generator, **compiled_settings(mutators)}
    return register(name, FIELDS, [Path(__file__), Path(builtin.__file__), *files], functions)
