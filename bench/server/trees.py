"""Games as the page's trees, and those as PGN. A page's tree is a list of nodes, parents first."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from bench.formats.notation import NotationReader
from bench.formats.pgn_export import game_tags, record_tree, to_pgn_notation
from bench.formats.pgn_tree import GameTree, Node
from bench.server.ask import MOST_PLIES, PageTree
from bench.server.positions import closing, ending, step
from bench.tournament.records import GameRecord
from bench.viewer.looks import better_line, first_number
from bench.viewer.pgn import UNFINISHED
from bench.viewer.replay import thinking
from search.game.base import Game
from search.game.board import SIDE_NAMES
from search.game.state import State
from search.inputs.errors import InputError

PASTED = Path("the text")
MOST_NODES = 20_000  # of one game
_NO_REASON = ("normal", "unterminated")


def line_tree(start: State, moves: Sequence[str] = ()) -> dict[str, Any]:
    white, black = SIDE_NAMES
    record = GameRecord(0, 0, start.game.spec, white, black, start.position, [*moves], "*", "")
    return page_tree(start.game, record) | {"tags": []}


def legal_part(game: Game, record: GameRecord) -> GameRecord:
    """A game up to its first illegal move, with the result that the rules then give it."""
    state, moves = game.parse(record.start), []
    for move in record.moves:
        try:
            moves.append(state.play_on().spell(move))
        except InputError:
            break
        state = state.play_on().play(move)
    if outcome := state.outcome:
        record = replace(record, result=outcome.result, reason=outcome.reason)
    return replace(record, moves=moves)


def page_tree(game: Game, record: GameRecord, tree: GameTree | None = None) -> dict[str, Any]:
    """`tree` has the record's moves as its main line, and all else that its PGN said."""
    if len(record.moves) > MOST_PLIES:
        raise InputError(f"a game on the board has at most {MOST_PLIES:,} plies")
    tree, start = tree or record_tree(record, "rexlab"), game.parse(record.start)
    main = {node: ply for ply, node in enumerate(tree.root.main_line())}
    mistakes = {mistake.ply: mistake for mistake in record.mistakes or ()}
    nodes, reader = [_said(tree.root) | closing(start)], NotationReader(PASTED)
    waiting, last = deque([(tree.root, 0, start)]), (nodes[0], start)
    while waiting:
        parent, place, state = waiting.popleft()
        state = state.play_on()
        for node in parent.children:
            ply = main.get(node)
            try:
                move = reader.move(state, 1, node.move) if ply is None else record.moves[ply]
            except InputError:
                nodes[place]["comments"] = [*nodes[place].get("comments", ()), _text(state, node)]
                continue
            after = state.play(move)
            shown = {"parent": place, **step(state, state.spell(move), after), **_said(node)}
            if ply is not None:
                thought = thinking(record, ply, state).items()
                shown |= {name: value for name, value in thought if name in ("score", "mate")}
                shown |= {"mistake": better_line(state, mistakes[ply])} if ply in mistakes else {}
            waiting.append((node, len(nodes), after))
            nodes.append({name: value for name, value in shown.items() if value is not None})
            last = (nodes[-1], after) if ply is not None else last
            if len(nodes) > MOST_NODES:
                raise InputError(f"a game on the board has at most {MOST_NODES:,} moves in all")
    for each in nodes:
        each.pop("claim", None)
    if record.result != UNFINISHED:
        reason = "" if record.reason.lower() in _NO_REASON else record.reason
        last[0]["ending"] = ending(last[1], record.result, reason)
    result = [("Result", record.result)] * (tree.tag("Result") is None)
    return {
        "game": game.spec,
        "start": start.position,
        "side": start.side,
        "number": first_number(start.position),
        "names": [
            side if name == "?" else name
            for name, side in zip((record.white, record.black), SIDE_NAMES, strict=True)
        ],
        "tags": [*tree.tags, *result],
        "escapes": tree.escapes,
        "nodes": nodes,
    }


def _said(node: Node) -> dict[str, Any]:
    said = {"comments": node.comments, "before": node.before, "nags": node.nags}
    return {name: value for name, value in said.items() if value}


def _text(state: State, node: Node) -> str:
    """A variation that cannot be played, such as one with a null move, is kept as a comment."""
    written = GameTree([("FEN", state.position)], Node(children=[node])).text()
    words = written.partition("\n\n")[2].replace("{", "(").replace("}", ")").split()
    return f"Not playable: {' '.join(words[:-1])}"


def pgn_of(game: Game, page: PageTree) -> str:
    nodes = [Node(each.move, each.nags, each.comments, each.before) for each in page.nodes]
    states = [game.parse(page.start)]
    for place, each in enumerate(page.nodes[1:], 1):
        if each.parent >= place:
            raise InputError("a move must come after the one that it follows")
        nodes[place].move = states[each.parent].play_on().spell(each.move)
        states.append(states[each.parent].play_on().play(each.move))
        nodes[each.parent].children.append(nodes[place])
    if page.end >= len(nodes):
        raise InputError("the main line ends in no move")
    # PGN has no variation after the last move, so there it is one that repeats that move.
    if page.end and (last := nodes[page.end]).children:
        nodes[page.nodes[page.end].parent].children.append(Node(last.move, children=last.children))
        last.children = []
    to_pgn_notation(nodes[0], game.spec, states[0].position)
    tree = GameTree(page.tags, nodes[0], escapes=page.escapes)
    tree.result = page.result or tree.tag("Result") or UNFINISHED
    tree.tags = _tags(page, tree, game_tags(game.spec, states[0].position))
    tree.result = tree.result if tree.result in ("1-0", "0-1", "1/2-1/2") else UNFINISHED
    return tree.text()


def _tags(page: PageTree, tree: GameTree, of_game: dict[str, str]) -> list[tuple[str, str]]:
    """Those that it came with, true to its main line, and those that a reader needs besides."""
    current = {"result": tree.result, "plycount": str(len(tree.root.main_line()))}
    given = [(name, current.get(name.lower(), value)) for name, value in page.tags]
    white, black = page.names
    roster = {"Event": "rexlab", "Site": "?", "Date": "????.??.??", "Round": "?"}
    roster |= {"White": white, "Black": black, "Result": tree.result}
    reason = {"Reason": page.reason} if page.reason and not page.tags else {}

    places = {name.lower(): place for place, name in enumerate(roster)}
    tags = given + [tag for tag in (roster | reason | of_game).items() if tree.tag(tag[0]) is None]
    return sorted(tags, key=lambda tag: places.get(tag[0].lower(), len(places)))
