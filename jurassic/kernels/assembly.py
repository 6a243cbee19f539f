"""The game interface, assembled."""

from pathlib import Path

from jurassic.kernels import features, moves, planes, play, tactics
from jurassic.record import FIELDS
from search.kernel import rules
from search.kernel.dispatch import register

RECORD = register(
    "jurassic",
    FIELDS,
    [Path(__file__)],
    {
        rules.derive: play.derive,
        rules.play: play.play,
        rules.key: play.key,
        rules.pass_turn: play.pass_turn,
        rules.all_moves: moves.moves,
        rules.safe_moves: moves.moves,
        rules.noisy_moves: moves.noisy_moves,
        rules.count_all: moves.count,
        rules.count_safe: moves.count,
        rules.stuck: play.NO_MOVE_LEFT,
        rules.dead: False,
        rules.draws_apply: True,
        rules.in_check: tactics.in_check,
        rules.gain: tactics.gain,
        rules.exchange: 0,
        rules.permits: tactics.permits,
        rules.terms: features.terms,
        rules.phase: features.phase,
        rules.planes: planes.planes,
        rules.mirrored: planes.mirrored,
        rules.structure: planes.structure,
        rules.checking_squares: tactics.checking_squares,
    },
)
