"""The heuristics of MCTS that a plug-in may replace. The search calls its own through these too."""

from search.bots.plugin import seam
from search.mcts import heuristics

SEAMS = (
    selection := seam(heuristics.selection),
    prior := seam(heuristics.prior),
    leaf_value := seam(heuristics.leaf_value),
    backup := seam(heuristics.backup),
)
