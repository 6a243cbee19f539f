"""What a changed game is evaluated with, and which networks it takes."""

from dataclasses import replace

import pytest

from bench import InputError, make_bot, make_game
from search.evaluation.network import network_for
from search.game.board import FULL
from search.pieces.betza import read_betza
from search.pieces.routes import expected_moves
from tests.conftest import ROOT
from tests.reference.network import random_network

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
        ("eeex+atomic", "chess+atomic"),
        ("chess+atomic+circe", None),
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


def rewritten(example, folder, old, new):
    text = (ROOT / "examples" / example).read_text()
    assert old in text
    (path := folder / f"{len(list(folder.iterdir()))}.py").write_text(text.replace(old, new))
    return make_game(f"chess+{path}" if "mutator" in example else str(path))


@pytest.mark.parametrize(
    ("example", "old", "new", "same"),
    [
        ("my_mutator.py", "    count = 0\n", "    # so far\n\n    count = (0)\n", True),
        ("my_mutator.py", "besides its king", "but for the king", True),
        ("my_mutator.py", "side) == 0", "side) <= 1", False),
        ("my_mutator.py", "kind != KING", "kind == KING", False),
        ("my_mutator.py", "distance=captures_to_go", "distance=captures_to_go, castling=0", False),
        ("my_game.py", '"expected the ranks', '"give the ranks', True),
        ("my_game.py", "ahead, ~(own | other)", "ahead, ~own", False),
        ("my_game.py", "bitboard(range(8))", "bitboard(range(16))", False),
    ],
)
def test_a_network_serves_a_users_rules_and_not_their_name(tmp_path, example, old, new, same):
    first, second = rewritten(example, tmp_path, old, old), rewritten(example, tmp_path, old, new)
    (file := tmp_path / "a.nnue").write_bytes(random_network(first, 32).to_bytes())
    if same:
        assert network_for(second, file).game == first.spec
    else:
        with pytest.raises(InputError, match="is a network for"):
            network_for(second, file)


@pytest.mark.parametrize(
    ("spec", "name", "mark"),
    [
        ("chess+{}/my_mutator.py", "chess+bare king", "8f7baf5186f9"),
        ("{}/my_game.py", "breakthrough", "ec609eef566c"),
    ],
)
def test_a_stored_network_keeps_opening(tmp_path, spec, name, mark):
    """With its fingerprint, which no release may change, or from before there was one."""
    game = make_game(spec.format(ROOT / "examples"))
    for variant in (f"{name} #{mark}", name):
        network = replace(random_network(game, 32), variant=variant)
        (file := tmp_path / "a.nnue").write_bytes(network.to_bytes())
        assert network_for(game, file).variant == variant


def test_a_games_fingerprint_does_not_depend_on_a_copy_that_was_loaded_before(tmp_path):
    example = ROOT / "examples" / "my_game.py"
    first, second = tmp_path / "first.py", tmp_path / "second.py"
    for copy in (first, second):
        copy.write_text(f"{example.read_text()}\n# {tmp_path}\n")
    make_game(str(first))
    first.unlink()
    assert make_game(str(second)).evaluation.variant == make_game(str(example)).evaluation.variant
