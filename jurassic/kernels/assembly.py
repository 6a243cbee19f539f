"""The game interface, assembled. Only the number of kinds is compiled in."""

from functools import cache

from jurassic.kernels import features, moves, planes, play, tactics
from jurassic.record import fields
from search.game.compiled import Rules


@cache
def rules_for(kinds: int) -> Rules:
    return Rules(
        name=f"jurassic-{kinds}",
        fields=fields(kinds),
        plane_names=planes.plane_names(kinds),
        planes=planes.planes,
        all_moves=moves.moves,
        play=play.play,
        derive=play.derive,
        noisy_moves=moves.noisy_moves,
        count_all=moves.count,
        count_safe=moves.count,
        key=play.key,
        stuck=play.NO_MOVE_LEFT,
        in_check=tactics.in_check,
        gain=tactics.gain,
        permits=tactics.permits,
        terms=features.terms,
        phase=features.phase,
        mirrored=planes.mirrored,
        structure=planes.structure,
        checking_squares=tactics.checking_squares,
    )
