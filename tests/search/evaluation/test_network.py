"""Network files, and which evaluation a bot plays with."""

import json
import random
import re
from dataclasses import replace
from hashlib import sha256

import numpy as np
import pytest

import bench
from bench.games import GAMES
from search.evaluation.network import network_for, read_network, shipped_network
from search.inputs.errors import InputError
from tests.conftest import ROOT
from tests.reference.network import random_network

CHESS = bench.make_game("chess")
SHIPPED = [*GAMES, "chess+three-check", "chess+king-of-the-hill", "chess+losing"]
GOOD = replace(random_network(CHESS, 32), commands=("rexlab train a", "rexlab train b"))


def with_head(**changes):
    """A file with a sound checksum, as a faulty program could write it."""
    head, _, tables = GOOD.to_bytes()[:-32].partition(b"\n")
    content = json.dumps(json.loads(head) | changes).encode() + b"\n" + tables
    return content + sha256(content).digest()


@pytest.mark.parametrize("spec", SHIPPED)
def test_a_shipped_network_names_its_game_and_its_command(spec):
    network, own = shipped_network(bench.make_game(spec)), re.sub("eeex(-fixed)?", "chess", spec)
    assert network.game == own
    assert network.commands[-1].startswith(f"rexlab train {own} ")


def test_the_shipped_networks_are_small():
    sizes = [file.stat().st_size for file in ROOT.glob("*/networks/*.nnue")]
    assert len(sizes) >= 5 and sum(sizes) <= 20_000_000


def test_a_file_reads_back_whole(tmp_path):
    (tmp_path / "a.nnue").write_bytes(GOOD.to_bytes())
    read = network_for(CHESS, tmp_path / "a.nnue")
    assert (read.game, read.commands) == ("chess", GOOD.commands)
    assert all(np.array_equal(read.tables[name], table) for name, table in GOOD.tables.items())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "not a rexlab network"),
        (lambda: b'{"format": 1, "weights": {}}' * 9, "not a rexlab network"),
        (lambda: GOOD.to_bytes()[:-1000], "cut short"),
        (lambda: GOOD.to_bytes()[:100], "damaged"),
        (lambda: GOOD.to_bytes().replace(b"\n", b"\r\n"), "checksum"),
        (lambda: with_head(format=3), "format 3"),
        (lambda: with_head(hidden=1024), "1024 hidden units"),
        (lambda: with_head(hidden=64), "weights, not"),
        (lambda: with_head(planes=None), "damaged"),
        (lambda: with_head(planes=list("abcdefgh")), "features are not those of chess"),
        (lambda: with_head(linear={"tempo": 3}), "tempo needs"),
        (lambda: random_network(bench.make_game("jurassic"), 32).to_bytes(), "jurassic, not for"),
        (lambda: random_network(bench.make_game("chess+pass"), 32).to_bytes(), "pass, not for"),
    ],
)
def test_a_wrong_file_is_refused_with_the_cause(tmp_path, refused, content, cause):
    (tmp_path / "a.nnue").write_bytes(content())
    assert cause in refused("analyse", "chess", f"mcts:net={tmp_path / 'a.nnue'}")


def test_a_change_to_any_byte_is_noticed(tmp_path):
    rng, good = random.Random(0), GOOD.to_bytes()
    for at in [*range(0, 400, 3), *rng.sample(range(len(good)), 50), len(good) - 1]:
        (tmp_path / "a.nnue").write_bytes(good[:at] + bytes([good[at] ^ 4]) + good[at + 1 :])
        with pytest.raises(InputError):
            read_network(tmp_path / "a.nnue")


@pytest.mark.parametrize("bot", ["alphabeta:depth=2,", "mcts:sims=50,", "greedy:"])
def test_the_network_is_the_default(bot):
    state = CHESS.start().play_all("e2e4 d7d5 b1c3 c8e6")
    file = CHESS.evaluation.network_file
    default, *same, tuned = (
        bench.make_bot(bot + setting).think(state)
        for setting in ("", "eval=net", "net=chess", f"net={file}", "eval=tuned")
    )
    assert same == [default] * 3 and default.score != tuned.score


def test_a_game_without_a_network_has_tuned_weights_and_may_borrow_one():
    game = bench.make_game("chess+extinction")
    bench.make_bot("alphabeta").check(game)
    bench.make_bot("alphabeta:net=chess").check(game)
    with pytest.raises(InputError, match="rexlab train"):
        bench.make_bot("alphabeta:eval=net").check(game)
    with pytest.raises(InputError, match="features"):
        bench.make_bot("alphabeta:net=jurassic").check(game)


@pytest.mark.parametrize("settings", ["eval=rules,net=a", "net=a,weights=b", "eval=net,weights=b"])
def test_two_evaluations_at_once_are_refused(settings):
    with pytest.raises(InputError, match="not both"):
        bench.make_bot(f"alphabeta:{settings}")
