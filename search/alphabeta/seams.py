"""The heuristics that a plug-in may replace. The search calls its own through these too."""

from search.alphabeta import pruning, ranks
from search.bots.plugin import seam

SEAMS = (
    prunes_node := seam(pruning.prunes_node),
    null_move_depth := seam(pruning.null_move_depth),
    prunes_quiet_moves := seam(pruning.prunes_quiet_moves),
    prunes_move := seam(pruning.prunes_move),
    reduction := seam(pruning.reduction),
    extension := seam(pruning.extension),
    on_cutoff := seam(pruning.on_cutoff),
    capture_rank := seam(ranks.capture_rank),
    quiet_rank := seam(ranks.quiet_rank),
)
