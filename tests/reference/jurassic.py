"""Jurassic Chess on a mailbox, slow and literal. A general's entry ends in `*`."""

from functools import lru_cache
from typing import NamedTuple

from tests.reference.mailbox import (
    DIAGONAL,
    KNIGHT,
    SQUARES,
    STRAIGHT,
    read_ranks,
    shift,
    write_ranks,
)
from tests.reference.mutators import DRAW, WINS, own, owner

PILE = "PPSSTTUUVVVV"


class Kind(NamedTuple):
    directions: tuple
    steps: int = 1
    attacks: bool = True
    armour: str = ""
    breaks: bool = False
    chains: bool = False


PUBLISHED = {
    "P": Kind(DIAGONAL, 2),
    "S": Kind(KNIGHT, breaks=True),
    "T": Kind(STRAIGHT + DIAGONAL, armour="W"),
    "W": Kind(STRAIGHT + DIAGONAL),
    "U": Kind(STRAIGHT, attacks=False, chains=True),
    "V": Kind(STRAIGHT, 2),
}
# Each published piece is changed in another way.
CHANGED_SPEC = (
    "jurassic:P.chains=true,S.armour=T,S.breaks_armour=false,U=W2,V=W3,V.breaks_armour=true"
)
CHANGED = PUBLISHED | {
    "P": Kind(DIAGONAL, 2, chains=True),
    "S": Kind(KNIGHT, armour="T"),
    "U": Kind(STRAIGHT, 2, chains=True),
    "V": Kind(STRAIGHT, 3, breaks=True),
}


class Position(NamedTuple):
    board: tuple[str, ...]
    hands: str
    side: int
    breaker: str
    clock: int
    number: int


class Move(NamedTuple):
    text: str
    board: tuple[str, ...]  # as the move leaves it
    blood: bool = False


def changed(board, changes):
    return tuple(changes.get(square, piece) for square, piece in enumerate(board))


def deal(white):
    """The start in which White has these six, and Black the rest of the pile."""
    black = list(PILE)
    for letter in white:
        black.remove(letter)
    armies = {"w": "".join(sorted(white)), "b": "".join(black)}
    breaker = next((side for side, army in armies.items() if not set(army) & set("ST")), "-")
    return f"8/8/8/8/8/8/8/8[{armies['w']}G{armies['b'].lower()}g] w {breaker} 0 1"


class Jurassic:
    def __init__(self, leap=False, kinds=PUBLISHED):
        self.leap, self.kinds = leap, kinds
        self.moves = self.safe_moves = lru_cache(maxsize=4)(self.moves)

    def parse(self, text):
        first, side, breaker, clock, number = text.split()
        ranks, _, hands = first.rstrip("]").partition("[")
        board = tuple(read_ranks(ranks))
        return Position(board, hands, "wb".index(side), breaker, int(clock), int(number))

    def write(self, position):
        board, hands, side, breaker, clock, number = position
        hands = hands and f"[{hands}]"
        return f"{write_ranks(board)}{hands} {'wb'[side]} {breaker} {clock} {number}"

    def name(self, move):
        return move.text

    def only_wounds(self, position, attacker, victim):
        general_breaks = "*" in attacker and position.breaker == "wb"[position.side]
        return self.kind(victim).armour and not self.kind(attacker).breaks and not general_breaks

    def kind(self, piece):
        return self.kinds[piece[0].upper()]

    def wounded(self, piece):
        return own(self.kind(piece).armour, owner(piece)) + piece[1:]

    def preparations(self, position):
        board, side = position.board, position.side
        kinds = [kind for kind in "PSTUV" if own(kind, side) in position.hands]
        for square, piece in enumerate(board):
            if kinds and piece == "." and square // 8 == (7 if side else 0):
                for kind in kinds:
                    yield Move(
                        f"{kind}@{SQUARES[square]}", changed(board, {square: own(kind, side)})
                    )
            elif not kinds and owner(piece) == side:
                yield Move(f"G@{SQUARES[square]}", changed(board, {square: piece + "*"}))

    def steps(self, position, origin):
        board, piece = position.board, position.board[origin]
        kind = self.kind(piece)
        for direction in kind.directions:
            for distance in range(1, kind.steps + 1):
                target = shift(origin, direction, distance)
                if target is None:
                    break
                text, victim = SQUARES[origin] + SQUARES[target], board[target]
                if victim == ".":
                    yield Move(text, changed(board, {origin: ".", target: piece}))
                    continue
                if owner(victim) != position.side and kind.attacks:
                    if self.only_wounds(position, piece, victim):
                        yield Move(text, changed(board, {target: self.wounded(victim)}), True)
                    else:
                        yield Move(text, changed(board, {origin: ".", target: piece}), True)
                if not self.leap:
                    break

    def chains(self, position, origin):
        """Every way to write a chain of this Utahraptor's, those that are one move included."""
        raptor = position.board[origin]

        def extend(board, square, text, jumped, blood):
            for direction in STRAIGHT:
                over, landing = shift(square, direction), shift(square, direction, 2)
                if landing is None or board[landing] != "." or board[over] == "." or over in jumped:
                    continue
                longer, enemy = text + SQUARES[landing], owner(board[over]) != position.side
                if enemy and self.only_wounds(position, raptor, board[over]):
                    after = changed(board, {over: self.wounded(board[over]), origin: raptor})
                    yield Move(longer, after, True)
                    continue
                after = changed(board, {over: "."}) if enemy else board
                if landing != origin or blood or enemy:
                    yield Move(longer, changed(after, {landing: raptor}), blood or enemy)
                yield from extend(after, landing, longer, {*jumped, over}, blood or enemy)

        return extend(changed(position.board, {origin: "."}), origin, SQUARES[origin], (), False)

    def moves(self, position):
        if position.hands:
            return list(self.preparations(position))
        found = []
        for square, piece in enumerate(position.board):
            if owner(piece) == position.side:
                found += self.steps(position, square)
            if owner(piece) == position.side and self.kind(piece).chains:
                written = {}
                chains = self.chains(position, square)
                for chain in sorted(chains, key=lambda move: (len(move.text), move.text)):
                    written.setdefault(chain.board, chain)
                found += written.values()
        return found

    def play(self, position, move):
        _, hands, side, breaker, clock, number = position
        clock = 0 if hands or move.blood else clock + 1
        hands = hands.replace(own(move.text[0], side), "", 1)
        return Position(move.board, hands, 1 - side, breaker, clock, number + side)

    def identity(self, position):
        return position.board, position.hands, position.side

    def result(self, position, seen=()):
        for side in () if position.hands else (position.side, 1 - position.side):
            army = [piece for piece in position.board if owner(piece) == side]
            if len(army) < 2 or not any("*" in piece for piece in army):
                return WINS[1 - side]
        repeated = seen.count(self.identity(position)) >= 2
        return DRAW if repeated or position.clock >= 100 or not self.moves(position) else None
