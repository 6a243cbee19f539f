"""`rexlab uci` as its clients see it: a real process, spoken to over pipes."""

import signal
import subprocess
from time import monotonic

import chess
import chess.engine
import pytest

import bench
from bench.jobs.worker import python_command
from bench.players.engine import Engine
from bench.players.uci import UciBot
from bench.uci.go import Go
from bench.uci.options import offered
from bench.uci.thinker import Thinker
from search.alphabeta.searcher import DEFAULT_HASH, MAX_HASH

# A shell makes its background jobs ignore Ctrl-C, so the handler is put back.
CODE = "import signal, bench.cli; signal.signal(2, signal.default_int_handler)"
COMMAND = [*python_command(f"{CODE}; sys.exit(bench.cli.main())"), "uci"]
PATIENCE = 600
MATE_IN_TWO = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"


class Talk(Engine):
    def until(self, text, last):
        deadline, lines = monotonic() + PATIENCE, []
        self.send(text, deadline)
        while not (lines and lines[-1].startswith(last)):
            lines.append(self.receive(deadline))
        return lines

    def best(self, text):
        return self.until(text, "bestmove")[-1].split()[1]


@pytest.fixture(scope="module")
def process():
    talk = Talk(COMMAND)
    yield talk
    talk.quit()


@pytest.fixture
def talk(process):
    process.until("setoption name UCI_Variant value chess\nucinewgame\nisready", "readyok")
    return process


@pytest.fixture(scope="module")
def client():
    with chess.engine.SimpleEngine.popen_uci(COMMAND, timeout=PATIENCE) as engine:
        yield engine


@pytest.mark.parametrize(
    "limit",
    [
        chess.engine.Limit(nodes=1500),
        chess.engine.Limit(depth=2),
        chess.engine.Limit(white_clock=0.1, black_clock=0.1, white_inc=0.001, black_inc=0.001),
    ],
)
def test_python_chess_plays_whole_games(client, limit):
    board, game = chess.Board(), object()
    while not board.is_game_over():  # this goes on past the draws that must be claimed
        move = client.play(board, limit, game=game).move
        assert move in board.legal_moves
        board.push(move)
    assert board.ply() > 10


def test_python_chess_can_ponder(client):
    board, game = chess.Board(), object()
    for _ in range(4):
        played = client.play(board, chess.engine.Limit(time=0.02, depth=4), game=game, ponder=True)
        board.push(played.move)
        board.push(played.ponder or next(iter(board.legal_moves)))
    assert board.is_valid()


def test_info_gives_mates_in_moves_for_both_sides(client):
    board = chess.Board(MATE_IN_TWO)
    info = client.analyse(board, chess.engine.Limit(mate=2))
    assert (info["score"].relative.mate(), info["pv"][0].uci()) == (2, "a1a6")
    assert {"depth", "nodes", "nps", "time"} <= info.keys()
    board.push(info["pv"][0])
    assert client.analyse(board, chess.engine.Limit(mate=2))["score"].relative.mate() == -1


def test_depth_nodes_and_searchmoves_limit_the_search(client):
    board, only = chess.Board(), [chess.Move.from_uci("a2a3"), chess.Move.from_uci("h2h4")]
    assert client.analyse(board, chess.engine.Limit(depth=5))["depth"] == 5
    assert 3000 <= client.analyse(board, chess.engine.Limit(nodes=3000))["nodes"] <= 3100
    assert client.play(board, chess.engine.Limit(depth=3), root_moves=only).move in only


def test_each_side_uses_its_own_clock(talk):
    day = 86_400_000
    assert talk.best(f"position startpos\ngo wtime 20 btime {day} binc {day} movestogo 1")
    assert talk.best(f"position startpos moves e2e4\ngo wtime {day} winc {day} btime 20")


def test_isready_is_answered_during_a_search(talk):
    talk.until("go infinite", "info depth 3")
    assert not any(line.startswith("bestmove") for line in talk.until("isready", "readyok"))
    assert talk.best("stop") in bench.make_game("chess").start().moves


@pytest.mark.parametrize(("go", "release"), [("infinite", "stop"), ("ponder depth 3", "ponderhit")])
def test_the_move_is_held_back_until_it_is_asked_for(talk, go, release):
    talk.until(f"position fen k7/8/1K6/8/8/8/8/7R w - - 0 1\ngo {go}", "info depth 3")
    for _ in range(20):
        assert not any(line.startswith("bestmove") for line in talk.until("isready", "readyok"))
    assert talk.best(release) == "h1h8"


def test_ponderhit_starts_the_clock(talk):
    talk.until("go ponder wtime 100 btime 100", "info depth 6")
    assert talk.best("ponderhit")


def test_a_stop_ends_its_own_search_and_no_later_one(talk):
    for _ in range(10):
        assert talk.best("go infinite\nstop") != "(none)"
        assert talk.until("stop\ngo depth 7", "bestmove")[-2].startswith("info depth 7 ")


@pytest.mark.parametrize(
    "position",
    [
        "startpos moves" + " g1f3 g8f6 f3g1 f6g8" * 60,
        "fen 4k3/8/8/8/8/8/8/R3K3 w - - 140 200",
        "fen 4k3/8/8/8/8/8/8/4K3 w - - 0 1",
    ],
    ids=["repetition", "no progress", "material"],
)
def test_play_goes_on_past_a_draw_that_the_gui_did_not_claim(talk, position):
    lines = talk.until(f"position {position}\ngo depth 4", "bestmove")
    board = chess.Board(position[4:] if position.startswith("fen") else chess.STARTING_FEN)
    assert chess.Move.from_uci(lines[-1].split()[1]) in board.legal_moves
    assert not any("string" in line for line in lines)


def test_a_finished_game_has_no_move(talk):
    lines = talk.until("position startpos moves f2f3 e7e5 g2g4 d8h4\ngo depth 1", "bestmove")
    assert lines[-2:] == ["info depth 0 score mate 0", "bestmove (none)"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("hello there", "unknown command"),
        ("\0\x1b ☃", "unknown command"),
        pytest.param("x" * 3_000_000 + " quit", "a line of over", id="long"),
        ("setoption", "expected setoption"),
        ("setoption name Hsah value 1", "unknown option"),
        ("setoption name Hash", "whole number"),
        ("setoption name Hash value -1", "must be from 1"),
        ("setoption name Ponder value perhaps", "unknown Ponder value"),
        ("setoption name UCI_Variant value eex", "Did you mean 'eeex'"),
    ],
)
def test_a_malformed_command_is_named_and_changes_nothing(talk, line, cause):
    lines = talk.until(f"position fen {MATE_IN_TWO}\n{line}\ngo mate 2", "bestmove")
    assert lines[0].startswith("info string") and cause in lines[0]
    assert lines[-1] == "bestmove a1a6"


@pytest.mark.parametrize(
    ("position", "cause"),
    [
        ("", "expected position"),
        ("startpos e2e4", "expected position"),
        ("fen", "bad chess position"),
        ("fen 8/8/8/8/8/8/8/8 w - - 0 1", "bad chess position"),
        ("startpos moves e2e4 e2e4", "illegal move"),
        ("startpos moves f2f3 e7e5 g2g4 d8h4 a2a3", "the game is over"),
        pytest.param("startpos moves" + " g1f3 g8f6 f3g1 f6g8" * 60_000, "a line of", id="long"),
    ],
)
def test_after_a_refused_position_there_is_no_move_until_the_next_one(talk, position, cause):
    good = f"position fen {MATE_IN_TWO}"
    lines = talk.until(f"{good}\nposition {position}\ngo depth 1", "bestmove")
    assert lines[0].startswith("info string") and cause in lines[0]
    assert lines[-1] == "bestmove (none)"
    assert talk.best("go infinite\nstop") == "(none)"
    assert talk.best(f"{good}\ngo mate 2") == "a1a6"


@pytest.mark.parametrize(
    "position",
    [
        "4k2r/8/8/8/8/8/8/R3K3 w Ah - 0 1",
        "4k2r/8/8/8/8/8/8/R3K3 w Ah - 0 1 moves e1c1",
        "r3k3/8/8/8/8/8/8/4K2R b KQkq - 0 1 moves e8c8",
        "4k3/8/8/4P3/8/8/8/4K3 w - d6 0 1",
        "4k3/8/8/3pP3/8/8/8/4K3 w - d6 moves e5d6",
        "4k3/8/8/8/8/8/8/R3K3 b",
        "4k3/8/8/8/8/8/8/R3K3 w - - 0 0",
        "4k3/P7/8/8/8/8/8/4K3 w - - 0 1 moves a7a8Q",
    ],
)
def test_a_loose_fen_is_read_as_stockfish_reads_it(talk, program, position):
    peer = Talk([program("stockfish")])
    try:
        lines = peer.until(f"position fen {position}\ngo perft 1", "Nodes searched")
    finally:
        peer.quit()
    moves = [line.removesuffix(": 1") for line in lines if line.endswith(": 1")]
    for move in moves:
        assert talk.best(f"position fen {position}\ngo depth 1 searchmoves {move}") == move
    assert talk.best("go depth 2") in moves


@pytest.mark.parametrize(("movetime", "seconds"), [(1000, 0.7), (200, 0)])
def test_move_overhead_comes_off_movetime(movetime, seconds):
    defaults = {option.name: option.default for option in offered("chess").values()}
    thinker = Thinker(defaults, print)
    thinker.set_option("Move Overhead", "300")
    assert thinker._seconds(Go(f"movetime {movetime}"), 0) == pytest.approx((seconds, seconds))


def test_a_new_game_is_announced_and_loaded_as_soon_as_it_is_chosen(processes):
    code = """
from bench.uci.go import Go
from bench.uci.options import offered
from bench.uci.thinker import Thinker
from search.compiler.jit import Kernel

thinker = Thinker({option.name: option.default for option in offered("chess").values()}, print)
thinker.set_option("UCI_Variant", "jurassic")
print("the clock starts")
Kernel.compile = None
thinker.set_position("startpos")
print(thinker.think(Go("depth 1")))
"""
    out, err = processes.python("-c", code).communicate()
    notice, clock, *_, best = out.splitlines()
    assert notice.startswith("info string loading jurassic") and clock == "the clock starts"
    assert best in bench.make_game("jurassic").start().moves, err


@pytest.mark.parametrize(
    "limits",
    [
        "depth", "depth x", "depth 0", "depth -3", "nodes 0", "movetime 0", "movetime 1.5",
        "wtime -50 btime -50", "btime 100", "wtime 30 movestogo 0", "mate 0 nodes 99", "sideways",
        "depth 1 searchmoves e2e5", "depth 1 searchmoves resign", "depth 1 nodes " + "9" * 30,
        "depth 1 wtime " + "9" * 5000,
    ],
    ids=lambda text: text[:30],
)  # fmt: skip
def test_a_malformed_go_still_gets_a_legal_move(talk, limits):
    assert chess.Move.from_uci(talk.best(f"go {limits}")) in chess.Board().legal_moves


def test_go_without_a_limit_is_infinite():
    assert Go("").infinite and Go("searchmoves e2e4").infinite and not Go("depth 1").infinite


def test_case_spaces_and_unknown_first_words_do_not_matter(talk):
    assert talk.best(f"\ufeffjoho  POSITION\tFEN {MATE_IN_TWO} \r\n\r\n Go  Mate 2\r") == "a1a6"


def test_the_evaluation_can_be_chosen_and_missing_weights_are_not_played_with(talk):
    lines = talk.until("setoption name weights value no such.json\ngo depth 1", "bestmove")
    assert "no such.json" in lines[0] and lines[-1] == "bestmove (none)"
    talk.until("setoption name Weights value <empty>\nisready", "readyok")
    lines = talk.until("setoption name Evaluation value Rules\ngo depth 4", "bestmove")
    talk.until("setoption name Evaluation value tuned\nisready", "readyok")
    bot = bench.make_bot("alphabeta:depth=4,eval=rules,hash=16")
    found = bot.analyse(bench.make_game("chess").start())
    assert f"score cp {found.score} nodes {found.nodes} " in lines[-2]


def test_the_hash_option_has_the_bot_s_limits():
    option = offered("chess")["hash"]
    assert (int(option.default), option.high) == (DEFAULT_HASH, MAX_HASH)


@pytest.mark.parametrize("spec", ["eeex", "jurassic:armies=equal"])
def test_uci_variant_chooses_the_game_and_its_notation(talk, spec):
    state = bench.make_game(spec).start()
    first = talk.best(f"setoption name UCI_Variant value {spec}\ngo depth 2")
    assert first in state.moves
    reply = talk.best(f"position fen {state.position} moves {first}\ngo depth 2")
    assert reply in state.play(first).moves


def test_our_own_uci_bot_plays_a_whole_game_of_jurassic():
    game, rival = bench.make_game("jurassic"), bench.make_bot("random")
    bot = UciBot(COMMAND, {}, nodes=3000)
    state = game.start(seed=3)
    try:
        while state.outcome is None:
            state = state.play((bot, rival)[state.side].choose(state))
    finally:
        bot.close()
    assert state.outcome.winner == 0


def test_uci_is_answered_without_numba(processes):
    code = "from bench.cli import main; import sys; main(['uci']); print('numba' in sys.modules)"
    lines = processes.python("-c", code, stdin=subprocess.PIPE).communicate("uci\n")[0].splitlines()
    assert lines[0].startswith("id name rexlab") and lines[-2:] == ["uciok", "False"]


def test_piped_commands_are_completed_before_the_engine_exits(processes):
    engine = processes.python("-m", "bench", "uci", "eeex", stdin=subprocess.PIPE)
    lines = engine.communicate("go depth 6\ngo infinite", PATIENCE)[0].splitlines()
    ends = [index for index, line in enumerate(lines) if line.startswith("bestmove")]
    assert (engine.returncode, len(ends)) == (0, 2)
    assert lines[ends[0] - 1].startswith("info depth 6 ")


@pytest.mark.parametrize("ending", ["quit", "Ctrl-C", "the GUI dies"])
def test_a_long_search_does_not_keep_the_engine_alive(ending):
    talk = Talk(COMMAND)
    talk.until("go depth 99", "info depth 2")
    process = talk.child.process
    if ending == "quit":
        talk.best("quit")
    elif ending == "Ctrl-C":
        process.send_signal(signal.SIGINT)
    else:
        process.stdin.close()
        process.stdout.close()
    assert process.wait(60) == (130 if ending == "Ctrl-C" else 0)


def test_an_unknown_game_is_refused_at_the_start(refused):
    assert "Did you mean 'eeex'" in refused("uci", "eex")
