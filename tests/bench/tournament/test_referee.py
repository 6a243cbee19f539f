from itertools import cycle

import pytest

from bench import Tournament, make_game, read_games, run_tournament
from bench.players.equipment import knows_prices
from bench.tournament import referee as referee_module
from bench.tournament.referee import play_game
from bench.tournament.settings import DrawRule, Referee, ResignRule
from search.bots.base import Bot, Choice, TimeControl


class Scripted(Bot):
    """Pushes pawns, with the scores that it is given, and takes `seconds` on a pretended clock."""

    now = 0.0

    def __init__(self, *scores, seconds=0.0, tc=None):
        self.scores, self.seconds, self.time_control = cycle(scores or [None]), seconds, tc
        self.clocks = []

    def think(self, state, clock=None):
        Scripted.now += self.seconds
        self.clocks.append(clock)
        move = min(move for move in state.moves if move[1] in "27" and move[3] in "36")
        return Choice(move, next(self.scores))


def play(white, black, **rules):
    rules = Referee(**{"max_plies": 14} | rules)
    return play_game(make_game("chess").start(), (), [white, black], [0, 0], rules)


@pytest.mark.parametrize(("margin", "plies"), [(0, 6), (0.75, 8)])
def test_a_clock_gains_its_increment_and_loses_the_game_when_overrun(monkeypatch, margin, plies):
    monkeypatch.setattr(referee_module, "perf_counter", lambda: Scripted.now)
    white = Scripted(seconds=2, tc=TimeControl(4.5, 1))
    played = play(white, Scripted(seconds=99), time_margin=margin)
    assert [clock.remaining for clock in white.clocks][:4] == [4.5, 3.5, 2.5, 1.5]
    assert (str(played.outcome), len(played.moves)) == ("0-1 (time forfeit)", plies)
    assert played.seconds[:2] == [2, 99]


def test_a_period_counts_down_its_moves_and_then_adds_its_time(monkeypatch):
    monkeypatch.setattr(referee_module, "perf_counter", lambda: Scripted.now)
    white = Scripted(seconds=2, tc=TimeControl.parse("3/10+0.5"))
    play(white, Scripted())
    assert [(clock.remaining, clock.moves_to_go) for clock in white.clocks] == [
        (10, 3), (8.5, 2), (7, 1), (15.5, 3), (14, 2), (12.5, 1), (21, 3),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("fen", "result"),
    [
        ("6k1/8/8/8/8/8/1Q5P/K7 w - - 0 1", "1/2-1/2"),
        ("6k1/1q5p/8/8/8/8/8/K7 b - - 0 1", "1/2-1/2"),
        ("5nk1/8/8/8/8/8/7P/K7 w - - 0 1", "0-1"),  # the pawn can help the knight to mate
        ("6k1/p7/8/8/8/8/1Q5P/K7 w - - 0 1", "0-1"),
    ],
)
def test_a_fallen_flag_is_a_draw_if_the_other_side_cannot_mate(monkeypatch, fen, result):
    monkeypatch.setattr(referee_module, "perf_counter", lambda: Scripted.now)
    start, late = make_game("chess").parse(fen), Scripted(seconds=2, tc=TimeControl(1))
    played = play_game(start, (), [late, late], [0, 0], Referee())
    assert (str(played.outcome), played.offender) == (f"{result} (time forfeit)", start.side)


def test_a_crash_against_a_lone_king_is_still_a_loss():
    start = make_game("chess").parse("6k1/8/8/8/8/8/8/KQ6 w - - 0 1")  # no pawn to push
    played = play_game(start, (), [Scripted(), Scripted()], [0, 0], Referee())
    assert str(played.outcome) == "0-1 (crash)"


def test_the_next_periods_time_does_not_save_a_late_last_move(monkeypatch):
    monkeypatch.setattr(referee_module, "perf_counter", lambda: Scripted.now)
    played = play(Scripted(seconds=2, tc=TimeControl.parse("2/3")), Scripted())
    assert (str(played.outcome), len(played.moves)) == ("0-1 (time forfeit)", 2)


@pytest.mark.parametrize(
    ("white", "black", "outcome", "plies"),
    [
        ([-500], [500], "0-1 (win by adjudication)", 4),
        ([500, 499, 500, 500], [-500], "1-0 (win by adjudication)", 7),
        ([500], [500], "1/2-1/2 (move limit)", 14),
        ([500], [None], "1/2-1/2 (move limit)", 14),
        ([10], [-10], "1/2-1/2 (draw by adjudication)", 10),
        ([10], [0, 11], "1/2-1/2 (move limit)", 14),
    ],
)
def test_adjudication_needs_both_bots_to_agree(white, black, outcome, plies):
    rules = {"resign": ResignRule(500, 2), "draw": DrawRule(10, 2, after=5)}
    played = play(Scripted(*white), Scripted(*black), **rules)
    assert (str(played.outcome), len(played.moves)) == (outcome, plies)
    assert played.termination == "adjudication"


def test_a_bot_in_the_same_process_that_raises_loses_too():
    played = play(Scripted(), Scripted(), max_plies=100)  # White runs out of pawns to push
    assert str(played.outcome) == "0-1 (crash)" and "ValueError" in played.detail


@pytest.mark.parametrize("spec", ["alphabeta:tc=9,depth=2", "mcts:tc=9,sims=30"])
def test_no_kernel_is_compiled_or_loaded_once_a_bot_is_prepared(processes, spec):
    # In a new process, where no other test has loaded a kernel.
    code = f"""
from bench import Referee, make_bot, make_game
from bench.tournament.referee import play_game
from search.compiler.jit import Kernel

game, bot = make_game("chess"), make_bot({spec!r})
start, opening = game.opening(0, 1)
bot.prepare(game)
Kernel.compile = None
print(play_game(start, opening, [bot, bot], [0, 0], Referee(max_plies=20)).detail)
"""
    assert processes.python("-c", code).communicate()[0] == "None\n"


@pytest.mark.parametrize(
    ("game", "bot", "knows"),
    [
        ("eeex", "alphabeta", True),
        ("jurassic:armies=equal", "mcts:eval=tuned", True),
        ("chess:start=960+torpedo", "alphabeta", True),
        ("chess+losing", "alphabeta", True),
        ("chess:N=mQ", "alphabeta:net=mine.nnue", True),
        ("chess+atomic", "uci:cmd=engine", True),
        ("chess", "alphabeta:eval=rules", False),
        ("chess+losing", "alphabeta:eval=tuned", False),
        ("chess+three-check", "alphabeta:net=chess", False),
        ("chess:N=mQ", "alphabeta", False),
        ("crazyhouse", "alphabeta", False),
        ("chess+circe", "alphabeta", False),
        ("jurassic:V=R", "alphabeta", False),
    ],
)
def test_which_bots_know_the_prices(game, bot, knows):
    assert knows_prices(bot, make_game(game)) == knows


@pytest.mark.parametrize(("first", "proven"), [("eval=rules", True), ("eval=tuned", False)])
def test_bots_that_both_guess_the_prices_resign_only_to_a_proof(first, proven, tmp_path, pool):
    bots = [f"alphabeta:nodes=2000,{first}", "alphabeta:nodes=300,eval=rules"]
    referee = Referee(ResignRule(100, 1))
    run_tournament(Tournament("chess", bots, 4, referee=referee), tmp_path, pool)
    scores = [game.scores[-1] for game in read_games(tmp_path) if game.reason.startswith("win by")]
    assert scores and {abs(score) > 20_000 for score in scores} == {proven}
