"""FENs as other programs write them."""

import chess.variant
import pytest

from bench import make_game

ROOKS = "r3k3/8/8/3pP3/8/8/8/R3K2R w"


@pytest.mark.parametrize(
    ("written", "meant", "dropped"),
    [
        ("KQq d6 3 9", "KQq d6 3 9", []),
        ("KQkq - 0 1", "KQq - 0 1", ["right k "]),
        ("AHa -", "KQq -", []),
        ("qQQB e6 0 1", "Qq - 0 1", ["right B ", "square e6 "]),
        ("- d3 0 1", "- - 0 1", ["square d3 "]),
        ("", "- -", []),
    ],
)
def test_what_cannot_be_held_is_dropped_with_a_warning(written, meant, dropped):
    position, warnings = make_game("chess").mend(f"{ROOKS} {written}")
    assert position == f"{ROOKS} {meant}"
    assert all(part in warning for part, warning in zip(dropped, warnings, strict=True))


@pytest.mark.parametrize("spec", ["chess", "eeex", "jurassic"])
def test_other_text_is_left_as_it_is(spec):
    game = make_game(spec)
    for text in (game.start_position(0), "8/8 w KQ -", f"{ROOKS} 0 1", ""):
        assert game.mend(text) == (text, ())


@pytest.mark.parametrize("tail", ["0 1 +2+0", "5 9 +0+1", "1+2 0 1"])
def test_three_check_counters_are_read_as_python_chess_reads_them(tail):
    fen = f"4k3/8/8/8/8/8/8/R3K3 w - - {tail}"
    assert make_game("chess+three-check").parse(fen).position == (
        chess.variant.ThreeCheckBoard(fen).fen()
    )
