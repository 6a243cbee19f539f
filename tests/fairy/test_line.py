"""Pieces on EEEX's line."""

import random
import re

import pytest

from bench import make_game
from fairy import catalogue
from fairy.ways import routes_of
from search.game.board import FULL
from search.pieces.betza import read_betza
from search.pieces.routes import routes_from
from tests.conftest import ROOT

ANSWERS = (ROOT / "docs/answers.md").read_text().partition("## What do other variants")[2]
SMALL = [name for name in catalogue.NAMES if not catalogue.variant_named(name).size.is_wide]


def literal_leaps(files, ranks, square):
    """Where a leap ends, by counting cells."""
    start = square + square // 8
    end = start + files + 9 * ranks
    fires = [cell for cell in range(min(start, end), max(start, end)) if cell % 9 == 8]
    return [end - end // 9] if 0 <= end < 72 and end % 9 != 8 and (fires or not ranks) else []


@pytest.mark.parametrize("atom", "WFDNAHCZG")
def test_a_leap_is_a_step_along_the_line(atom):
    moves = read_betza(atom)
    for square, routes in enumerate(routes_from(moves, FULL, line=True)):
        expected = {end for leg in moves for end in literal_leaps(*leg.step, square)}
        assert {route.end for route in routes} == expected


@pytest.mark.parametrize(
    ("pieces", "same"), [("K Q pR gQ vN vD vC vH", True), ("D N A H C Z G nN NN sN", False)]
)
def test_only_leaps_of_at_most_one_file_are_unchanged(pieces, same):
    for moves in map(read_betza, pieces.split()):
        assert (routes_from(moves, FULL, line=True) == routes_from(moves, FULL)) == same


def test_chess_on_the_line_has_the_safe_moves_of_eeex():
    line, eeex = make_game("chess:line=true"), make_game("eeex")
    for seed in range(10):
        ours, theirs, rng = line.start(), eeex.start(), random.Random(seed)
        for _ in range(80):
            if ours.outcome:
                break
            squares = ({int(m) & 4095 for m in s.move_codes(safe=True)} for s in (ours, theirs))
            assert next(squares) == next(squares), ours.position
            move = rng.choice(ours.moves)
            ours, theirs = ours.play(move), theirs.play(move)


def has_the_same_pieces(name):
    games = [make_game(f"{name}:name=x,line={line}") for line in ("false", "true")]
    routes = (
        [routes_of(game.variant, side, x) for x in sorted(game.letters_met) for side in (0, 1)]
        for game in games
    )
    return next(routes) == next(routes)


def test_the_answer_lists_the_games_that_are_unchanged():
    listed = re.search(r"unchanged on the line\*\*(.*)", ANSWERS)[1]
    assert re.findall(r"`([\w-]+)`", listed) == list(filter(has_the_same_pieces, SMALL))


def test_each_game_of_the_answer_shows_a_difference():
    shown = set()
    for names, moves, move in re.findall(r"^\| (`.*`) \| `?(.*?)`? \| `(\S+)` \|", ANSWERS, re.M):
        for name in re.findall(r"`([\w-]+)`", names):
            played = "" if moves == "none" else moves
            games = (make_game(f"{name}:name=x,line={line}") for line in ("false", "true"))
            usual, line = (set(game.start().play_all(played).moves) for game in games)
            assert move in usual ^ line, name
            shown.add(name)
    assert shown == {name for name in SMALL if not has_the_same_pieces(name)}


@pytest.mark.thorough
def test_compare_finds_the_keyboards_leap(rexlab):
    found = rexlab("compare", "chess", "chess:line=true", "--depth", 3, "--positions", 2000)
    first = found["differences"][0]
    assert (len(first["moves"]), first["move"], first["only_in"]) == (2, "h3a5", "chess:line=true")
