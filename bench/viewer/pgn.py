"""A game of a PGN file as a stored game, with the scores in its comments."""

from __future__ import annotations

import re

from bench.formats.notation import NULL_MOVES, NotationReader, with_passing
from bench.formats.pgn import PgnGame
from bench.formats.text import line_error
from bench.games import make_game
from bench.tournament.records import GameRecord, Mistake
from search.bots.base import WIN_SCORE, win_in
from search.inputs.errors import InputError

UNFINISHED = "*"
_SCORE = r"([-+]?)(?:(\d{1,6}\.\d+)|M(\d{1,3}))"
_RUNNER_COMMENT = re.compile(rf"\s*{_SCORE}(?:/(\d{{1,4}}))?(?![\w.])")
_EVAL_COMMENT = re.compile(r"\[%eval\s+(#?)([-+]?\d{1,6}(?:\.\d+)?)(?:,(\d{1,4}))?")
_SECONDS = re.compile(r"(?<!\S)(\d{1,6}(?:\.\d+)?)s\b")
_LOSS = re.compile(r"\[%loss\s+([01](?:\.\d+)?)\s+([^\]\s][^\]]*)\]")
_NODES = re.compile(r"(?<!\S)(\d{1,18})n\b")


def to_record(notation: NotationReader, game: PgnGame, index: int, spec: str) -> GameRecord:
    try:
        rules = make_game(spec)
    except InputError as error:
        hint = "To replay it by other rules, give --game."
        raise line_error(game.path, game.line, f"{error}\n{hint}") from None
    words = game.moves()
    if any(word in NULL_MOVES for _, word in words):
        rules = with_passing(rules)
    position = game.tags.get("fen") or rules.start_position(0)
    start = state = notation.position(rules, game.fen_line or game.line, position)
    moves, sides = [], []
    for line, word in words:
        state = state.play_on()
        moves.append(notation.move(state, line, word))
        sides.append(state.side)
        state = state.play(moves[-1])
    comments = game.comments()
    scores = [_score(comment, side) for comment, side in zip(comments, sides, strict=True)]
    marks = [(ply, each[-1]) for ply, each in enumerate(map(_LOSS.findall, comments)) if each]
    mistakes = [
        Mistake(ply, moves[ply], line.split()[0], float(loss), tuple(line.split()))
        for ply, (loss, line) in marks
    ]
    ended = state.outcome.reason if state.outcome else game.tags.get("termination", "")
    return GameRecord(
        *(index, index // 2, rules.spec, *game.players, start.position, moves),
        result=game.result or UNFINISHED,
        reason=game.tags.get("reason", ended),
        mistakes=mistakes or None,
        opening_plies=len(game.book_moves()),
        scores=[score for score, _ in scores],
        depths=[depth for _, depth in scores],
        nodes=[int(found[1]) if (found := _NODES.search(text)) else None for text in comments],
        seconds=[
            float(found[1]) if (found := _SECONDS.search(text)) else None for text in comments
        ],
    )


def eval_comment(score: int, depth: int | None, side: int) -> str:
    """The mover's score as `_score` reads it."""
    plies, white = win_in(score), -score if side else score
    moves = 0 if plies is None else max(abs(plies) // 2, score < 0)
    value = f"{white / 100:.2f}" if plies is None else f"#{'-' * (white < 0)}{moves}"
    return f"[%eval {value}{'' if depth is None else f',{depth}'}]"


def _score(comment: str, side: int) -> tuple[int | None, int | None]:
    """The mover's score and depth, from `+0.31/12`, or from `[%eval 0.31]`, which is White's.

    An annotator adds its own after those that a move had, so the last one counts.
    """
    if evals := _EVAL_COMMENT.findall(comment):
        mate, number, depth = evals[-1]
        value = -float(number) if side else float(number)
        # The mate is counted in moves, from the position after this one.
        plies = 2 * abs(value) + (value >= 0)
        score = (WIN_SCORE - plies) * (-1 if value < 0 else 1) if mate else 100 * value
        return round(score), int(depth) if depth else None
    if found := _RUNNER_COMMENT.match(comment):
        sign, pawns, to_end, depth = found.groups()
        size = round(100 * float(pawns)) if pawns else WIN_SCORE - int(to_end)
        return -size if sign == "-" else size, int(depth) if depth else None
    return None, None
