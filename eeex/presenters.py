"""Chess and EEEX as people see them."""

from collections.abc import Iterable, Sequence

import chess

from eeex import shapes, teaching
from eeex.game import ChessFamily
from eeex.geometry import CELLS, cell_of, square_of
from eeex.notation import fen, line
from eeex.notation.line import FIRE
from eeex.notation.san import castling_wing, read_san
from eeex.peer_boards import board_type
from eeex.record import PASS
from search.display import ink
from search.display.presenter import Cell, Deed, Presenter, Row, Scene
from search.game.base import Piece
from search.game.state import RESIGN, State
from search.inputs.errors import InputError
from search.pieces.betza import Moves, read_betza
from search.pieces.words import describe

_LINE = tuple(
    Cell(str(cell), square_of(cell), Piece(0, FIRE, "Fire") if square_of(cell) is None else None)
    for cell in range(CELLS)
)


class _FamilyPresenter(Presenter):
    game: ChessFamily
    king: str
    pawn: str
    castling: Deed
    usual_goal: str
    endings = teaching.ENDINGS

    def goal(self) -> str:
        changes = (teaching.MUTATORS.get(name, "") for name in self.game.spec.split("+")[1:])
        replaced = {"losing", "extinction"} & {*self.game.spec.split("+")}
        claims = self.game.family == "eeex" and self.game._rules.stalemated == "draws"
        usual = [] if replaced else [self.usual_goal, teaching.CLAIM * claims]
        return " ".join(filter(None, [*usual, *changes]))

    def _special_moves(self) -> dict[str, str]:
        """What to add to the pawn's and the king's lessons."""
        rules = self.game._rules
        return {
            self.pawn: teaching.DOUBLE_STEP * (2 in rules.double_step_ranks),
            self.king: teaching.CASTLING * rules.castling,
        }

    def scene(self, state: State) -> Scene:
        white, black = state.packed["counter"][0].tolist()
        notes = [f"Left to count: White {white}, Black {black}"] * bool(white or black)
        notes += ["Claim: taking the Rex now only ties"] * int(state.packed["claim"][0])
        return Scene(state.pieces, notes=tuple(notes))

    def path(self, state: State, move: str) -> tuple[int, ...]:
        return () if self.game.read_move(state.packed, move) & PASS else super().path(state, move)

    def read(self, state: State, text: str) -> str:
        try:
            return state.spell(text.strip().rstrip("+#"))
        except InputError:
            if (move := read_san(state, text.strip())) is None:
                raise
        return self.game.write_move(state.packed, move)

    def deed(self, side: int, path: Sequence[int], before: Scene, after: Scene) -> Deed:
        deed = super().deed(side, path, before, after)
        if path:
            mover, arrived = before.pieces[path[0]], after.pieces.get(path[1])
            if mover.letter == self.king and abs(path[0] - path[1]) == 2:
                return self.castling
            if (
                mover.letter == self.pawn
                and arrived
                and path[1] // 8 in (0, self.game.size.ranks - 1)
            ):
                return deed._replace(words=f"{deed.words} and promotes to {arrived.name}")
        return deed


class ChessPresenter(_FamilyPresenter):
    king, pawn, castling = "K", "P", Deed("castles")
    usual_goal = teaching.CHESS_GOAL

    def __init__(self, game: ChessFamily) -> None:
        super().__init__(game)
        self.royal = self.king * game._rules.royal

    def lessons(self) -> dict[Piece, str]:
        return self._lessons(zip(fen.LETTERS, fen.NAMES, fen.LETTERS, strict=True))

    def reach(self, piece: Piece) -> Moves | None:
        return read_betza(teaching.PAWN_MOVES if piece.letter == self.pawn else piece.letter)

    def _lessons(self, pieces: Iterable[tuple[str, str, str]]) -> dict[Piece, str]:
        """From each kind's letter, its name and its moves in Betza's notation."""
        special = self._special_moves()
        fixed = {"P": teaching.PAWN + special["P"], "K": teaching.KING + special["K"]}
        return {
            Piece(0, letter, name): fixed.get(letter) or describe(read_betza(moves))
            for letter, name, moves in pieces
        }

    def figure(self, piece: Piece) -> str:
        return ink.silhouette(shapes.CHESS[piece.letter], piece.side)

    def label(self, state: State, move: str) -> str:
        board = board_type([name for name in self.game.spec.split("+")[1:] if name != "pass"])
        if board:
            return board(state.position).san(chess.Move.from_uci(move))
        return move + self.check_sign(state, move)


class EeexPresenter(_FamilyPresenter):
    king, pawn, castling = "R", "S", Deed("Rex sees red", utterance="I am seeing red")
    resignation, usual_goal = RESIGN, teaching.EEEX_GOAL
    square_labels = tuple(str(cell_of(square)) for square in range(64))
    rows: tuple[Row, ...] = (
        Row("The line", _LINE, name="line"),
        Row("The deck, from the top card", _LINE[::-1], cards=True, name="deck", first_side=1),
    )

    def lessons(self) -> dict[Piece, str]:
        rules = self.game._rules
        more = self._special_moves() | {self.king: teaching.SEEING_RED * rules.castling}
        more |= dict.fromkeys("GP", teaching.LEAP * (self.game.family == "eeex"))
        more |= dict.fromkeys("AW", teaching.ROYAL * rules.royal)
        absent = "AMW" * (not rules.castling) + "O" * (not rules.double_step_ranks)
        return {
            Piece(0, letter, line.NAMES[line.KINDS[letter]]): words + more.get(letter, "")
            for letter, (_, words) in teaching.EEEX_PIECES.items()
            if letter not in absent
        }

    def reach(self, piece: Piece) -> Moves | None:
        return read_betza(teaching.EEEX_PIECES[piece.letter][0]) or None

    def mate_in(self, plies: int) -> int:
        """Taking the Rex is a formality after a mate. A mutator's goal may be won without that."""
        return max(super().mate_in(plies) - (not self.game._mutators), 0)

    def prompt(self, state: State) -> str:
        codes = state.move_codes(safe=True).tolist()
        return teaching.MAY_SEE_RED * any(castling_wing(state, code) for code in codes)

    def figure(self, piece: Piece) -> str:
        drawn = ink.silhouette(shapes.EEEX[piece.letter], piece.side)
        return drawn if piece.letter == FIRE else drawn + ink.badge(piece.letter, piece.side)

    def deed(self, side: int, path: Sequence[int], before: Scene, after: Scene) -> Deed:
        deed = super().deed(side, path, before, after)
        return deed._replace(utterance=deed.utterance or "Ouch!")

    def is_hit(self, square: int, was: Piece, now: Piece | None, path: Sequence[int]) -> bool:
        # An Orange or Water that was not landed on went in the upkeep.
        expired = was.letter in "OW" and square != path[-1]
        return not expired and super().is_hit(square, was, now, path)
