"""Positions in which EEEX's best move is not that of chess."""

from types import SimpleNamespace

from bench import make_game
from bench.viewer.embed import board_svg
from eeex.study import leap

# The Keyboard on h3 takes the LongRex on a5 by the extra leap. A knight could not.
LEAP = "6k1/5ppp/8/q7/8/7N/2PP1PP1/5RK1 w - - 0 1"
NO_KEYBOARD = "6k1/5ppp/8/8/3q4/8/5PPP/3R2K1 w - - 0 1"


def test_only_a_position_that_turns_on_the_leap_becomes_an_example():
    game = make_game("eeex")
    lab = SimpleNamespace(nodes=50, compute=lambda _, work, items: [work(game, i) for i in items])
    probes = {
        position: leap.probe("eval=chess", 200, game, position) for position in (LEAP, NO_KEYBOARD)
    }
    assert probes[NO_KEYBOARD].best == probes[NO_KEYBOARD].chess_best
    [example] = leap._examples(game, "eval=chess", lab, probes)
    assert example.title.startswith("White plays h3–a5, where chess plays")
    assert "h3–a5 (the leap)" in example.note
    assert board_svg(example.state, example.moves) != board_svg(example.state)
