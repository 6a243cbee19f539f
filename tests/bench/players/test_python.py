from pathlib import Path

import psutil
import pytest

from bench import InputError, Referee, Tournament, make_bot, make_game, read_games, run_tournament
from search.bots.base import WIN_SCORE

EXAMPLE = Path(__file__).parents[3] / "examples" / "my_bot.py"

# In each game it commits the next fault of a list, and when none is left it plays on.
FAULTY = """
import os, pathlib, subprocess, sys, time
from search import RESIGN, Choice

class Faulty:
    def __init__(self, faults, loading=0):
        self.faults, self.loading = faults.split("/"), loading
        self.folder = pathlib.Path(__file__).parent
        with (self.folder / "pids").open("a") as file:
            print(os.getpid(), subprocess.Popen(["sleep", "600"]).pid, file=file)

    def prepare(self, game):
        time.sleep(self.loading)

    def choose(self, state):
        print("noise")
        fault = next((f for f in self.faults if not (self.folder / f).exists()), "none")
        (self.folder / fault).touch()
        if fault == "raise":
            return 1 / 0
        if fault == "exit":
            os._exit(0)
        if fault == "stall":
            time.sleep(600)
        answers = {"illegal": "a1h8", "nothing": None, "resign": RESIGN}
        return answers.get(fault, Choice(state.moves[0], float("inf"), 1.0, float("nan")))
"""


def running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.fixture
def play(pool, processes, tmp_path):
    def play(settings, games):
        (tmp_path / "faulty.py").write_text(FAULTY)
        bots = [f"python:file={tmp_path}/faulty.py,{settings},name=faulty", "random"]
        match = Tournament("chess", bots, games, opening_plies=0, referee=Referee(max_plies=2))
        results = run_tournament(match, tmp_path / "run", pool)
        pids = [int(pid) for pid in (tmp_path / "pids").read_text().split()]
        processes.until(lambda: not any(map(running, pids)), 30)
        return list(read_games(tmp_path / "run")), results.standings[1]

    return play


def test_each_fault_loses_one_game_and_leaves_no_process(play):
    games, faulty = play("faults=raise/exit/illegal/nothing/resign", 6)
    assert [(game.result, game.reason) for game in games] == [
        ("0-1", "crash"),
        ("1-0", "crash"),
        ("0-1", "illegal move"),
        ("1-0", "illegal move"),
        ("0-1", "resignation"),
        ("1/2-1/2", "move limit"),
    ]
    assert games[0].detail == "ZeroDivisionError: division by zero (faulty.py, line 20)"
    assert faulty.forfeits == {"crash": 2, "illegal move": 2}
    assert games[4].moves == []
    assert (games[5].scores[1], games[5].depths[1], games[5].nodes[1]) == (WIN_SCORE, 1, None)


@pytest.mark.parametrize(
    ("limit", "reason"),
    [
        ("timeout=3", "stall"),
        pytest.param("tc=2,loading=2.1", "time forfeit", marks=pytest.mark.thorough),
    ],
)
def test_a_bot_that_hangs_loses_and_loads_again_off_the_clock(play, limit, reason):
    games, _ = play(f"faults=stall,{limit}", 2)
    assert [game.reason for game in games] == [reason, "move limit"]


@pytest.mark.parametrize(
    ("source", "settings", "cause"),
    [
        ("class Bot(:", "", "SyntaxError"),
        ("import os\nos._exit(4)", "", "exited with code 4"),
        ("class Bot: ...", "", "no class with a choose"),
        ("class MyBot:\n def choose(self, state): ...", ",class=Mybot", "'MyBot'"),
    ],
)
def test_a_bot_that_cannot_start_stops_the_run_before_any_game(
    refused, tmp_path, source, settings, cause
):
    (tmp_path / "bot.py").write_text(source)
    bot, out = f"python:file={tmp_path}/bot.py{settings},name=mine", tmp_path / "run"
    message = refused("tournament", "chess", bot, "random", "--out", out)
    assert "'mine' cannot start" in message and cause in message and not out.exists()


def test_a_missing_file_is_refused():
    with pytest.raises(InputError, match="no bot file"):
        make_bot("python:file=none.py")


def test_the_example_takes_a_win_and_follows_its_seed():
    bot, game = make_bot(f"python:file={EXAMPLE},class=Squeezer,noise=50"), make_game("chess")

    def first_move(seed):
        bot.new_game(seed)
        return bot.choose(game.start())

    try:
        moves = [first_move(seed) for seed in range(5)]
        assert moves == [first_move(seed) for seed in range(5)] and len(set(moves)) > 1
        assert bot.choose(game.parse("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1")) == "a1a8"
    finally:
        bot.close()
