"""What a changed game is evaluated with, and which networks it takes."""

import pytest

from bench import make_bot, make_game
from search.game.board import FULL
from search.pieces.betza import read_betza
from search.pieces.routes import expected_moves
from tests.conftest import ROOT

GHOST = "start=rxbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RXBQKBNR w KQkq - 0 1"


def worth(betza):
    return expected_moves(read_betza(betza), FULL).mean()


def test_captures_count_for_more_than_quiet_moves():
    rising = ["mQ", "W", "N", "mQcN", "mNcQ", "Q"]
    assert sorted(rising, key=worth) == rising
    assert worth("mRcR") == pytest.approx(worth("R")) and worth("mRcpR") < 0.7 * worth("R")


@pytest.mark.parametrize("bot", ["alphabeta:depth=4", "alphabeta:depth=4,eval=tuned"])
def test_a_piece_that_cannot_capture_is_worth_far_less_than_a_rook(bot):
    position = "r1bqkbnr/pppppppp/8/8/8/8/PPPPPPPP/1XBQKBNR w Kkq - 0 1"
    assert make_bot(bot).think(make_game(f"chess:X=mQ,{GHOST}").parse(position)).score < -150


@pytest.mark.parametrize(
    ("spec", "network"),
    [
        ("chess:X=N", "chess"),
        ("chess:Q=RN", "chess"),
        ("chess:promotions=QRB", "chess"),
        (f"chess:X=mQcF,{GHOST}", "chess"),
        ("chess+torpedo", "chess"),
        ("eeex+circe+pass", "chess"),
        (f"chess+{ROOT}/examples/my_mutator.py", "chess"),
        ("chess+no-castling+three-check", "chess+three-check"),
        ("chess:N=NW+losing", "chess+losing"),
        ("jurassic:V=R", "jurassic"),
        ("jurassic:X=N,pile=PPSSTTUUVVXX", "jurassic"),
        ("chess:N=Q,B=W", None),
        ("chess+atomic", None),
        (f"{ROOT}/examples/los_alamos.toml", None),
        ("jurassic:files=6,ranks=5,pile=PSUUVV,given=T", None),
    ],
)
def test_a_changed_game_borrows_a_network_unless_linear_weights_play_as_well(spec, network):
    game = make_game(spec)
    file = game.evaluation.network_file
    assert (file and file.stem) == network
    make_bot("alphabeta").check(game)


def test_a_piece_that_never_appears_changes_no_score():
    scores = [
        make_bot("alphabeta:depth=1").think(make_game(spec).start().play_all("e2e4 c7c5")).score
        for spec in ("chess", "chess:X=N")
    ]
    assert scores[0] == scores[1]
