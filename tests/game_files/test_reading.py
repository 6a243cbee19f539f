"""Game files and their options: what is read, and what is refused with its key and cause."""

import pickle
import shutil
import tracemalloc

import pytest

from bench import make_game
from bench.games import runs_a_file
from search import InputError
from tests.imports import ROOT

RAPTORS = 'base = "jurassic"\nname = "Long, raptors + 100%"\n\n[pieces.V]\nmoves = "W3"\n'
SMALL = 'base = "chess"\nfiles = 6\nranks = 6\n'


@pytest.fixture
def load(tmp_path):
    def read(content, suffix=""):
        path = tmp_path / "game.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return make_game(f"{path}{suffix}")

    return read


def test_a_games_spec_holds_its_rules_and_no_path(load, tmp_path):
    game = load(RAPTORS, ":armies=equal")
    assert game.title == "Long, raptors + 100%" and str(tmp_path) not in game.spec
    state = game.start().play("V@a1")
    (tmp_path / "game.toml").unlink()
    assert make_game(game.spec) == game and make_game(game.spec).variant["V"].moves == "W3"
    assert pickle.loads(pickle.dumps(state)) == state


def test_an_edited_file_is_read_again(load):
    assert load(RAPTORS) != load(RAPTORS.replace("W3", "W4"))


def test_an_option_replaces_the_files_value(load):
    assert load(RAPTORS, ":v=W4") == load(RAPTORS.replace("W3", "W4"))


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: "\n\n" + text.replace("base", "Base").replace('"jurassic"', '"Jurassic"'),
        lambda text: text.replace("pieces.V", "Pieces.v").replace("moves", "MOVES").rstrip(),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(load, saved):
    assert load(saved(RAPTORS)) == load(RAPTORS)


@pytest.mark.parametrize(
    ("spec", "plain"),
    [
        ("jurassic:V=W2,pile=vvvvuuttsspp,files=8,T.armour=w,given=", "jurassic"),
        ("chess:N=N,promotions=qrbn,double_step=true+atomic", "chess+atomic"),
    ],
)
def test_the_published_values_are_the_published_game(spec, plain):
    assert make_game(spec) == make_game(plain)


def test_other_values_of_a_piece_use_the_same_kernels():
    assert make_game("jurassic:V=W3,T.armour=,files=6").dtype == make_game("jurassic").dtype
    assert make_game("chess:N=NN").dtype == make_game("chess:start=960,Q=RN").dtype


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "base is missing"),
        ('base = "janggi"', "base janggi cannot be played.*bikjangRule"),
        ('base = "shoji"', "base 'shoji'"),
        ("base = jurassic", "not TOML"),
        ('base = "jurassic"\npiles = "PP"', "'piles'.*pile"),
        ('base = "jurassic"\nstart = "960"', "'start'"),
        ('base = "chess"\npile = "PP"', "'pile'"),
        ('base = "chess"\n[pieces.N]\narmour = "P"', "pieces.N 'armour'"),
        ('base = "jurassic"\n[pieces.V]\nmove = "W"', "'move'.*moves"),
        ('base = "jurassic"\n[piece.V]\nmoves = "W"', "'piece' must be"),
        ('base = "jurassic"\n[pieces.V]', "pieces.V' must be a table with keys"),
        ('base = "jurassic"\n[pieces.VV]\nmoves = "W"', "one letter"),
        ('base = "jurassic"\n[pieces.V]\nmoves = "X"', "pieces.V.moves.*not Betza"),
        ('base = "jurassic"\n[pieces.V]\nmoves = "nR"', "pieces.V.moves.*in nR"),
        ('base = "jurassic"\n[pieces.V]\nmoves = 3', "pieces.V.moves.*not Betza"),
        ('base = "jurassic"\n[pieces.A]\nname = "A"', "pieces.A.moves is missing"),
        ('base = "jurassic"\n[pieces.G]\nmoves = "W"', "general's tile"),
        ('base = "jurassic"\n[pieces.W]\narmour = "T"', "armour leads back to itself: T to W to T"),
        ('base = "jurassic"\n[pieces.W]\narmour = "Z"', "pieces.W.armour: Z is none"),
        ('base = "jurassic"\n[pieces.U]\nmoves = "D"', "pieces.U.moves.*written alike"),
        ('base = "jurassic"\n[pieces.U]\nmoves = "pR"', "pieces.U.moves.*written alike"),
        ('base = "jurassic"\n[pieces.U]\nchains = "maybe"', "pieces.U.chains"),
        ('base = "jurassic"\npile = "PPS"', "pile.*odd"),
        ('base = "jurassic"\npile = "PPXX"', "pile: X is none"),
        ('base = "jurassic"\npile = "PP"', "an army has 1"),
        ('base = "jurassic"\nfiles = 5', "an army has 6 pieces.*2 to 5"),
        ('base = "jurassic"\ngiven = "TTT"', "an army has 9"),
        ('base = "jurassic"\nranks = 9', "ranks.*4 to 8"),
        ('base = "jurassic"\nranks = 7.5', "'ranks' must be"),
        ('base = "jurassic"\nfiles = 8\nFILES = 7', "given twice"),
        ('base = "jurassic"\nname = "a\\u001bb"', "name.*one line"),
        ('base = "chess"\n[pieces.K]\nmoves = "gQ"', "king cannot hop"),
        ('base = "chess"\npromotions = "QK"', "promotions"),
        ('base = "chess"\npromotions = "QZ"', "promotions: Z is none"),
        ('base = "chess"\nstart = "960/960"', "start.*0 to 959"),
        ('base = "chess"\nstart = "8/8/8/8/8/8/8/K7 w - -"', "start: Black must have one king"),
        ('base = "chess"\nstart = "k7/8/8/8/8/8/8/R3K3 w - -"', "start:.*in check"),
        ('base = "chess"\nstart = "k6P/8/8/8/8/8/8/4K3 w - -"', "start: a pawn stands"),
        ('base = "chess"\nstart = "k7/8/8/8/8/8/8/3K3R w K -"', "start: the castling right K"),
        (SMALL, "start: a board of 6×6 needs a FEN"),
        (SMALL + 'start = "k5/6/6/6/6/4KR w K -"', "start:.*kingside_file"),
        (SMALL + 'start = "k7/8/8/8/8/8/8/4K3 w - -"', "start: the board has 8 ranks, not 6"),
        (
            'base = "chess"\n' + "".join(f'pieces.{k}.moves = "W"\n' for k in "ACDEFGHIJL"),
            "15 kinds",
        ),
        ('base = "chess"\n' + "#\n" * 60_000, "at most 100,000 characters"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_faulty_file_is_refused_with_its_name_key_and_cause(load, content, cause):
    with pytest.raises(InputError, match=f"game.toml.*{cause}"):
        load(content)


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("jurassic:pile=PPSV,armies=equal", "even number"),
        ("jurassic:pile=PPSV,armies=TT", "2 pieces of the pile PPSV"),
        ("chess:double_step=false+torpedo", "contradicts"),
        ("eeex:N=NN", "setting"),
        ("missing.toml", "missing.toml"),
    ],
)
def test_faulty_options_are_refused(spec, cause):
    with pytest.raises(InputError, match=cause):
        make_game(spec)


@pytest.mark.parametrize(
    ("options", "army", "breaker"),
    [
        ("", "PPUUVV", "w"),
        ("given=T,pile=PPSSUUVVVV", "PPUUV", "-"),
        ("T.armour=", "PPSSVV", "b"),
        ("T.armour=,S.breaks_armour=false", "PPUUVV", "-"),
    ],
)
def test_a_general_breaks_armour_if_only_the_other_army_knows_it(options, army, breaker):
    assert make_game(f"jurassic:armies={army},{options}").start_position(0).split()[2] == breaker


@pytest.mark.parametrize(("piece", "drawn"), [("B", True), ("N", False), ("1", True)])
def test_material_draws_only_where_no_changed_piece_is_left(piece, drawn):

    state = make_game("chess:N=NN").parse(f"6k1/8/8/8/8/8/8/{piece}K6 w - - 0 1")
    assert (state.outcome is not None) == drawn


@pytest.mark.parametrize("name", ["12:30/a.toml", "chess:a=b.toml", "c++/a:b.toml", "a.py.toml"])
def test_a_path_may_hold_the_separators_of_a_spec(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / name).parent.mkdir(exist_ok=True)
    path.write_text('base = "chess"\nname = "Mine"\npromotions = "Q"')
    for spelling in (name, path):
        assert make_game(f"{spelling}") == make_game("chess:name=Mine,promotions=Q")
        changed = make_game(f"{spelling}:name=b.toml+atomic")
        assert changed == make_game("chess:name=b.toml,promotions=Q+atomic")


def test_a_python_game_may_have_a_colon_in_its_path_and_is_known_to_run(tmp_path):
    (folder := tmp_path / "12:30").mkdir()
    path = shutil.copy(ROOT / "examples/my_game.py", folder)
    assert make_game(path).files == (path,) and runs_a_file(path)


@pytest.mark.parametrize(
    "text",
    [
        "a." * 45000 + "a = 1",
        "[" + "'a' . " * 15000 + "a]",
        "a = " + "[" * 90000,
        "\n".join(["[" + "a." * 98 + "a]", *(f"k{n}{'.a' * 98} = 1" for n in range(20))]),
    ],
    ids=["key", "table", "arrays", "many keys"],
)
def test_a_deeply_nested_file_is_refused_in_little_memory(text, tmp_path):
    (path := tmp_path / "deep.toml").write_text(f'base = "chess"\n{text}')
    make_game(str(ROOT / "examples/los_alamos.toml"))  # what is imported does not count
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="deep"):
            make_game(str(path))
        assert tracemalloc.get_traced_memory()[1] < 15_000_000
    finally:
        tracemalloc.stop()
