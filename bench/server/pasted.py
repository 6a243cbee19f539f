"""Pasted text as trees: the games of a PGN, or a position with any moves after it."""

from __future__ import annotations

from typing import Any

from bench.formats.notation import NULL_MOVES, NotationReader, split_line, with_passing
from bench.formats.pgn import PgnGame, read_pgn_text
from bench.formats.pgn_tree import tree_of
from bench.games import CONTROL
from bench.server.ask import MOST_PLIES
from bench.server.offer import Offer
from bench.server.trees import PASTED, line_tree, page_tree
from bench.tournament.records import GameRecord
from bench.viewer.pgn import to_record
from search.game.base import Game
from search.inputs.errors import InputError

MOST_GAMES = 100
_TOO_MUCH = f"paste at most {MOST_GAMES} games of {MOST_PLIES:,} plies"


def read_pasted(offer: Offer, chosen: Game, text: str) -> list[dict[str, Any]]:
    reader, text = NotationReader(PASTED), text.lstrip("\ufeff").strip()
    position, words = split_line(text)
    if position is not None and not text.startswith(("[", "{", "%", "1.")):
        if len(words) > MOST_PLIES:
            raise InputError(_TOO_MUCH)
        start = state = reader.position(chosen, 1, position)
        moves = []
        for word in words:
            moves.append(reader.move(state.play_on(), 1, word))
            state = state.play_on().play(moves[-1])
        return [line_tree(start, moves)]
    trees = []
    for index, found in enumerate(read_pgn_text(PASTED, text)):
        if index == MOST_GAMES or len(found.words()) > MOST_PLIES:
            raise InputError(_TOO_MUCH)
        record = _record(offer, chosen, reader, found)
        trees.append(page_tree(offer.game(record.game), record, tree_of(found)))
    if not trees:
        raise InputError("the text holds no position and no game")
    return trees


def _record(offer: Offer, chosen: Game, reader: NotationReader, found: PgnGame) -> GameRecord:
    """A game with no Variant tag is chess, as PGN says, unless it cannot be."""

    def read_as(game: Game) -> GameRecord:
        if NULL_MOVES.intersection(found.words()):
            game = offer.game(with_passing(game).spec)
        return to_record(reader, found, 0, game.spec)

    tagged = offer.game(found.spec)
    try:
        return read_as(tagged)
    except InputError as as_chess:
        if "variant" in found.tags or tagged.spec != CONTROL or chosen == tagged:
            raise
        try:
            return read_as(chosen)
        except InputError as as_chosen:
            raise InputError(f"As chess: {as_chess}\nAs {chosen.title}: {as_chosen}") from None
