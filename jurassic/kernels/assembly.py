"""The game interface, assembled."""

from jurassic.kernels import features, moves, planes, play, tactics
from jurassic.record import FIELDS
from search.game.compiled import Rules

RULES = Rules(
    name="jurassic",
    fields=FIELDS,
    plane_names=planes.PLANES,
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
