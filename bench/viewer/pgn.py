"""A game of a PGN file as a stored game, with the scores in its comments."""

from __future__ import annotations

import re
from itertools import accumulate
from pathlib import Path

from bench.formats.pgn import RESULTS, PgnGame, split_moves
from bench.formats.text import line_error
from bench.games import CONTROL, make_game
from bench.tournament.records import GameRecord
from search.bot import WIN_SCORE
from search.display.presenter import presenter_of
from search.errors import InputError, quoted

UNFINISHED = "*"
# Variant tags as other programs write them, without their spaces and hyphens.
_VARIANTS = dict.fromkeys(("", "standard", "normal", "fromposition"), CONTROL) | {
    "antichess": f"{CONTROL}+losing",
    "atomic": f"{CONTROL}+atomic",
    "kingofthehill": f"{CONTROL}+king-of-the-hill",
    "threecheck": f"{CONTROL}+three-check",
}
_SCORE = r"([-+]?)(?:(\d{1,6}\.\d+)|M(\d{1,3}))"
_RUNNER_COMMENT = re.compile(rf"\s*{_SCORE}(?:/(\d{{1,4}}))?(?![\w.])")
_EVAL_COMMENT = re.compile(r"\[%eval\s+(#?)([-+]?\d{1,6}(?:\.\d+)?)(?:,(\d{1,4}))?")
_SECONDS = re.compile(r"(?<!\S)(\d{1,6}(?:\.\d+)?)s\b")
_NODES = re.compile(r"(?<!\S)(\d{1,18})n\b")


def players(game: PgnGame) -> tuple[str, str]:
    return game.tags.get("white", "").strip() or "?", game.tags.get("black", "").strip() or "?"


def result(game: PgnGame) -> str:
    tagged = RESULTS.get(game.tags.get("result", "").strip())
    return tagged or RESULTS.get(game.ending or "", UNFINISHED)


def variant(game: PgnGame) -> str:
    tag = game.tags.get("variant", "").strip()
    return _VARIANTS.get(re.sub("[ -]", "", tag.lower()), tag)


def to_record(path: Path, game: PgnGame, index: int, spec: str) -> GameRecord:
    line = game.line
    try:
        rules = make_game(spec)
        presenter, line = presenter_of(rules), game.fen_line or line
        start = state = rules.parse(game.tags.get("fen") or rules.start_position(0))
    except InputError as error:
        raise line_error(path, line, error) from None
    moves, sides = [], []
    for line, word in game.moves():
        state = state.play_on()
        try:
            moves.append(presenter.read(state, word))
        except InputError as error:
            cause = error if state.outcome else f"illegal move {quoted(word)} in {state.position}"
            raise line_error(path, line, cause) from None
        sides.append(state.side)
        state = state.play(moves[-1])
    comments = _comments(game, len(moves))
    scores = [_score(comment, side) for comment, side in zip(comments, sides, strict=True)]
    ended = state.outcome.reason if state.outcome else game.tags.get("termination", "")
    return GameRecord(
        *(index, index // 2, spec, *players(game), start.position, moves, result(game)),
        reason=game.tags.get("reason", ended),
        opening_plies=len(game.book_moves()),
        scores=[score for score, _ in scores],
        depths=[depth for _, depth in scores],
        nodes=[int(found[1]) if (found := _NODES.search(text)) else None for text in comments],
        seconds=[
            float(found[1]) if (found := _SECONDS.search(text)) else None for text in comments
        ],
    )


def _comments(game: PgnGame, plies: int) -> list[str]:
    """What is said after each move."""
    played = [0, *accumulate(len(split_moves([piece])) for piece in game.text)]
    comments = [""] * plies
    for pieces, text in game.comments:
        if 0 < played[pieces] <= plies:
            comments[played[pieces] - 1] += f"{text} "
    return comments


def _score(comment: str, side: int) -> tuple[int | None, int | None]:
    """The mover's score and depth, from `+0.31/12`, or from `[%eval 0.31]`, which is White's."""
    if found := _RUNNER_COMMENT.match(comment):
        sign, pawns, plies, depth = found.groups()
        size = round(100 * float(pawns)) if pawns else WIN_SCORE - int(plies)
        return -size if sign == "-" else size, int(depth) if depth else None
    if found := _EVAL_COMMENT.search(comment):
        mate, number, depth = found.groups()
        value = -float(number) if side else float(number)
        # The mate is counted in moves, from the position after this one.
        plies = 2 * abs(value) + (value > 0)
        score = (WIN_SCORE - plies) * (-1 if value < 0 else 1) if mate else 100 * value
        return round(score), int(depth) if depth else None
    return None, None
