"""A region to reach, and other results for the draws."""

import pytest

from bench import make_bot, make_game
from search import InputError
from search.bots.base import win_in
from search.display.presenter import presenter_of
from tests.features import features_of

RACE = "1p6/T*7/8/8/8/8/7t*/1P6"
FAR = "goal_zone=*8,goal_piece=G"
SHUFFLE = "a7a6 h2h3 a6a7 h3h2 " * 2


def after(options, board, moves, clock=0):
    state = make_game(f"jurassic:{options}").parse(f"{board} w - {clock} 9").play_all(moves)
    return state.outcome and str(state.outcome)


@pytest.mark.parametrize(
    ("options", "board", "moves", "outcome"),
    [
        (FAR, RACE, "a7a8", "1-0 (goal reached)"),
        (FAR, RACE, "a7a6 h2h1", "0-1 (goal reached)"),
        ("white_goal_zone=*8", RACE, "a7a6 h2h1", None),
        (FAR, "1p6/V7/8/8/T*7/8/7t*/8", "a7a8", None),
        ("goal_zone=*8", "1p6/V7/8/8/T*7/8/7t*/8", "a7a8", "1-0 (goal reached)"),
        ("goal_zone=*8,goal_count=2", "2T*4p/V7/8/8/8/8/7t*/8", "a7a8", "1-0 (goal reached)"),
        ("goal_zone=*8,goal_count=2", RACE, "a7a8", None),
        ("goal_zone=a8 b8,goal_count=2,goal_blocked=true", RACE, "a7a8", "1-0 (goal reached)"),
        (f"{FAR},goal_reply=true", RACE, "a7a8 h2h1", "1/2-1/2 (goal reached)"),
        (f"{FAR},goal_reply=true", RACE, "a7a8 h2h3", "1-0 (goal reached)"),
        (f"{FAR},goal_reply=true", RACE, "a7a6 h2h1", "0-1 (goal reached)"),
        (f"{FAR},goal_safe=true", RACE, "a7a8", "1-0 (goal reached)"),
        # The Utahraptor reaches b8 only with its second jump.
        (f"{FAR},goal_safe=true", "8/1V*v5/2u5/8/8/8/7t*/1P6", "b7b8", None),
        ("repeated=wins", RACE, SHUFFLE, "1-0 (repetition)"),
        ("repeated=loses,repetitions=2", RACE, SHUFFLE[:20], "0-1 (repetition)"),
        (
            "repeated=wins,repeated_is_white=true",
            RACE,
            "b1c2 " + "h2h3 a7a6 h3h2 a6a7 " * 2,
            "1-0 (repetition)",
        ),
        ("repetitions=0", RACE, SHUFFLE * 2, None),
        ("tie_break=black", RACE, SHUFFLE, "0-1 (repetition)"),
        (
            "move_limit=1,tie_break=pieces",
            RACE.replace("1P6", "PP6"),
            "a7a6 h2h3",
            "1-0 (no progress)",
        ),
        ("move_limit=1,tie_break=pieces", RACE, "a7a6 h2h3", "1/2-1/2 (no progress)"),
    ],
)
def test_an_ending(options, board, moves, outcome):
    assert after(options, board, moves) == outcome


def test_without_a_move_limit_the_game_goes_on():
    assert after("move_limit=0", RACE, "a7a6", clock=500) is None


@pytest.mark.parametrize(
    ("options", "spelt"),
    [
        ("goal_piece=k,goal_zone=*8", "goal_zone=*8,goal_piece=G"),
        ("white_goal_zone=a8,black_goal_zone=a1", "goal_zone=a8"),
        ("black_goal_zone=a1,repetitions=3", "white_goal_zone=,black_goal_zone=a1"),
    ],
)
def test_a_game_has_one_spelling(options, spelt):
    game = make_game(f"jurassic:{options}")
    assert game.spec == f"jurassic:{spelt}" == make_game(game.spec).spec


@pytest.mark.parametrize(
    ("options", "cause"),
    [("ranks=6,goal_zone=*8", "outside the board"), ("goal_piece=Q", "G for the general")],
)
def test_a_goal_that_cannot_be_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        make_game(f"jurassic:{options}")


def test_a_player_is_told_the_goal():
    told = presenter_of(make_game(f"jurassic:{FAR}")).goal()
    assert "Black also wins by bringing a general to rank 1." in told


@pytest.mark.thorough
@pytest.mark.parametrize("bot", ["alphabeta:nodes=3000", "mcts:nodes=30000"])
def test_a_search_runs_for_the_goal(bot):
    state = make_game(f"jurassic:{FAR}").parse("7p/8/8/T*7/8/7t*/8/1P6 w - 0 9")
    assert win_in(make_bot(bot).think(state.play("a5a6")).score) == 3


@pytest.mark.parametrize(
    ("options", "other", "alike"),
    [
        (FAR, "3v4/8/1t*6/8/8/8/6T*1/3V4 b", True),
        ("white_goal_zone=*8", "3v4/8/1t*6/8/8/8/6T*1/3V4 b", False),
        ("tie_break=white", "3v4/8/1t*6/8/8/8/6T*1/3V4 b", False),
        (FAR, "4v3/1t*6/8/8/8/6T*1/8/4V3 w", True),
        ("goal_zone=a8", "4v3/1t*6/8/8/8/6T*1/8/4V3 w", False),
    ],
)
def test_a_network_confuses_no_colours_or_wings_whose_goals_differ(options, other, alike):
    game = make_game(f"jurassic:{options}")
    first = features_of(game, "3v4/6t*1/8/8/8/1T*6/8/3V4 w - 0 9")
    assert first and (first == features_of(game, f"{other} - 0 9")) == alike
