"""What the study needs of bots and of the harness."""

import pytest

import bench
from bench.players.equipment import equal_scorings
from search.inputs.errors import InputError

# Black's Keyboard on a5 guards h3 by the extra leap, so the Bop there is bait.
BAIT = "6k1/5pp1/8/n7/8/7b/5P2/1K5R w - - 0 1"


def test_a_bot_that_plans_as_in_chess_walks_into_the_extra_leap():
    state = bench.make_game("eeex").parse(BAIT)
    grab = state.spell("h1h3")
    assert bench.make_bot("asif:rules=eeex-fixed,depth=1,eval=rules").choose(state) == grab
    assert bench.make_bot("alphabeta:depth=1,eval=rules").choose(state) != grab


def test_a_bot_that_plans_as_in_chess_never_leaves_its_rex_to_the_leap():
    state = bench.make_game("eeex").parse("6k1/8/8/n7/8/7r/6K1/8 w - - 0 1")
    assert state.spell("g2h3") not in state.safe_moves
    assert bench.make_bot("asif:rules=eeex-fixed,depth=2").choose(state) in state.safe_moves


def test_planning_by_rules_with_another_notation_is_refused():
    with pytest.raises(InputError, match="notations differ"):
        bench.make_bot("asif:rules=jurassic").check(bench.make_game("eeex"))


def test_borrowed_weights_score_a_position_as_the_lender_does():
    bot = bench.make_bot("greedy:eval=chess")
    scores = [bot.think(bench.make_game(game).start()).score for game in ("chess", "eeex-fixed")]
    assert scores[0] == scores[1]
    with pytest.raises(InputError, match="not those of jurassic"):
        bot.check(bench.make_game("jurassic"))


def test_unpaired_games_each_have_their_own_opening(tmp_path, pool):
    bots = ["greedy:name=a", "greedy:name=b"]
    bench.run_tournament(bench.Tournament("chess", bots, 6, paired=False), tmp_path, pool)
    assert len({tuple(game.moves[:8]) for game in bench.read_games(tmp_path)}) == 6


@pytest.mark.parametrize(
    ("habit", "position", "move", "played"),
    [
        ("never=RxQ", "3q3k/8/8/8/8/8/8/K2R4 w - - 0 1", "d1d8", False),
        ("never=RxN", "3q3k/8/8/8/8/8/8/K2R4 w - - 0 1", "d1d8", True),
        ("never=Ra8/Rb1", "r3k3/8/8/8/8/8/5PPP/6K1 b - - 0 1", "a8a1", False),
        ("always=QxP", "3r3k/3p4/8/8/8/8/8/K2Q4 w - - 0 1", "d1d7", True),
        ("always=RxP", "3r3k/3p4/8/8/8/8/8/K2Q4 w - - 0 1", "d1d7", False),
        ("never=RxQ", "7k/8/8/8/8/8/PP6/Kq1R4 w - - 0 1", "d1b1", False),
        ("never=RxQ", "7k/8/8/8/4b3/8/PP6/Kq1R4 w - - 0 1", "d1b1", True),  # the only move
    ],
)
def test_a_handicap_binds_only_the_moves_that_it_names(habit, position, move, played):
    state = bench.make_game("chess").parse(position)
    assert (bench.make_bot(f"handicap:nodes=500,{habit}").choose(state) == move) == played


def test_a_handicap_that_names_no_move_of_the_game_is_refused():
    with pytest.raises(InputError, match="Did you mean 'wound'"):
        bench.make_bot("handicap:never=wuond").check(bench.make_game("jurassic"))


@pytest.mark.parametrize(
    ("games", "scorings"),
    [
        ("chess chess:X=N eeex+torpedo", "net=chess net=chess net=chess"),
        ("chess jurassic:V=R", "net=chess net=jurassic"),
        ("chess eeex+losing", "net=chess net=chess+losing"),
        ("chess+torpedo chess+three-check", "eval=chess eval=chess"),
        ("eeex chess:N=Q,B=W jurassic", "eval=chess eval=tuned eval=tuned"),
        ("chess chess+rifle", "eval=chess eval=chess"),
        ("chess+rifle chess+losing", "eval=rules eval=rules"),
    ],
)
def test_games_that_are_compared_get_the_best_evaluation_that_all_have(games, scorings):
    assert equal_scorings(list(map(bench.make_game, games.split()))) == scorings.split()
