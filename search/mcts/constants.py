"""The constants of MCTS. Each is a setting of the bot, and a new value compiles nothing."""

from search.bots.plugin import Constant

MAX_EXPLORATION = 100

CONSTANTS = {
    "c": Constant(0.4, 0, MAX_EXPLORATION, "how much PUCT explores, for values from -1 to 1"),
    "fpu": Constant(0.0, -1, 1, "how much less than its position an untried move is worth"),
    "policy_temperature": Constant(1.8, 0.1, 100, "what the policy's logits are divided by"),
    "table_bonus": Constant(0.7, 0, 5, "the logit added for the move that a leaf's search found"),
    "history_bonus": Constant(0.5, 0, 5, "and for a quiet move with the best history"),
    "minimax": Constant(0.8, 0, 1, "the part of a value that is a soft minimax, and not a mean"),
    "softness": Constant(0.025, 0.001, 2, "how much worse a move is that counts half in that"),
    "choice": Constant(60.0, 0, 1000, "what a move's value counts at the root, beside ln(visits)"),
    "leaf_depth": Constant(4, 0, 20, "the plies of alpha-beta at a leaf. 0 is quiescence alone"),
    "leaf_above": Constant(10, 1, 20_000, "the score above the expected at which that search ends"),
    "leaf_below": Constant(25, 1, 20_000, "and below it"),
}
# Values that quiescence gives are rougher, so they are averaged more. These come from SPSA.
WITHOUT_LEAF_SEARCH = {
    "c": 1.06,
    "fpu": 0.03,
    "policy_temperature": 1.75,
    "minimax": 0.3,
    "softness": 0.06,
    "choice": 85.0,
    "table_bonus": 0.3,
    "leaf_above": 15,
    "leaf_below": 20_000,
}
