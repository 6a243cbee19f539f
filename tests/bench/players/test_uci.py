import sys
from contextlib import closing

import chess
import psutil
import pytest

from bench import InputError, Referee, Tournament, make_bot, make_game, read_games
from bench import run_tournament as run

# It moves a knight out and back, but for one fault, and starts a process that it never ends.
ENGINE = """
import pathlib, subprocess, sys, time
fault, folder = sys.argv[1], pathlib.Path(__file__).parent
subprocess.Popen(["sleep", "600"], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
for line in sys.stdin:
    with (folder / f"{fault}.log").open("a") as log:
        log.write(line)
    words = line.split()
    if fault == "dead" or words == ["quit"]:
        sys.exit(3)
    if words == ["uci"] and fault != "mute":
        print("id name Fake\\noption name Skill Level type spin default 1 min 0 max 9\\nuciok")
    elif words == ["isready"] and fault != "unready":
        if fault == "loading":
            print("info string loading")
            time.sleep(2.5)
        print("readyok")
    elif words[0] == "position":
        plies = max(len(words) - 9, 0)
    elif words[0] == "go":
        if fault != "none" and not (folder / "failed").exists():
            (folder / "failed").touch()
            if fault == "exit":
                sys.exit(3)
            while fault in ("stall", "chatter"):
                time.sleep(0.01)
                print("info nodes 1" * (fault == "chatter"), end="\\n" * (fault == "chatter"))
            for nodes in range(1, 9) if fault == "g1f3" else ():
                print("info nodes", nodes)
                time.sleep(0.25)
            print("bestmove", fault)
        else:
            print("info depth 2 score cp -7 nodes 30")
            print("bestmove", ["g1f3", "g8f6", "f3g1", "f6g8"][plies % 4])
"""


@pytest.fixture
def engine(tmp_path, processes, monkeypatch):
    monkeypatch.setenv("REXLAB_TEST_MARK", processes.mark)
    (tmp_path / "engine.py").write_text(ENGINE)
    return lambda fault: f"uci:cmd={sys.executable} -uS {tmp_path}/engine.py {fault},name={fault}"


@pytest.mark.parametrize(
    ("fault", "limit", "reason", "detail"),
    [
        ("exit", "nodes=9", "crash", "exited with code 3"),
        ("stall", "nodes=9,timeout=3", "stall", "no answer in 3 s"),
        ("chatter", "tc=3", "time forfeit", "no move in the 3.000 s"),
        ("e2e5", "nodes=9", "illegal move", "e2e5"),
        ("0000", "nodes=9", "illegal move", "0000"),
    ],
)
def test_a_faulty_engine_loses_that_game_and_plays_the_next(
    engine, pool, tmp_path, fault, limit, reason, detail
):
    bots = [f"{engine(fault)},{limit}", engine("none")]
    results = run(Tournament("chess", bots, 2, opening_plies=0), tmp_path / "run", pool)
    first, second = read_games(tmp_path / "run")
    assert (first.result, first.reason, first.termination) == ("0-1", reason, "forfeit")
    assert detail in first.detail
    assert (second.result, second.termination) == ("1/2-1/2", "normal")
    assert (second.scores[1], second.depths[1], second.nodes[1]) == (-7, 2, 30)
    assert {s.name: s.forfeits for s in results.standings} == {fault: {reason: 1}, "none": {}}
    assert not [p for p in psutil.process_iter(["cmdline"]) if str(tmp_path) in str(p.info)]


def test_an_engine_is_told_its_options_the_whole_game_and_both_clocks(engine, pool, tmp_path):
    (tmp_path / "failed").touch()
    bots = [f"{engine('a')},tc=100+1,depth=4,option.skill level=7", f"{engine('b')},tc=900+2"]
    run(Tournament("chess", bots, 2, opening_plies=0), tmp_path / "run", pool)
    heard = (tmp_path / "a.log").read_text().splitlines()
    assert "setoption name Skill Level value 7" in heard and heard.count("ucinewgame") == 2
    assert f"position fen {chess.STARTING_FEN} moves g1f3 g8f6 f3g1" in heard
    searches = [line.split() for line in heard if line.startswith("go")]
    assert " ".join(searches[0]) == "go wtime 100000 btime 900000 winc 1000 binc 2000 depth 4"
    white, black = int(searches[4][2]), int(searches[4][4])  # its first move as Black
    assert 800_000 < white <= 902_000 and white != 900_000 and black == 100_000


def test_an_engine_is_told_the_moves_to_go(engine, pool, tmp_path):
    (tmp_path / "failed").touch()
    bots = [f"{engine('a')},tc=3/1:40", engine("b")]
    run(Tournament("chess", bots, 2, opening_plies=0), tmp_path / "run", pool)
    searches = [line.split() for line in (tmp_path / "a.log").open() if line.startswith("go")]
    assert " ".join(searches[0]) == "go wtime 100000 btime 100000 winc 0 binc 0 movestogo 3"
    assert [words[-1] for words in searches] == list("3213" * 2)
    assert 100_000 < int(searches[3][2]) < 200_000


def test_an_engine_that_says_that_it_is_loading_may_outlast_its_timeout(engine):
    bot = make_bot(f"{engine('loading')},timeout=2")
    bot.prepare(make_game("chess"))
    bot.close()
    assert bot.identity == "Fake"


@pytest.mark.parametrize(
    ("game", "fault", "settings", "cause"),
    [
        ("chess", "dead", "", "cannot start: the engine exited with code 3"),
        ("chess", "mute", ",timeout=0.2", "cannot start: no answer"),
        ("chess", "unready", ",timeout=1", "cannot start: no answer in 1 s"),
        ("chess", "none", ",option.Skil Level=1", "Skill Level"),
        ("chess", "none", ",option.Skill Level=10", "from 0 to 9"),
        ("chess", "none", ",nodes=-1", "nodes must be"),
        ("eeex", "none", "", "does not offer eeex"),
    ],
)
def test_an_engine_that_cannot_start_stops_the_run_before_any_game(
    engine, processes, refused, tmp_path, game, fault, settings, cause
):
    out = tmp_path / "run"
    assert cause in refused("tournament", game, "random", engine(fault) + settings, "--out", out)
    assert not out.exists()
    processes.until(lambda: not processes.alive(), 30)


def test_a_missing_program_is_refused():
    with pytest.raises(InputError, match="cannot find a program 'no-such-engine'"):
        make_bot("uci:cmd=no-such-engine")


def test_kill_9_of_the_run_ends_a_stalled_engine_and_what_it_started(engine, processes, tmp_path):
    process = processes.rexlab("tournament", "chess", engine("stall"), "random", "--workers", 1)
    processes.until(lambda: (tmp_path / "failed").exists() or process.poll() is not None)
    assert "sleep" in [found.name() for found in processes.alive()]
    process.kill()
    processes.until(lambda: not processes.alive(), 30)


def test_stockfish_beats_random_within_its_limits(program, pool, tmp_path):
    bots = [f"uci:cmd={program('stockfish')},depth=3,option.Hash=1,name=fish", "random"]
    results = run(Tournament("chess", bots, 2, referee=Referee(max_plies=400)), tmp_path, pool)
    assert (results.standings[0].name, results.standings[0].wins) == ("fish", 2)
    assert {depth for game in read_games(tmp_path) for depth in game.depths} == {None, 3}


def test_a_bot_outside_a_tournament_finds_a_mate(program):
    bot = make_bot(f"uci:cmd={program('stockfish')},nodes=2000")
    try:
        found = bot.analyse(make_game("chess").parse("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"))
    finally:
        bot.close()
    assert (found.best, found.win_in) == ("a1a8", 1)


def test_an_engine_is_told_a_variant_by_its_usual_name(program):
    game = make_game("chess+losing")
    bot = make_bot(f"uci:cmd={program('fairy-stockfish')},depth=2")
    try:
        bot.prepare(game)
        # In chess the queen would not take, since the king takes back.
        assert bot.think(game.parse("8/8/2k5/3p4/8/8/3Q4/7K w - - 0 1")).move == "d2d5"
    finally:
        bot.close()


def prepared(game, settings):
    with closing(make_bot(f"uci:depth=1,{settings}")) as bot:
        bot.prepare(game := make_game(game))
        return bot.think(game.start()).move in game.start().moves


@pytest.mark.parametrize(
    ("game", "name", "difference"),
    [
        ("chess:promotions=QRB", "chess", r"it plays \w+n "),
        ("chess", "nocastle", "it lacks e[18][cg][18]"),
        ("chess+king-of-the-hill", "chess", "where the game is over"),
        ("chess", "kingofthehill", "it lacks"),
        ("chess", "antichess", "it lacks"),
    ],
)
def test_an_engine_with_other_rules_is_refused(program, game, name, difference):
    with pytest.raises(InputError, match=f"rules are not those of.*{difference}"):
        prepared(game, f"cmd={program('fairy-stockfish')},option.UCI_Variant={name}")


@pytest.mark.parametrize(
    ("game", "name", "settings"),
    [
        ("chess:start=960", "stockfish", ""),
        ("chess:start=960", "fairy-stockfish", ",option.UCI_Variant=chess"),
        (
            "chess:start=r3k2r/pppppppp/8/8/8/8/PPPPPPPP/R3K2R w KQkq - 0 1,name=Rooks",
            "stockfish",
            "",
        ),
        pytest.param("chess+three-check", "fairy-stockfish", "", marks=pytest.mark.thorough),
    ],
)
def test_an_engine_with_the_same_rules_is_taken(program, game, name, settings):
    assert prepared(game, f"cmd={program(name)}{settings}")


@pytest.mark.parametrize("settings", ["", ",option.UCI_Variant=mine"])
def test_an_engine_reads_a_variant_from_a_file(program, tmp_path, settings):
    (file := tmp_path / "mine.ini").write_text("[mine:chess]\npromotionPieceTypes = qrb\n")
    settings = f"cmd={program('fairy-stockfish')}{settings},option.VariantPath={file}"
    assert prepared("chess:promotions=QRB", settings)
    with pytest.raises(InputError, match="does not exist"):
        prepared("chess:promotions=QRB", f"{settings}.missing")


def test_an_engine_without_perft_is_not_checked(engine, tmp_path):
    (tmp_path / "failed").touch()
    assert prepared("chess:start=" + chess.STARTING_FEN.replace("KQkq", "-"), engine("none")[4:])


def test_an_engine_that_makes_progress_toward_its_limit_is_waited_for(engine):
    with closing(make_bot(f"{engine('g1f3')},nodes=9")) as bot:
        bot.prepare(make_game("chess"))
        bot.timeout = 1
        assert bot.think(make_game("chess").start()).nodes == 8
