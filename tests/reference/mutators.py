"""The fifteen mutators, read literally, as the part that the chess and EEEX references share.

Nothing under tests/reference imports the product. A board is a string of one letter a cell.
"""

from typing import NamedTuple

MUTATORS = (
    "kamikaze",
    "rifle",
    "andernach",
    "circe",
    "madrasi",
    "atomic",
    "extinction",
    "losing",
    "king-of-the-hill",
    "three-check",
    "pass",
    "no-castling",
    "pawn-one-square",
    "torpedo",
    "stalemate-wins",
)
WINS, DRAW = ("1-0", "0-1"), "1/2-1/2"


class Move(NamedTuple):
    origin: int
    target: int
    taken: int | None = None  # the cell of the captured piece
    promotion: str = ""


PASS = Move(-1, -1)


def owner(letter):
    return 0 if letter.isupper() else 1 if letter.islower() else None


def own(letter, side):
    return letter.lower() if side else letter.upper()


class MutatedRules:
    """A subclass gives the geometry, and the letters KING, PAWN, SET_UP and HILL."""

    def __init__(self, mutators=()):
        assert set(mutators) <= set(MUTATORS)
        self.mutators = tuple(mutators)
        self.royal = "extinction" not in mutators and "losing" not in mutators
        self.castling = "no-castling" not in mutators and "losing" not in mutators

    def has(self, mutator):
        return mutator in self.mutators

    # Which moves there are

    def may_double_step(self, at_home):
        return self.has("torpedo") or (at_home and not self.has("pawn-one-square"))

    def pawn_moves(self, board, origin, target, taken):
        move = Move(origin, target, taken)
        if self.coordinates(target)[1] not in (0, 7) or self.stays(board, move):
            return [move]
        kinds = self.promotions + ("" if self.royal else self.KING)
        return [Move(origin, target, taken, kind) for kind in kinds]

    def paralysed(self, board, cell):
        piece = board[cell]
        return piece.upper() != self.KING and any(
            board[other] == piece.swapcase() and cell in self.attacks(board, other)
            for other in self.attacks(board, cell)
        )

    def permitted(self, board, move):
        """Whether the mutators leave a piece's ordinary move in the game."""
        if self.has("madrasi") and self.paralysed(board, move.origin):
            return False
        if move.taken is None or not self.royal:
            return True
        piece = board[move.origin]
        if self.has("kamikaze") and piece.upper() == self.KING:
            return board[move.taken].upper() in self.ROYAL
        if self.has("atomic"):
            king = own(self.KING, owner(piece))
            return piece != king and all(board[cell] != king for cell in self.around(move.target))
        return True

    def compelled(self, moves):
        if self.has("losing"):
            return [move for move in moves if move.taken is not None] or moves
        return [*moves, PASS] if self.has("pass") else moves

    # What a capture does

    def stays(self, board, move):
        if move.taken is None or not self.has("rifle"):
            return False
        return not (self.royal and board[move.taken].upper() in self.ROYAL)

    def apply_effects(self, before, after, move):
        """Change `after`, the list that a capture left, and return the cells that were emptied."""
        emptied = set()
        for mutator in self.mutators:
            gone = []
            if mutator == "kamikaze":
                gone = [move.target]
            elif mutator == "atomic":
                near = self.around(move.target)
                gone = [move.target, *(cell for cell in near if after[cell].upper() != self.PAWN)]
            elif mutator == "andernach" and after[move.target].upper() != self.KING:
                after[move.target] = after[move.target].swapcase()
            elif mutator == "circe":
                home = self.home(before[move.taken], move.taken)
                if home is not None and after[home] == ".":
                    after[home] = self.reborn(before[move.taken])
            for cell in gone:
                after[cell] = "."
            emptied.update(gone)
        return emptied

    def home(self, piece, cell):
        homes = [home for home, letter in enumerate(self.SET_UP) if letter == piece]
        if piece.upper() == self.KING or not homes:
            return None
        file, rank = self.coordinates(cell)
        if piece.upper() == self.PAWN:
            return homes[file]
        if len(homes) == 1:
            return homes[0]
        return next(home for home in homes if sum(self.coordinates(home)) % 2 == (file + rank) % 2)

    def reborn(self, piece):
        return piece

    # Who has won

    def count_check(self, position):
        """The position after a move, with the mover's check counted if it gave one."""
        if not self.has("three-check") or not self.in_check(position):
            return position
        checks = list(position.checks)
        checks[1 - position.side] -= 1
        return position._replace(checks=tuple(checks))

    def goal_winner(self, position):
        """The side that has reached a mutator's goal. The last mover is asked first."""
        board = position.board
        for side in (1 - position.side, position.side):
            for mutator in self.mutators:
                if mutator == "king-of-the-hill":
                    won = any(board[cell] == own(self.KING, side) for cell in self.HILL)
                elif mutator == "three-check":
                    won = position.checks[side] == 0
                elif mutator == "extinction":
                    won = any(owner(kind) == 1 - side for kind in set(self.SET_UP) - set(board))
                else:
                    won = False
                if won:
                    return side
        return None

    def stalemate(self, side):
        if self.has("losing"):
            return WINS[side]
        return WINS[1 - side] if self.has("stalemate-wins") else DRAW

    def house_draw(self, position, seen, knights, ignored):
        """`seen` holds the identity of every earlier position of the game."""
        if position.clock >= 100 or seen.count(self.identity(position)) >= 2:
            return True
        if self.mutators:
            return self.lichess_draw(position, knights, ignored)
        rest = {
            cell: letter.upper()
            for cell, letter in enumerate(position.board)
            if letter.isalpha() and letter.upper() not in ignored
        }
        if len(rest) == 1 and set(rest.values()) <= set(knights):
            return True
        colours = {sum(self.coordinates(cell)) % 2 for cell in rest}
        return set(rest.values()) <= {"B"} and len(colours) <= 1

    def lichess_draw(self, position, knights, ignored):
        if list(self.mutators) not in (["atomic"], ["losing"]):
            return False
        atomic = "atomic" in self.mutators
        # The first of the letters that the plain draw ignores is the king's.
        ignored = ignored if atomic else ignored[1:]
        men = [
            (letter.upper(), letter.isupper(), sum(self.coordinates(cell)) % 2)
            for cell, letter in enumerate(position.board)
            if letter.isalpha() and letter.upper() not in ignored
        ]
        letters = [letter for letter, _, _ in men]
        if len({white for _, white, _ in men}) == 2:
            if atomic and len(men) > 2:
                return False
            return set(letters) == {"B"} and len({white ^ dark for _, white, dark in men}) == 1
        if set(letters) <= set(knights):
            return atomic and len(men) <= 2
        return atomic and len(men) == 1 and letters[0] in "BRCMA"

    # The last fields of a position

    def read_counters(self, fields):
        checks = tuple(map(int, fields[0].split("+"))) if "+" in fields[0] else (3, 3)
        return checks, int(fields[-2]), int(fields[-1])

    def write_counters(self, position):
        checks = "{}+{} ".format(*position.checks) if self.has("three-check") else ""
        return f"{checks}{position.clock} {position.number}"
