"""A variant as people see it."""

from collections.abc import Sequence
from contextlib import suppress

from eeex.teaching import MUTATORS
from fairy import shapes, teaching
from fairy.game import FairyGame
from fairy.notation import san
from fairy.notation.position import WALL, unpack
from fairy.record import ACTION, DROPS, DROPS_TURNED, PASSES
from search.display.presenter import Deed, Presenter, Scene
from search.game.base import Piece
from search.game.state import State
from search.inputs.errors import InputError
from search.pieces.betza import Moves, read_betza

_WALL = Piece(0, WALL.letter, "wall")
_STONE = '<rect x="8" y="8" width="84" height="84" rx="10" fill="#555" stroke="#222"/>'


class FairyPresenter(Presenter):
    game: FairyGame
    endings = teaching.ENDINGS

    def __init__(self, game: FairyGame) -> None:
        super().__init__(game)
        self.variant = game.variant
        self.royal = self.variant.king + self.variant.vital * self.variant.vital_are_royal

    def figure(self, piece: Piece) -> str:
        if piece == _WALL:
            return _STONE
        moves = self.variant.by_letter[piece.letter].moves
        is_king = piece.letter == "K" and read_betza(moves) <= read_betza("K")
        return shapes.figure(piece.letter, moves, piece.side, is_king)

    def reach(self, piece: Piece) -> Moves | None:
        return None if piece == _WALL else read_betza(self.variant.by_letter[piece.letter].moves)

    def scene(self, state: State) -> Scene:
        position = unpack(state.packed, self.variant)
        walls = {square: _WALL for square, token in position.board.items() if token == WALL}
        hand = position.hand
        if self.variant.endless_hand and self.variant.drops:
            hand = "".join(letter + letter.lower() for letter in self.variant.by_letter)
        held = tuple(self.game.piece(int(letter.islower()), letter.upper()) for letter in hand)
        (white, black), (limit, plies) = position.counter, position.counting
        notes = [f"Left to count: White {white}, Black {black}"] * bool(white or black)
        notes += [f"Counting: move {plies // 2} of {limit // 2}"] * bool(limit)
        return Scene(state.pieces | walls, held, tuple(notes))

    def path(self, state: State, move: str) -> tuple[int, ...]:
        action, squares = (
            self.game.read_move(state.packed, move) & ACTION,
            super().path(state, move),
        )
        if action == PASSES:
            return ()
        return squares[:1] if action in (DROPS, DROPS_TURNED) else squares

    def label(self, state: State, move: str) -> str:
        return san.write(state, move, self.variant)

    def read(self, state: State, text: str) -> str:
        if text.islower():  # otherwise G1f2 is a move of a gold, and not one from g1
            with suppress(InputError):
                return state.spell(text)
        if (move := san.read(state, text, self.variant)) is not None:
            return self.game.write_move(state.packed, move)
        with suppress(InputError):
            return state.spell(text)
        return state.spell(text.strip().rstrip("+#"))

    def goal(self) -> str:
        changes = (MUTATORS.get(name, "") for name in self.game.mutators)
        own = teaching.goal(self.game.unmutated) if self.game.settings.royal else ()
        return " ".join(filter(None, [*own, *changes]))

    def lessons(self) -> dict[Piece, str]:
        start = unpack(self.game.pack(self.game.start_position(0)), self.variant)
        castles = bool(start.rights) or self.variant.castling_after_drops
        pieces = (piece for piece in self.variant.pieces if piece.letter in self.game.letters_met)
        return {
            self.game.piece(0, piece.letter): " ".join(
                filter(None, teaching.lesson(self.variant, piece, castles))
            )
            for piece in pieces
        }

    def deed(self, side: int, path: Sequence[int], before: Scene, after: Scene) -> Deed:
        deed = super().deed(side, path, before, after)
        mover = before.pieces.get(path[0]) if len(path) > 1 else None
        if mover is None:
            return deed
        partners = {square for square, piece in before.pieces.items() if piece.side == side}
        moved = [s for s in partners - {path[0]} if after.pieces.get(s) != before.pieces[s]]
        if moved and not deed.hit:
            return Deed("castles")
        arrived = after.pieces.get(path[1])
        if arrived and arrived.side == side and arrived.letter != mover.letter:
            return deed._replace(words=f"{deed.words} and becomes {arrived.name}")
        return deed

    def is_hit(self, square: int, was: Piece, now: Piece | None, path: Sequence[int]) -> bool:
        return was != _WALL and (now == _WALL or super().is_hit(square, was, now, path))
