"""Names, game files, variants.ini and positions: what is read, and what is refused and why."""

import pickle
import re

import pytest

from bench import make_game
from fairy import catalogue
from fairy.options import COMMON_KEYS, PIECE_KEYS, SIDED_KEYS
from search import InputError
from tests.conftest import ROOT

FILE = """# Two of my own.
[hill:crazyhouse]
flagPiece = k
flagRegion = d4 e4 d5 e5
pieceToCharTable = PNBRQ................Kpnbrq................k

[broken:chess]
mustCaptur = true

[riders:hill]
customPiece1 = n:NN
promotionPieceTypes = qn
"""


@pytest.fixture
def load(tmp_path):
    def read(content, suffix="", name="mine.ini"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return make_game(f"{path}{suffix}")

    return read


def test_a_section_becomes_options_on_the_catalogue(load):
    game = load(FILE, ":variant=riders")
    assert game.spec == (
        "crazyhouse:name=riders,promotions=QN,goal_zone=d4 e4 d5 e5,goal_piece=K,"
        "hand_order=KNQRBP,N.name=N,N=NN"
    )
    state = game.start().play_all("e2e4 d7d5 e4d5")
    assert pickle.loads(pickle.dumps(state)) == state and make_game(game.spec) == game


def test_a_game_file_may_build_on_the_catalogue(load):
    text = 'base = "Makruk"\nname = "x"\nblack_promotion_zone = "*1"\n[pieces.M]\nmoves = "FW"\n'
    assert load(text, name="mine.toml") == make_game("makruk:name=x,black_promotion_zone=*1,M=FW")


def test_options_and_mutators_follow_a_section(load):
    game = load(FILE, ":Variant=HILL,move_limit=0+no-castling")
    assert game.variant.move_limit == 0 and " w - - " in game.start_position(0)


@pytest.mark.parametrize("name", catalogue.NAMES)
def test_a_section_that_changes_nothing_is_its_parent(name, load):
    spec = load(f"[same:{name}]").spec
    assert (
        re.sub(r",(double_step|promotion|white_promotion|black_promotion)_zone=[^,]*", "", spec)
        == f"{name}:name=same"
    )


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace(" = ", "=").replace("\n", " \t\n\n  ").replace("#", ";"),
        lambda text: text.replace("flagPiece = k", "FLAGPIECE = K  # the king"),
        lambda text: text.replace("[hill:crazyhouse]", "[ hill : Crazyhouse ]").rstrip(),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(load, saved):
    assert load(saved(FILE), ":variant=riders") == load(FILE, ":variant=riders")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no section"),
        (FILE, "3 variants: name one"),
        ("[a:chess]\n\nmustCaptur = true", "line 3: unknown key 'mustCaptur'.*mustCapture"),
        ("[a:chess]\nmustCapture = yes", "line 2: mustCapture = 'yes': expected true or false"),
        ("[a:chess]\nmustCapture", "line 2:.*key = value"),
        ("[a:chess\nmustCapture = true", "line 1: expected"),
        ("[a:chess]\nflagRegion = d44", "line 2: flagRegion.*expected squares"),
        ("[a:chess]\nflagPiece = z", "line 2:.*no piece has the letter 'z'"),
        ("[a:chess]\nstalemateValue = lose", "line 2:.*win, loss, draw"),
        ("[a:chess]\nnMoveRule = -1", "line 2:.*0 to 1000"),
        ("[a:chess]\ncustomPiece1 = a", "line 2:.*a letter and its moves"),
        ("[a:chess]\ncustomPiece1 = a:BX", "line 2:.*not Betza"),
        ("[a:chess]\npromotedPieceType = p", "line 2:.*pairs"),
        ("[a:chess]\n\nstartFen = 8/8 w", "line 3: startFen.*2 ranks"),
        ("[a:chess]\nblastOnCapture = true", "line 1:.*king cannot be combined with explosions"),
        ("[a:b]", "line 1: 'b' is no earlier section"),
        ("[a:a]", "line 1: 'a' is no earlier section"),
        ("[a:chess]\nwallingRule = duck", r"needs Fairy-Stockfish's wallingRule = duck \(line 2\)"),
        ("[a:chess]\nmaxFile = j", "10×8 needs a FEN of that size"),
        ("[a:janggi]", "like janggi, cannot be played.*bikjangRule"),
        ("[a:extinction]\nqueen = -", "inherited extinctionPieceTypes has the queen"),
        ("[a:chess]\n" + "\n" * 100_000, "at most 100,000 lines"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_faulty_section_is_refused_with_its_line_and_cause(load, content, cause):
    with pytest.raises(InputError, match=f"mine.ini.*{cause}"):
        load(content)


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("janggi", "janggi cannot be played.*bikjangRule"),
        ("duck", "wallingRule"),
        ("crazyhose", "Did you mean 'crazyhouse'"),
        ("makruk:must_captur=true", "Did you mean 'must_capture'"),
        ("makruk:without=Q", "no piece Q"),
        ("makruk:goal_piece=Q", "goal_piece: Q is none"),
        ("chess:promotion_zone=*,promoting=PNBRQ,P=Q,N=QNCZ", "could have.*moves"),
        ("crazyhouse+circe", "without end"),
        ("spartan+kamikaze", "kamikaze cannot be combined.*vital_are_royal"),
        ("5check+three-check", "count_checks contradicts"),
    ],
)
def test_a_faulty_spec_is_refused(spec, cause):
    with pytest.raises(InputError, match=cause):
        make_game(spec)


@pytest.mark.parametrize(
    ("name", "position", "cause"),
    [
        ("makruk", "4k3/8/8/8/8/8/8/4K3[N] w - - 0 1", "no hands"),
        ("crazyhouse", "4k3/8/8/8/8/8/8/4K3[X] w - - 0 1", "hand has X"),
        ("crazyhouse", "4k3/8/8/8/8/8/8/4K3[K] w - - 0 1", "one king, and has 2"),
        ("crazyhouse", f"4k3/8/8/8/8/8/8/4K3[{'P' * 199}] w", "more than 200"),
        ("crazyhouse", "4k3/8/8/8/8/8/8/+P3K3[] w - - 0 1", "does not promote so"),
        ("crazyhouse", "4k3/8/8/8/8/8/8/4K3[] w K - 0 1", "castling right K"),
        ("crazyhouse", "4k3/8/8/8/8/8/8/4K3[] w - e6 0 1", "no double step"),
        ("crazyhouse", "4k3/8/8/8/8/8/8/K3R3[] w - - 0 1", "not to move is in check"),
        ("seirawan", "4k3/8/8/8/8/8/8/4K3[H] w A - 0 1", "gate A"),
        ("minixiangqi", "3k3/7/7/7/7/7/3K3 w - - 0 1", "face each other"),
        ("makruk", "4k3/8/8/8/8/8/8/R3K3 w - 999 0 1", "counting limit"),
        ("horde", "8/8/8/8/8/8/8/PPP5 w - - 0 1", "Black must have one king"),
        ("horde", "", "ranks"),
    ],
    ids=lambda value: value[:24],
)
def test_a_faulty_position_is_refused(name, position, cause):
    with pytest.raises(InputError, match=cause):
        make_game(name).pack(position)


def test_a_hand_is_read_as_lichess_writes_it():
    state = make_game("crazyhouse").parse("4k3/8/8/8/8/8/8/Q~3K3/pN b - - 0 9")
    assert state.position == "4k3/8/8/8/8/8/8/Q~3K3[Np] b - - 0 9"


def test_the_manual_explains_every_key():
    text = (ROOT / "docs/variants.md").read_text()
    keys = {*COMMON_KEYS, *SIDED_KEYS, *PIECE_KEYS} - {"white_region", "black_region"}
    assert keys - set(re.findall(r"`(?:pieces\.X\.)?(\w+)`", text)) == set()
    assert set(catalogue.NAMES) - set(re.findall(r"`([\w-]+)`", text)) == set()
