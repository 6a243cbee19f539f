import gzip
import io
import zipfile

import chess
import chess.pgn
import pytest

from bench import InputError, Opening, make_game
from bench.formats import books
from bench.formats.books import read_book

START = chess.STARTING_FEN
PASSANT = "rnbqkbnr/ppp1p1pp/8/3pPp2/8/8/PPPP1PPP/RNBQKBNR w KQkq f6 0 1"
ENDING = "4k3/8/8/8/8/8/4P3/4K3 b - - 0 1"
EPD = f"{PASSANT}\n{ENDING}\n"
PGN = '[White "Müller"]\n[Result "*"]\n\n1. e4 e5 2. Nf3 *\n\n[White "B"]\n\n1. d4 d5 1-0\n'
PGN_OPENINGS = [Opening(START, ("e2e4", "e7e5", "g1f3")), Opening(START, ("d2d4", "d7d5"))]


def zipped(data, *names):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names:
            archive.writestr(name, data)
    return buffer.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(content, game="chess", count=1000, **options):
        path = tmp_path / ("book.zip" if content[:2] == b"PK" else "book")
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_book(path, make_game(game), count, **options)

    return read


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("latin-1"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: ("\n# by José\n" + text.replace("\n", "  \n\n")).encode(),
        lambda text: text.rstrip().encode(),
        lambda text: gzip.compress(text.encode("utf-8-sig")),
        lambda text: zipped(text, "books/a.txt", "__MACOSX/books/._a.txt"),
    ],
)
def test_however_a_book_is_saved_it_reads_the_same(read, save):
    assert read(save(EPD)) == [Opening(PASSANT), Opening(ENDING)]
    assert read(save(PGN)) == PGN_OPENINGS


@pytest.mark.parametrize(
    "tail", ["", ";", " ;", " 0 1;", ' bm exf6; id "a; b";', " 0 1 c0 x;", " 0 1 # note", " moves"]
)
def test_epd_operations_are_dropped_and_en_passant_survives(read, tail):
    (opening,) = read(PASSANT.removesuffix(" 0 1") + tail)
    assert opening == Opening(PASSANT)
    assert "e5f6" in make_game("chess").parse(opening.start).moves


def test_epd_counters_are_kept(read):
    assert read("4k3/8/8/8/8/8/4P3/4K3 b - - hmvc 7; fmvn 30;")[0].start.endswith(" 7 30")


def test_comments_variations_and_glyphs_are_not_moves(read):
    text = """% escaped
[Event "a \\"b\\" [c]"] [Site "?"]
{ start
[%clk 1:00] ) } 1.e4! $1 (1. d4 {a ( brace} d5 (1... f5) 0-1) 1...e5?! ; rest ( of line
2. Nf3 +- *

1. d4 d5 1/2-1/2"""
    assert read(text) == PGN_OPENINGS


def test_games_need_neither_tags_nor_results_between_them(read):
    assert read("1. e4 (\n1. c4)\n1... e5 2. Nf3\n1.d4\n1. ... d5") == PGN_OPENINGS


def test_openings_may_be_moves_or_positions_in_the_games_own_notation(read):
    assert read("e2e4 e7e5 Nf3\nposition startpos moves d2d4 d7d5") == PGN_OPENINGS
    for spec in ("eeex", "jurassic"):
        start, moves = make_game(spec).opening(3)
        end = start.play_all(moves).position
        text = f"{start.position} moves {' '.join(moves)}\n{end};\n"
        assert read(text, spec) == [Opening(start.position, moves), Opening(end)]


def test_a_chess_book_serves_eeex(read):
    assert read(PGN, "eeex")[0].moves == ("13-31", "58-40", "6-23")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (EPD + "\n9/8/8/8/8/8/8/8 w - - 0 1", "line 4: bad chess position"),
        (EPD + "7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", "line 3: this opening is already over"),
        ("1. e4 e5\n2. Ke3 *", "line 2: illegal move 'Ke3'"),
        ("1. e4 e5\n2. Nf3 banana Nc6 *", "line 2: illegal move 'banana'"),
        ("1. f3 e5\n2. g4 Qh4# 0-1", "line 2: this opening is already over"),
        ("1. e4 {open\n e5 *\n" + PGN, "line 1: this comment is never closed"),
        ('1. e4 {open *\n\n[Event "?"]\n1. d4 {shut} e5 *', "line 1: this comment is never"),
        ("1. e4 (1. d4 *\n" + PGN, "line 1: this variation is never closed"),
        ('[White "A"]\n[FEN "8/8 w - - 0 1"]\n*', "line 2: bad chess position"),
        ('[White "A\n1. e4 *', "line 1: a tag must"),
        (b"\x89PNG\0\0", "line 1: this is a binary file"),
        (gzip.compress(EPD.encode() * 5000)[:-20], "the archive cannot be read"),
        (zipped(EPD, "a.epd", "b.epd"), "holds 2 files"),
        ("# nothing\n", "holds no opening"),
    ],
    ids=lambda value: value if len(value) < 45 and isinstance(value, str) else "",
)
def test_a_fault_is_reported_with_its_line_even_if_it_would_not_be_played(read, content, message):
    with pytest.raises(InputError, match=f"book.*{message}"):
        read(content, count=1)


def test_a_shuffle_follows_the_seed_and_a_longer_run_extends_it(read, monkeypatch):
    monkeypatch.setattr(books, "ALWAYS_CHECKED", 1)
    text = "\n".join(move.uci() for move in chess.Board().legal_moves)
    shuffled = read(text, shuffle=True, seed=1)
    assert shuffled != read(text) and sorted(shuffled) == sorted(read(text))
    assert shuffled[:5] == read(text, count=5, shuffle=True, seed=1)
    assert shuffled != read(text, shuffle=True, seed=2)


def test_of_a_huge_book_only_what_can_be_played_is_parsed(read, monkeypatch):
    parsed = []
    monkeypatch.setattr(books._Reader, "opening", lambda _, entry: parsed.append(entry[0]))
    read("e2e4\n" * 2_000_000, count=3000, shuffle=True)
    assert len(set(parsed)) == 3000 and max(parsed) > 1_990_000


def test_real_books_and_games_read_as_python_chess_reads_them(shared):
    game = make_game("chess")
    for path in [*shared.glob("books/*"), *shared.glob("pgn/*")]:
        with path.open(encoding="utf-8-sig") as file:
            if path.suffix == ".epd":
                boards = [chess.Board(line.strip().rstrip(";")) for line in file]
            else:
                boards = [g.end().board() for g in iter(lambda: chess.pgn.read_game(file), None)]
        ends = [game.parse(start).play_all(moves) for start, moves in read_book(path, game, 9999)]
        assert [chess.Board(end.position).fen() for end in ends] == [b.fen() for b in boards]


@pytest.mark.parametrize("game", ["chess+losing", "eeex-fixed+losing"])
@pytest.mark.parametrize("tag", ['[Variant "Antichess"]\n', ""])
def test_a_variants_book_is_read_by_its_rules(read, game, tag):
    """The queen on d2 gives no check, so White need not answer it."""
    (opening,) = read(f"{tag}1. e3 b5 2. Bxb5 Nc6 3. Bxc6 dxc6 4. Qh5 Qxd2 5. Qxh7 *", game)
    start = make_game(game).start()
    moves = "e2e3 b7b5 f1b5 b8c6 b5c6 d7c6 d1h5 d8d2 h5h7"
    assert start.play_all(opening.moves) == start.play_all(moves)


def test_move_numbers_need_no_dots(read):
    assert read("1 e4 e5 2 Nf3\n1 d4 d5") == PGN_OPENINGS


def test_an_opening_starts_after_a_null_move_unless_the_game_can_pass(read):
    board = chess.Board()
    for move in ("e4", "--"):
        board.push_san(move)
    assert read("1. e4 Z0 2. d4") == [Opening(board.fen(), ("d2d4",))]
    assert read("1. e4 Z0 2. d4", "chess+pass") == [Opening(START, ("e2e4", "0000", "d2d4"))]


def test_stale_rights_are_dropped_with_a_few_warnings(read, caplog):
    assert read((ENDING.replace("- -", "K e3") + "\n") * 50) == [Opening(ENDING)] * 50
    assert "book, line 1: the castling right K is dropped" in caplog.text
    assert len(caplog.records) == 6


def test_a_three_check_book_may_count_as_lichess_does(read):
    text = "4k3/8/8/8/8/8/8/R3K3 w - - {}\n".format
    book = read(text("0 1 +2+0") + text("1+3 bm Ra8+;"), "chess+three-check")
    assert book == [Opening(text("1+3 0 1").strip())] * 2
