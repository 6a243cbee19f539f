"""The commands that look at one game or position: their JSON, their text and their refusals."""

import shlex

import chess
import pytest

from bench.cli import main
from bench.cli.common import print_json

GAMES = ["chess", "eeex", "eeex-fixed", "jurassic"]
KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
FOOLS_MATE = "f2f3 e7e5 g2g4 d8h4"


@pytest.fixture
def text(capsys):
    def run(command):
        assert main(shlex.split(command)) == 0
        return capsys.readouterr().out

    return run


def test_games_lists_the_games_mutators_and_bots(rexlab, text):
    names = rexlab("games")
    assert names["games"] == GAMES
    assert len(names["mutators"]) == 15
    assert {"random", "greedy", "alphabeta", "mcts", "uci", "python"} <= set(names["bots"])
    assert {name for group in names.values() for name in group} <= set(text("games").split())


def test_show_plays_the_moves_from_the_position(rexlab):
    board = chess.Board(KIWIPETE)
    board.push_uci("e1g1")
    shown = rexlab("show", "chess", "--position", KIWIPETE, "--moves", "e1g1")
    assert (shown["position"], shown["result"], shown["reason"]) == (board.fen(), None, None)
    assert shown["moves"] == shown["safe_moves"]
    assert sorted(shown["moves"]) == sorted(move.uci() for move in board.legal_moves)


def test_show_gives_a_result_and_no_moves_once_the_game_is_over(rexlab, text):
    shown = rexlab("show", "chess", "--moves", FOOLS_MATE)
    assert [shown[key] for key in ("moves", "safe_moves", "result")] == [[], [], "0-1"]
    assert f"0-1 ({shown['reason']})" in text(f"show chess --moves '{FOOLS_MATE}'")


def test_show_tells_safe_moves_from_legal_ones(rexlab):
    shown = rexlab("show", "eeex", "--moves", "e2e4 f7f6 d1h5")
    assert len(shown["safe_moves"]) == 1 and len(shown["moves"]) > 10


@pytest.mark.parametrize("game", GAMES)
def test_the_position_that_show_prints_is_read_back(rexlab, game):
    shown = rexlab("show", game, "--moves", rexlab("show", game)["moves"][0])
    assert rexlab("show", game, "--position", shown["position"]) == shown


def test_each_view_is_another_drawing(text):
    assert len({text(f"show eeex --view {view}") for view in ("board", "line", "deck")}) == 3


@pytest.mark.parametrize(("depth", "nodes"), [(0, 1), (1, 48), (3, 97_862)])
def test_perft_gives_the_published_counts(rexlab, depth, nodes):
    assert rexlab("perft", "chess", depth, "--position", KIWIPETE)["nodes"] == nodes


def test_perft_divides_alike_on_any_number_of_threads(rexlab):
    ending = ("perft", "chess", 6, "--position", "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1")
    one, three = rexlab(*ending, "--divide"), rexlab(*ending, "--divide", "--threads", 3)
    assert one["divide"] == three["divide"] and one["seconds"] > 0
    assert sum(one["divide"].values()) == one["nodes"] == three["nodes"] == 11_030_083


def test_safe_perft_of_the_corrected_game_is_that_of_chess(rexlab, text):
    assert rexlab("perft", "eeex-fixed", 4, "--safe")["nodes"] == 197_281
    assert rexlab("perft", "eeex-fixed", 4)["nodes"] > 197_281
    assert all(part in text("perft chess 2 --divide") for part in ("g1f3", "400 nodes"))


@pytest.mark.parametrize("bot", ["alphabeta:depth=3", "mcts:sims=90"])
def test_analyse_reports_a_proven_win(rexlab, text, bot):
    found = rexlab("analyse", "chess", bot, "--moves", FOOLS_MATE[:-5])
    assert (found["best"], found["pv"], found["win_in"]) == ("d8h4", ["d8h4"], 1)
    assert found["depth"] > 0 and found["nodes"] > 0 and found["score"] > 0 < found["seconds"]
    assert "wins in 1" in text(f"analyse chess {bot} --moves '{FOOLS_MATE[:-5]}'")


def test_analyse_counts_a_loss_as_negative(rexlab):
    lost, bot = "k7/8/1K6/8/8/8/8/7R b - - 0 1", "alphabeta:depth=4,pruning=false"
    assert rexlab("analyse", "chess", bot, "--position", lost)["win_in"] == -2


@pytest.mark.parametrize("bot", ["random", "greedy", "alphabeta:nodes=500", "mcts:sims=50"])
@pytest.mark.parametrize("game", ["eeex", "jurassic"])
def test_analyse_gives_a_line_that_plays_and_that_the_seed_repeats(rexlab, game, bot):
    found, again = (rexlab("analyse", game, bot, "--seed", 5) for _ in range(2))
    assert (found["pv"], found["win_in"]) == (again["pv"], None)
    assert found["pv"][0] == found["best"]
    assert rexlab("show", game, "--seed", 5, "--moves", " ".join(found["pv"]))["result"] is None


def test_draft_deals_the_armies_that_the_same_seed_plays_with(rexlab, text):
    deal = rexlab("draft", "--seed", 4)
    hands = f"[{deal['white']}G{deal['black'].lower()}g]"
    assert hands in rexlab("show", "jurassic", "--seed", 4)["position"]
    assert len(deal["picks"]) == 12
    assert f"White with {deal['white']}" in text("draft --seed 4")


def test_the_log_level_is_read_in_any_case_or_refused(rexlab, refused, monkeypatch):
    monkeypatch.setenv("REXLAB_LOG", "Warning")
    assert rexlab("games")
    monkeypatch.setenv("REXLAB_LOG", "loud")
    assert "REXLAB_LOG" in refused("games")


def test_json_has_null_for_what_is_not_a_number(capsys):
    print_json({"a": [float("nan"), (float("-inf"), 1.5)]})
    assert capsys.readouterr().out == '{"a": [null, [null, 1.5]]}\n'


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("show chess --position nonsense", "4 to 6 fields"),
        ("show chess --position ''", "4 to 6 fields"),
        ("show chess --position '9/8/8/8/8/8/8/8 w - - 0 1'", "rank 8"),
        ("perft chess 3 --position '8/8/8/8/8/8/8/K7 w - - 0 1'", "bad chess position"),
        ("perft chess 3 --position 'k6R/8/8/8/8/8/8/K7 w - - 0 1'", "is in check"),
        ("analyse eeex random --position 'R* w - 0 1'", "2 cells"),
        ("show jurassic --position 'VVVVVVV*1/8/8/8/8/8/8/v*v6 w - 0 9'", "at most 6"),
        ("show chess --moves 'e2e4 e2e4'", "move 2: illegal move 'e2e4'"),
        ("perft eeex 1 --moves 0-8", "Fire"),
        ("show jurassic --moves hello", "'hello'"),
        (f"show chess --moves '{FOOLS_MATE} a2a3'", "the game is over"),
        (f"analyse chess random --moves '{FOOLS_MATE}'", "the game is over"),
        ("show jurasic", "Did you mean 'jurassic'"),
        ("show ''", "unknown game"),
        ("show 'che\nss'", "Did you mean 'chess'"),
        ("show chess+atomc", "Did you mean 'atomic'"),
        ("show chess+", "no mutator"),
        ("show jurassic+pass", "takes no mutator"),
        ("show jurassic:lep=true", "Did you mean 'leap'"),
        ("show jurassic:armies=TTTTTT", "6 pieces of the pile"),
        ("show chess --view deck", "unknown chess view"),
        ("show chess --seed -1", "--seed"),
        ("analyse chess alfabeta", "Did you mean 'alphabeta'"),
        ("analyse chess alphabeta:dept=3", "Did you mean 'depth'"),
        ("analyse chess alphabeta:depth", "key=value"),
        ("analyse chess alphabeta:depth=deep", "whole number"),
        ("analyse chess alphabeta:depth=-1", "depth must be"),
        ("analyse chess alphabeta:depth=100000", "depth must be"),
        ("analyse chess alphabeta:time=nan", "time must be"),
        ("analyse chess mcts:sims=0", "sims must be"),
        ("perft chess -1", "depth must be"),
        ("perft chess 99", "depth must be"),
        ("perft chess 99999999999999999999999", "depth must be"),
        ("perft chess deep", "DEPTH"),
        ("perft chess", "DEPTH"),
        ("perft chess 1 --threads 0", "threads must be"),
        ("perft chess 1 --save", "--safe"),
        ("perft --save chess 1", "--safe"),
        ("draft --holder strong", "Did you mean 'strongest'"),
        ("draft --caller min", "Did you mean 'mine'"),
        ("tournament chess random:name=a greedy:name=a", "name"),
        ("tournament chess random:name=a greedy:name=a", "'a'"),
        ("shoe chess", "'show'"),
        ("show chess --move e2e4", "--moves"),
    ],
)
def test_bad_input_gets_one_line_that_names_the_cause(
    refused, monkeypatch, tmp_path, command, cause
):
    monkeypatch.chdir(tmp_path)
    message = refused(*shlex.split(command))
    assert cause in message and "\n" not in message
    assert not list(tmp_path.iterdir())
