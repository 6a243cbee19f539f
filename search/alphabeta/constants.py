"""The search's constants. Each is a setting of the bot, which `rexlab spsa` can tune.

No kernel imports this file: they read the values as they run, so a new value compiles nothing.
"""

from search.bots.plugin import Constant

CONSTANTS = {
    "aspiration_window": Constant(7, 4, 100, "score on either side of the last depth's"),
    "rfp_depth": Constant(8, 0, 16, "the last depth of reverse futility pruning"),
    "rfp_margin": Constant(62, 10, 300, "its margin, in score for each ply"),
    "null_reduction": Constant(4, 1, 6, "plies taken off after a null move"),
    "null_depth_divisor": Constant(3, 2, 10, "one more for each so many plies of depth"),
    "null_score_divisor": Constant(56, 50, 1000, "one more for each so much score above beta"),
    "late_move_depth": Constant(8, 0, 16, "the last depth of late move pruning"),
    "late_move_base": Constant(7, 1, 30, "the moves that it allows beyond the depth squared"),
    "futility_depth": Constant(7, 0, 16, "the last reduced depth of futility pruning"),
    "futility_base": Constant(44, 0, 600, "its margin, in score"),
    "futility_margin": Constant(59, 10, 300, "more margin, in score for each ply"),
    "history_depth": Constant(4, 0, 10, "the last depth of history pruning"),
    "history_margin": Constant(1742, 200, 8000, "the bad history that it needs, for each ply"),
    "see_capture_margin": Constant(194, 10, 400, "score for each ply that a capture may lose"),
    "see_quiet_margin": Constant(132, 10, 400, "score for each ply that a quiet move may lose"),
    "singular_depth": Constant(5, 3, 16, "the first depth of singular extensions"),
    "singular_margin": Constant(45, 4, 100, "a singular move's lead, in score for each 16 plies"),
    "double_margin": Constant(20, 0, 300, "the further lead that extends it by two plies"),
    "lmr_base": Constant(78, -100, 250, "a late move reduction, in hundredths of a ply"),
    "lmr_scale": Constant(30, 10, 100, "more, times ln(depth) × ln(moves tried)"),
    "lmr_pv": Constant(79, 0, 250, "less on the principal variation"),
    "lmr_cut": Constant(57, 0, 250, "more where a cut-off is expected"),
    "lmr_worsening": Constant(31, 0, 250, "more if the mover stands no better than last turn"),
    "lmr_check": Constant(129, 0, 250, "less for a check"),
    "lmr_capture": Constant(70, 0, 300, "less for a capture or a killer"),
    "lmr_history": Constant(5301, 1000, 30000, "the history that takes one ply off"),
    "bonus_per_ply": Constant(406, 20, 600, "what a cut-off adds to a move's history"),
    "bonus_limit": Constant(1500, 200, 4000, "the most that it adds"),
    "check_bonus": Constant(4000, 0, 8000, "the history that a quiet check is ordered as having"),
    "correction_weight": Constant(49, 0, 250, "the most score that a correction table adds"),
    "delta_margin": Constant(294, 0, 1000, "score that a capture may gain beyond its victim"),
    "quiet_evasions": Constant(2, 1, 64, "the quiet answers to a check that quiescence tries"),
}
