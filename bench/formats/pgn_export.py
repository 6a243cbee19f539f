"""A stored game in the export format of the PGN standard."""

from __future__ import annotations

from collections.abc import Iterable

import chess
import chess.variant

from bench.formats.pgn_tree import NAGS, GameTree, Node
from bench.formats.variants import CHESS960, pgn_name
from bench.games import CONTROL, is_variant, make_game
from bench.players.outside import CRASH, ILLEGAL_MOVE, STALL, TIME_FORFEIT
from bench.tournament.records import FORFEIT, GameRecord, Mistake
from search.bots.base import win_in
from search.display.presenter import presenter_of
from search.inputs.errors import InputError

_TERMINATIONS = {
    TIME_FORFEIT: "time forfeit",
    ILLEGAL_MOVE: "rules infraction",
    CRASH: "abandoned",
    STALL: "stalled connection",
}


def pgn(record: GameRecord, event: str = "rexlab tournament") -> str:
    return record_tree(record, event).text()


def record_tree(record: GameRecord, event: str) -> GameTree:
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
        **game_tags(record.game, record.start),
    }
    tree = GameTree([*roster.items(), *sorted(others.items())], _written(record), record.result)
    for ply, node in enumerate(tree.root.main_line()):
        try:
            node.comments += filter(None, [_comment(record, ply)])
        except (TypeError, ValueError, KeyError, OverflowError):
            raise InputError(f"game {record.index} has a score or time that is no number") from None
    add_mistakes(tree, record)
    return tree


def game_tags(spec: str, start: str) -> dict[str, str]:
    """The tags that say which game is played, and from where."""
    name, board = pgn_name(spec), _board_type(spec)
    tags = {} if spec == CONTROL else {"Variant": name or spec}
    if board is None or name == CHESS960.pgn or start != board.starting_fen:
        tags |= {"SetUp": "1", "FEN": start}
    return tags


def to_pgn_notation(root: Node, spec: str, start: str) -> None:
    """Rewrite a tree of the game's own moves. Raises ValueError if one of them is illegal.

    Chess and its variants are written in SAN. Any other game keeps its notation.
    """
    if (board_type := _board_type(spec)) is None:
        return _to_labels(root, spec, start) if is_variant(spec) else None
    waiting = [(root, board_type(start, chess960=pgn_name(spec) == CHESS960.pgn))]
    while waiting:
        node, board = waiting.pop()
        for child in node.children:
            after = board if child is node.children[-1] else board.copy(stack=False)
            child.move = after.san_and_push(after.parse_uci(child.move))
            waiting.append((child, after))


def _to_labels(root: Node, spec: str, start: str) -> None:
    game = make_game(spec)
    waiting, label = [(root, game.parse(start))], presenter_of(game).label
    while waiting:
        node, state = waiting.pop()
        for child in node.children:
            waiting.append((child, state.play(child.move).play_on()))
            child.move = label(state, state.spell(child.move))


def add_mistakes(tree: GameTree, record: GameRecord) -> None:
    """Give the tree of a record's game each glyph, loss and better line that it lacks."""
    if not record.mistakes:
        return
    ours = [root := _written(record, record.mistakes), *root.main_line()]
    nodes = [tree.root, *tree.root.main_line()]
    for mistake in (each for each in record.mistakes if 0 <= each.ply < len(record.moves)):
        before, played = nodes[mistake.ply : mistake.ply + 2]
        played.nags += {NAGS[mistake.sign]} - {*played.nags}
        add_comment(played, f"[%loss {mistake.loss:g} {' '.join(mistake.line)}]")
        known = [_line(other) for other in before.children[1:]]
        before.children += (n for n in ours[mistake.ply].children[1:] if _line(n) not in known)


def add_comment(node: Node, text: str) -> None:
    """In the braces of the move's last comment, since some readers keep only one."""
    if not any(text in comment for comment in node.comments):
        node.comments[-1:] = [" ".join([*node.comments[-1:], text]).strip()]


def _line(node: Node) -> list[str]:
    return [each.move for each in (node, *node.main_line())]


def _board_type(spec: str) -> type[chess.Board] | None:
    name = pgn_name(spec)
    if name == CHESS960.pgn:
        return chess.Board
    return chess.variant.find_variant(name) if name else None


def _written(record: GameRecord, mistakes: Iterable[Mistake] = ()) -> Node:
    """A game's moves, and the better lines of these mistakes."""
    (root := Node()).add_line(record.moves)
    nodes = [root, *root.main_line()]
    for mistake in (each for each in mistakes if 0 <= each.ply < len(record.moves)):
        nodes[mistake.ply].add_line(list(mistake.line))
    try:
        to_pgn_notation(root, record.game, record.start)
    except ValueError as error:
        raise InputError(f"game {record.index} cannot be replayed: {error}") from None
    return root


def _termination(record: GameRecord) -> str:
    if record.termination == FORFEIT:
        return _TERMINATIONS.get(record.reason, "abandoned")
    return "unterminated" if record.result == "*" else record.termination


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
