"""The game interface, assembled for one chain of mutators."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from eeex.kernels import board, endings, features, moves, planes, play, tactics, threats, trial
from eeex.mutators import builtin
from eeex.mutators.chain import compiled_settings, is_orthodox
from eeex.mutators.mutator import Mutator
from eeex.record import fields
from search.comparison import hooks
from search.game.compiled import Rules

# Each generator lists safe moves, lists noisy moves and counts safe moves.
_BY_PINS = moves.orthodox_safe, moves.orthodox_noisy, moves.orthodox_count_safe
_WITH_A_GOAL = trial.safe_with_a_goal, trial.noisy_with_a_goal, trial.count_with_a_goal
_BY_TRIAL = trial.safe_moves, trial.noisy_moves, trial.count_safe


@cache
def rules_under(mutators: Sequence[Mutator], files: Sequence[Path]) -> Rules:
    """The rules under a chain of mutators, of which some come from the user's `files`."""
    orthodox, has_goal = is_orthodox(mutators), any(mutator.wins for mutator in mutators)
    safe, noisy, count = _BY_TRIAL if not orthodox else _WITH_A_GOAL if has_goal else _BY_PINS
    return Rules(
        name="+".join(["eeex", *(mutator.name for mutator in mutators)]),
        fields=fields(),
        plane_names=planes.PLANES,
        planes=planes.planes,
        all_moves=moves.all_moves,
        play=play.play,
        derive=play.derive,
        safe_moves=safe,
        noisy_moves=noisy,
        count_all=moves.count_all,
        count_safe=count,
        key=endings.key,
        stuck=endings.stuck,
        dead=endings.dead,
        draws_apply=endings.draws_apply,
        in_check=threats.in_check,
        gain=tactics.gain,
        exchange=tactics.exchange,
        pass_turn=threats.pass_turn,
        permits=tactics.permits,
        terms=features.terms,
        phase=features.phase,
        mirrored=planes.mirrored,
        structure=planes.structure,
        checking_squares=tactics.checking_squares,
        hooks={
            hooks.seen: board.seen,
            hooks.possible_moves: moves.orthodox_possible if orthodox else trial.possible_moves,
            moves.count_possible: moves.orthodox_count_possible
            if orthodox
            else trial.count_possible,
            **compiled_settings(mutators),
        },
        sources=[Path(__file__), Path(builtin.__file__), *files],
    )
