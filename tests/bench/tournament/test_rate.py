import gzip
import tracemalloc

import pytest

from bench import rate
from bench.tournament.records import GameRecord


def game(white, black, result, moves="1. e4", **tags):
    tags = {"Event": "?", "White": white, "Black": black, "Result": result} | tags
    return "".join(f'[{k} "{v}"]\n' for k, v in tags.items()) + f"\n{moves} {result}\n\n"


@pytest.fixture
def pgn(tmp_path):
    def pgn(*games, save=str.encode):
        (tmp_path / "games.pgn").write_bytes(save("".join(games)))
        return tmp_path / "games.pgn"

    return pgn


@pytest.mark.parametrize(
    "marks",
    [
        [{"Round": 1}, {"Round": 2}],
        [{"FEN": "4k3/8/8/8/8/8/8/R3K3 w - - 0 1"}, {}],
        [{"moves": "1. e4 {book} e5"}, {"moves": "1. d4 {book} d5"}],
    ],
)
def test_games_that_finished_out_of_order_find_their_partners(pgn, marks):
    first, second = marks
    file = pgn(
        game("a", "b", "1-0", **first),
        game("a", "b", "0-1", **second),
        game("b", "a", "1-0", **second),
        game("b", "a", "0-1", **first),
    )
    assert rate(file).pairs[0].pentanomial == (1, 0, 0, 0, 1)


def test_single_games_count_and_unfinished_or_nameless_ones_do_not(pgn):
    lost = game("a", "b", "0-1", "1. d4", Termination="Time forfeit")
    results = rate(pgn(game("a", "b", "1-0"), lost, game("b", "a", "*"), game("?", "a", "1-0")))
    assert (results.games, results.unpaired, results.pairs[0].score) == (2, 2, 0.5)
    assert {s.name: s.forfeits for s in results.standings} == {"a": {"time forfeit": 1}, "b": {}}


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("latin-1"),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: gzip.compress(text.replace("\n\n", "\n").encode()),
    ],
)
def test_however_a_pgn_is_saved_it_rates_the_same(pgn, save):
    games = game("Müller", "b", "1-0", "1. e4 {0-1} (1. d4) $1"), game("b", "Müller", "1/2-1/2")
    (match,) = rate(pgn(*games, save=save)).pairs
    assert (match.first, match.pentanomial) == ("Müller", (0, 0, 0, 1, 0))


def test_a_name_that_the_terminal_cannot_show_does_not_stop_the_table(pgn, processes, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    command = processes.python("-m", "bench", "rate", pgn(game("Müller", "b", "1-0")))
    assert "M?ller against b" in command.communicate()[0]


def test_kasparov_lost_to_deep_blue_by_a_point(shared, rexlab):
    (match,) = rexlab("rate", shared / "pgn" / "kasparov-deep-blue-1997.pgn")["pairs"]
    assert "Kasparov" in match["first"]
    assert (match["wins"], match["draws"], match["losses"]) == (1, 3, 2)
    assert match["pentanomial"] == [0, 1, 2, 0, 0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "nothing to rate"),
        ("hello\n", "line 1: expected a game's PGN tags"),
        ("\0\1", "line 1: this is a binary file"),
        (game("a", "b", "1-0").replace("e4 1-0", "e4 0-1"), "but the moves end 0-1"),
        (game("a", "b", "1-0", "1. e4 {") + game("b", "a", "1-0", "{}"), "line 6: this comment"),
    ],
)
def test_what_cannot_be_rated_is_refused(pgn, refused, text, cause):
    assert cause in refused("rate", pgn(text))


def test_a_file_given_twice_is_refused(pgn, refused):
    assert "twice" in refused("rate", *[pgn(game("a", "b", "1-0"))] * 2)


@pytest.mark.parametrize("name", ["games.jsonl", "games.pgn"])
def test_games_are_read_as_a_stream(tmp_path, name):
    def peak(count):
        with (tmp_path / name).open("wb") as file:
            for n in range(count):
                sides, moves = ("a", "b")[:: -1 if n % 2 else 1], [f"m{n}"] * 20
                record = GameRecord(n, n // 2, "chess", *sides, "", moves, "1-0", "mate")
                text = game(*sides, "1-0", " ".join(moves), Round=n // 2)
                file.write(text.encode() if name.endswith("pgn") else record.line())
        tracemalloc.start()
        try:
            assert rate(tmp_path / name).games == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(100) + 40 * 2000 > peak(2000)  # each game leaves only its fingerprint


def test_a_file_of_tags_alone_counts_every_game(pgn):
    played = [("a", "b", "1-0"), ("b", "a", "½–½"), ("a", "b", "0-1"), ("b", "a", "0-1")]
    tags = '[White "{}"]\n[Black "{}"]\n[Result "{}"]\n'.format
    (match,) = rate(pgn(*(tags(*each) for each in played))).pairs
    assert (match.first, match.wins, match.draws, match.losses) == ("a", 2, 1, 1)


def test_a_game_that_was_forfeited_unplayed_is_left_out(pgn, caplog):
    file = pgn(game("a", "b", "½–½"), game("b", "a", "0-0", ""), game("b", "a", "+/-", ""))
    assert (rate(file).games, rate(file).pairs[0].draws) == (1, 1)
    assert "2 games without a result" in caplog.text


def test_only_games_of_one_variant_are_a_pair_whatever_it_is_called(pgn, caplog):
    first = game("a", "b", "1-0", Variant="3check")
    assert rate(pgn(first, game("b", "a", "1-0", Variant="Three-check"))).unpaired == 0
    assert not caplog.text
    assert rate(pgn(first, game("b", "a", "1-0"))).unpaired == 2
    assert "different games: 'chess', 'chess+three-check'" in caplog.text
