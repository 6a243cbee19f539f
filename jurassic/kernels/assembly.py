"""The game interface, assembled. Only the number of kinds, and having goals, are compiled in."""

from dataclasses import replace
from functools import cache

from jurassic.kernels import features, goals, moves, planes, play, tactics
from jurassic.record import fields
from search.game.compiled import Rules


@cache
def rules_for(kinds: int, has_goals: bool) -> Rules:
    if has_goals:
        own = "play", "derive", "repetitions", "plies_left", "ruling", "stuck", "permits"
        changes = {name: getattr(goals, name) for name in own}
        return replace(rules_for(kinds, False), name=f"jurassic-{kinds}-goals", **changes)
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
