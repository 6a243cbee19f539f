"""What the server refuses, and what stops its work."""

import json
import signal
import socket
import subprocess
import time
from http.client import HTTPConnection
from select import select
from urllib.parse import urlsplit

import psutil
import pytest

from bench import make_game
from tests.bench.server.conftest import serving

START = {"game": "chess", "start": make_game("chess").start_position(0)}
TREE = START | {"names": ["a", "b"], "nodes": [{}], "end": 0}


def send(server, question, body, headers=None):
    connection = HTTPConnection(urlsplit(server.address).netloc, timeout=300)
    text = body if isinstance(body, bytes) else json.dumps(body)
    connection.request("POST", f"/api/{question}", text, headers or {})
    return connection


def ask(*request):
    reply = send(*request).getresponse()
    return reply.status, reply.read().decode()


def test_it_listens_on_the_loopback_alone(server):
    listening = [c.laddr.ip for c in psutil.Process(server.pid).net_connections() if not c.raddr]
    assert listening == ["127.0.0.1"]


def test_another_host_or_origin_is_refused(server):
    assert ask(server, "rules", START, {"Origin": server.address.rstrip("/")})[0] == 200
    assert ask(server, "rules", START, {"Host": "board.example"})[0] == 400
    for origin in ("http://board.example", "null", "http://127.0.0.1:1"):
        assert ask(server, "rules", START, {"Origin": origin})[0] == 403


def test_a_request_cannot_name_a_file_or_a_program(server, tmp_path):
    mark, file = tmp_path / "ran", tmp_path / "mine.py"
    file.write_text(f"open({str(mark)!r}, 'w')")
    bots = [f"python:file={file}", f"uci:cmd=touch {mark}", f"alphabeta:EVAL={file}", "mcts:net=x"]
    for bot in [*bots, "alphabeta:hash=9999", "alphabeta:threads=99"]:
        status, text = ask(server, "search", START | {"bot": bot})
        assert status == 400 and "--bot" in text
    for game in (str(file), f"chess+{file}", "mine.toml"):
        record = dict(
            START, game=game, index=0, pair=0, white="a", black="b", moves=[], result="*", reason=""
        )
        for question, body in (
            ("rules", {"game": game}),
            ("inherit", {"record": record}),
            ("save", {"trees": [TREE | {"game": game}]}),
            ("read", START | {"text": f'[Variant "{game}"]\n\n1. e4 *'}),
        ):
            status, text = ask(server, question, body)
            assert status == 400 and "does not offer" in text
    assert not mark.exists()


@pytest.mark.parametrize(
    ("question", "body", "status"),
    [
        ("stop", START, 404),
        ("position", b"{", 400),
        ("position", b"\xff", 400),
        ("position", START | {"moves": ["e2e5"]}, 400),
        ("position", START | {"moves": ["g1f3"] * 3001}, 400),
        ("search", START | {"bot": "alphabeta", "lines": 6}, 400),
        ("search", START | {"bot": "alphabeta:nodes=inf"}, 400),
        ("inherit", START, 400),
        ("position", b'{"other":' + b"[" * 100_000 + b"]" * 100_000 + b"}", 400),
        ("line", START | {"line": ["e4", "e4"]}, 400),
        ("save", {"trees": [TREE | {"nodes": [{}, {"move": "e2e5"}]}]}, 400),
        ("save", {"trees": [TREE | {"nodes": [{}, {"move": "e2e4", "parent": 1}]}]}, 400),
        ("save", {"trees": [TREE | {"tags": [['A "b"]', "c"]]}]}, 400),
        ("stored", {"number": 3}, 400),
        ("read", START | {"text": " "}, 400),
        ("read", START | {"text": "x" * 1_000_001}, 413),
    ],
    ids=range(16),
)
def test_a_bad_request_gets_its_cause(server, question, body, status):
    found, text = ask(server, question, body)
    assert found == status and json.loads(text)["error"]


def searching(server):
    """A connection whose long search has begun, and the server's CPU time before that."""
    assert ask(server, "search", START | {"bot": "alphabeta:nodes=9"})[0] == 200
    process = psutil.Process(server.pid)
    before = process.cpu_times().user
    connection = send(server, "search", START | {"bot": "alphabeta:nodes=1000000000000"})
    while process.cpu_times().user < before + 0.5:
        time.sleep(0.05)
    return connection, before


def test_a_search_stops_when_its_asker_goes(server):
    (connection, before), process = searching(server), psutil.Process(server.pid)
    connection.close()
    while process.cpu_percent(0.5) > 5:
        pass
    assert process.cpu_times().user < before + 3  # left alone, it would run for ten seconds


def test_long_searches_keep_no_other_question_waiting(server):
    endless = START | {"bot": "alphabeta:nodes=1000000000000"}
    connections = [searching(server)[0], *(send(server, "search", endless) for _ in range(7))]
    assert ask(server, "position", START)[0] == 200
    assert ask(server, "reply", START | {"bot": "alphabeta:nodes=9"})[0] == 200
    assert select([each.sock for each in connections], [], [], 0)[0] == []
    for each in connections:
        each.close()


def test_ctrl_c_during_a_search_ends_the_server_quietly():
    with serving("chess", stderr=subprocess.PIPE) as server:
        connection, _ = searching(server)
        server.send_signal(signal.SIGINT)
        assert connection.getresponse().status == 503
        errors = server.communicate(timeout=60)[1].splitlines()
    assert [line for line in errors if not line.startswith("Compiling")] == []
    assert server.returncode == 130


def test_a_variation_that_cannot_be_played_is_kept_as_a_comment(server):
    status, text = ask(server, "read", START | {"text": "1. e4 e5 (1... -- 2. d4 {a plan}) *"})
    assert status == 200 and "Not playable: 1... -- 2. d4 (a plan)" in text


def test_a_game_with_no_variant_tag_is_chess_unless_it_cannot_be(server):
    for moves, game in (("1. e4 e5", "chess"), ("1. 13-31 58-40", "eeex")):
        (tree,) = json.loads(ask(server, "read", {"game": "eeex", "text": moves})[1])
        assert tree["game"] == game


def test_a_port_in_use_is_refused(refused):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in refused("serve", "--port", taken.getsockname()[1])
