"""A stored game in the export format of the PGN standard."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

import chess
import chess.variant

from bench.formats.variants import CHESS960, pgn_name
from bench.games import CONTROL
from bench.players.outside import CRASH, ILLEGAL_MOVE, STALL, TIME_FORFEIT
from bench.tournament.records import FORFEIT, GameRecord
from search.bots.base import win_in
from search.inputs.errors import InputError

LINE_LENGTH = 79
_GLYPHS = {"?": "$2", "??": "$4", "?!": "$6"}
_TERMINATIONS = {
    TIME_FORFEIT: "time forfeit",
    ILLEGAL_MOVE: "rules infraction",
    CRASH: "abandoned",
    STALL: "stalled connection",
}


def pgn(record: GameRecord, event: str = "rexlab tournament") -> str:
    """Chess and Lichess's variants are written in SAN. Any other game keeps its notation."""
    roster = {
        "Event": event,
        "Site": "?",
        "Date": "????.??.??",
        "Round": f"{record.pair + 1}.{record.index % 2 + 1}",
        "White": record.white,
        "Black": record.black,
        "Result": record.result,
    }
    others = {
        "PlyCount": str(len(record.moves)),
        "Reason": record.reason,
        "Termination": _termination(record),
    }
    name = pgn_name(record.game)
    shuffled = name == CHESS960.pgn
    board = chess.Board if shuffled else chess.variant.find_variant(name) if name else None
    if record.game != CONTROL:
        others["Variant"] = name or record.game
    if board is None or shuffled or record.start != board.starting_fen:
        others |= {"SetUp": "1", "FEN": record.start}
    tags = roster | dict(sorted(others.items()))
    lines = [f'[{name} "{_tag_text(value)}"]' for name, value in tags.items()] + ["", ""]
    for word in (*_movetext(record, lambda game: _moves(game, board, shuffled)), record.result):
        if lines[-1] and len(lines[-1]) + len(word) >= LINE_LENGTH:
            lines.append("")
        lines[-1] += f" {word}" if lines[-1] else word
    return "\n".join(lines) + "\n\n"


def _tag_text(text: str) -> str:
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    return printable.replace("\\", "\\\\").replace('"', '\\"')


def _termination(record: GameRecord) -> str:
    if record.termination == FORFEIT:
        return _TERMINATIONS.get(record.reason, "abandoned")
    return "unterminated" if record.result == "*" else record.termination


def _moves(record: GameRecord, board_type: type[chess.Board] | None, shuffled: bool) -> list[str]:
    if board_type is None:
        return record.moves
    try:
        board = board_type(record.start, chess960=shuffled)
        return [board.san_and_push(board.parse_uci(move)) for move in record.moves]
    except ValueError as error:
        raise InputError(f"game {record.index} cannot be replayed: {error}") from None


def _movetext(record: GameRecord, write: Callable[[GameRecord], list[str]]) -> Iterator[str]:
    fields, comment, moves = record.start.split(), "", write(record)
    mistakes = {mistake.ply: mistake for mistake in record.mistakes or ()}
    first = int(fields[-1]) if fields and fields[-1].isdecimal() else 1
    for ply, move in enumerate(moves):
        number, black = divmod(ply + (fields[1:2] == ["b"]), 2)
        # Black's move is numbered too if it comes first, or after a comment.
        numbered = not black or not ply or comment
        yield f"{first + number}{'...' if black else '.'} {move}" if numbered else move
        try:
            comment = _comment(record, ply)
        except (TypeError, ValueError, KeyError, OverflowError):
            raise InputError(f"game {record.index} has a score or time that is no number") from None
        if mistake := mistakes.get(ply):
            yield _GLYPHS[mistake.sign]
            comment = f"{comment} [%loss {mistake.loss:g} {' '.join(mistake.line)}]".strip()
        if comment:
            yield f"{{{comment}}}"
        if mistake:
            line = [*record.moves[:ply], *mistake.line]
            better = write(replace(record, moves=line))[ply:]
            yield from f"({first + number}{'...' if black else '.'} {' '.join(better)})".split()


def _comment(record: GameRecord, ply: int) -> str:
    """`+0.31/12 0.204s 91520n`, as match runners write it: score for the mover, depth, time."""
    if ply < record.opening_plies:
        return "book"
    score, depth, seconds, nodes = (
        values[ply] if values and ply < len(values) else None
        for values in (record.scores, record.depths, record.seconds, record.nodes)
    )
    words = []
    if score is not None:
        plies = win_in(int(score))
        value = f"{score / 100:+.2f}" if plies is None else f"{'-+'[score > 0]}M{abs(plies)}"
        words.append(value if depth is None else f"{value}/{int(depth)}")
    if seconds is not None:
        words.append(f"{seconds:.3f}s")
    if nodes is not None:
        words.append(f"{int(nodes)}n")
    return " ".join(words)
