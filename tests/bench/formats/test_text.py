"""Encodings, archives, and the limits on what a file may hold."""

import bz2
import gzip
import lzma
import struct
import tracemalloc
import zipfile

import pytest
from xopen import xopen

from bench import InputError, rate
from bench.formats import pgn, text
from bench.formats.text import read_lines

TAGS = '[White "Ståhlberg"]\n[Black "Réti"]\n[Result "½–½"]\n'


def lines(path, content):
    path.write_bytes(content)
    return [line for _, line in read_lines(path)]


PACKS = {"": bytes, ".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress}


@pytest.mark.parametrize("encoding", text.ENCODINGS)
@pytest.mark.parametrize("ending", PACKS)
def test_every_encoding_is_read_from_every_archive(tmp_path, encoding, ending):
    content = PACKS[ending](TAGS.encode(encoding))
    assert lines(tmp_path / f"games.pgn{ending}", content) == TAGS.splitlines()


def test_zstandard_is_read_as_lichess_packs_its_games(tmp_path):
    """pzstd puts a skippable frame, which holds its size, before each frame."""
    with xopen(path := tmp_path / "games.pgn.zst", "w", threads=0) as file:
        file.write(TAGS)
    frame = path.read_bytes()
    content = 2 * (struct.pack("<III", 0x184D2A50, 4, len(frame)) + frame)
    assert lines(path, content) == TAGS.splitlines() * 2


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "utf-32"])
@pytest.mark.parametrize("place", [0, 16_383, 16_384, 300_000])
def test_one_accent_anywhere_in_a_long_file_is_read(tmp_path, encoding, place):
    written = ("1. e4 e5\n" * 40_000)[:place] + "é\n" + "1. d4 d5\n" * 10_000
    assert lines(tmp_path / "games.pgn", written.encode(encoding)) == written.splitlines()


@pytest.mark.parametrize("shift", range(3))
def test_a_long_file_in_another_script_is_read_wherever_its_sample_ends(tmp_path, shift):
    written = "e" * shift + "{丁立人}" * 10_000
    assert lines(tmp_path / "games.pgn", written.encode()) == [written]


def test_a_file_that_turns_to_another_encoding_is_refused_with_the_place(tmp_path):
    content = TAGS.encode() + b"e4\n" * 50_000 + TAGS.encode("cp1252")
    with pytest.raises(InputError, match=r"not all in one encoding, as at .*Ståhl"):
        lines(tmp_path / "games.pgn", content)


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress])
def test_a_damaged_archive_is_refused(tmp_path, pack):
    whole = pack(TAGS.encode() * 100)
    for content in (whole[:-9], whole[:30] + bytes(10) + whole[40:]):
        with pytest.raises(InputError, match="games: the archive cannot be read"):
            lines(tmp_path / "games", content)


@pytest.mark.parametrize(
    ("start", "filling", "cause"),
    [
        ("", "e4 e5 " * 20 + "\n", "line 1: this game has over 5,000,000 characters"),
        ("e4 {", "words " * 20 + "\n", "line 1: this game has over 5,000,000 characters"),
        ("", "(" * 100 + "\n", "line 1: .* 300,000 lines, comments and variations"),
        ("", '[Site "?"]\n', "line 1: this game has over 1,000 tags"),
        ("", "e4 ", "line 4: over 1,000,000 characters long"),
    ],
    ids=["moves", "comment", "variations", "tags", "line"],
)
def test_an_endless_game_is_refused_in_little_memory(tmp_path, start, filling, cause):
    megabyte = gzip.compress(filling.encode() * (10**6 // len(filling)))
    path = tmp_path / "games.pgn.gz"
    path.write_bytes(gzip.compress((TAGS + start).encode()) + megabyte * 45)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=cause):
            rate(path)
        assert tracemalloc.get_traced_memory()[1] < 50_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("filling", [b"\n", b"% x\n", b"\n" * 1000 + b"e4\n"], ids=len)
def test_endless_blank_lines_are_refused(tmp_path, filling):
    with pytest.raises(InputError, match="over 1,000,000 lines are blank or comments"):
        lines(tmp_path / "book.gz", gzip.compress(filling * (1_100_000 // filling.count(b"\n"))))


def test_a_large_file_may_have_many_blank_lines(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "MAX_IDLE_LINES", 10)
    assert len(lines(tmp_path / "book", b"e4\n\n\n\n" * 100)) == 400


def test_an_archive_that_unpacks_too_far_is_refused_before_its_first_line(tmp_path):
    path = tmp_path / "book.gz"
    path.write_bytes(gzip.compress(b"e2e4\n" * 200_000) * 51)
    with pytest.raises(InputError, match="unpacks to over 50,000,000 bytes"):
        next(read_lines(path))


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2])
def test_a_zip_has_the_same_limit(tmp_path, monkeypatch, method):
    with zipfile.ZipFile(path := tmp_path / "book.zip", "w", method) as archive:
        archive.writestr("book.epd", "e2e4\n" * 100_000)
    assert next(read_lines(path)) == (1, "e2e4")
    monkeypatch.setattr(text, "MAX_UNPACKED", 200_000)
    with pytest.raises(InputError, match="unpacks to over 200,000 bytes"):
        next(read_lines(path))


def test_a_game_may_be_as_long_as_a_tournament_allows_and_no_longer(tmp_path):
    (path := tmp_path / "games.pgn").write_text(TAGS + "Nf3 Nf6\n" * (pgn.MAX_PLIES // 2), "utf-8")
    assert rate(path).games == 1
    path.write_text(path.read_text("utf-8") + "e4", "utf-8")
    with pytest.raises(InputError, match="line 1: this game has over 100,000 plies"):
        rate(path)


def test_only_games_without_a_partner_count_towards_their_limit(tmp_path, monkeypatch):
    monkeypatch.setattr("bench.tournament.rate.MAX_WAITING", 3)
    game = '[White "{}"]\n[Black "{}"]\n[Result "1-0"]\n\n'.format
    (path := tmp_path / "games.pgn").write_text((game("a", "b") + game("b", "a")) * 9)
    assert rate(path).games == 18
    path.write_text(game("a", "b") * 4)
    with pytest.raises(InputError, match="over 3 games have no partner"):
        rate(path)
