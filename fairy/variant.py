"""The rules of a game as values. Each field is a key of a game file, and chess is the defaults.

docs/variants.md says what each key means.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Literal

import numpy as np

from eeex.notation import fen
from eeex.record import KING, PAWN, USUAL_KINDS
from fairy.values import (
    SHUFFLES,
    Betza,
    Count,
    File,
    Letter,
    Letters,
    Rank,
    Region,
    Result,
    Start,
    Zone,
)
from search.game.board import LARGEST, Size
from search.kernel.bits import bits_of
from search.pieces.options import between
from search.pieces.regions import ANY, EVERYWHERE, NOWHERE, Places

MAX_KINDS = 15
PAWN_MOVES = "fmWfcF"
VACANT = " "  # the letter of a kind that the game does not use


@dataclass(frozen=True)
class Piece:
    letter: str
    name: str
    moves: Betza
    white_region: Region = EVERYWHERE
    black_region: Region = EVERYWHERE
    promotes_to: Letter = ""
    limit: Count = 0
    per_file: Annotated[int, between(-1, 10)] = -1
    drops_at_home: bool = False
    shuns_own_kind: bool = False
    sidesteps_from: Rank = 1
    alias: Letter = ""

    def region(self, side: int) -> Places:
        return self.black_region if side else self.white_region


USUAL = tuple(map(Piece, fen.LETTERS, fen.NAMES, (PAWN_MOVES, *"NBRQK")))


@dataclass(frozen=True)
class Side:
    """The keys that may differ between White and Black."""

    promotions: Letters = "QRBN"
    promoting: Letters = "P"
    promotion_zone: Zone = None
    double_step_zone: Zone = None
    triple_step_zone: Region = NOWHERE
    en_passant_zone: Region = EVERYWHERE
    en_passant_by: Letters = "P"
    progress_by: Letters = "P"
    drop_zone: Region = EVERYWHERE
    castler: Letter = "K"
    castling_partners: Letters = ANY
    queenside_file: File = 3
    castling_wins: Literal["never", "kingside", "queenside", "either"] = "never"
    goal_zone: Region = NOWHERE
    goal_piece: Letter = ANY
    passing: Literal["never", "always", "when stuck"] = "never"


@dataclass(frozen=True)
class Variant:
    start: Start = fen.START
    files: File = 8
    ranks: Rank = 8
    sides: tuple[Side, Side] = (Side(), Side())
    double_step: bool = True
    line: bool = False
    conventions: Literal["chess", "fairy"] = "chess"

    # Kings
    king: Letter = "K"
    may_check: bool = True
    flying_kings: bool = False
    king_flees: bool = True
    count_checks: bool = False
    checkmated: Result = "loses"
    stalemated: Result = "draws"
    stalemate_counts_pieces: bool = False
    no_drop_mate: Letter = ""
    no_mate_by: Letters = ""
    mate_needs: Letters = ""

    # Pawns and promotion
    pawn: Letter = "P"
    must_promote_pawns: bool = True
    must_promote_pieces: bool = False
    promote_by_capture: bool = False
    promote_in_place: bool = False
    demotion: bool = False
    no_stranding: bool = False

    # Castling
    castling: bool = True
    chess960: bool = False
    castling_rank: Rank = 1
    king_file: File = 5
    kingside_file: File = 7
    kingside_partner_file: File = LARGEST.files
    queenside_partner_file: File = 1
    castling_after_drops: bool = False
    opposite_castling: bool = False

    # Drops and gates
    drops: bool = False
    captures_go_to_hand: bool = False
    keep_promotions: bool = False
    endless_hand: bool = False
    hand_order: Letters = ""
    must_drop: Letter = ""
    drop_checks: bool = True
    drop_promoted: bool = False
    pawn_drops_at_home: bool = False
    pawn_drops_in_zone: bool = False
    opposite_colours: Letter = ""
    drop_rule: Literal["anywhere", "enclosing", "beside own", "apart", "stacked"] = "anywhere"
    first_drops: Region = NOWHERE
    gates: Literal["none", "entry", "leaps"] = "none"

    # Captures
    must_capture: bool = False
    truce: Letters = ""
    explosions: bool = False
    blast_proof: Letters = ""
    petrified: Letters = ""
    blast_petrifies: bool = False
    flips: Literal["none", "enclosed", "neighbours", "supported"] = "none"

    # Extinction
    vital: Letters = ""
    extinct: Literal[Result, "plays on"] = "plays on"
    vital_count: Count = 0
    rival_count: Count = 0
    extinction_reply: bool = False
    vital_are_royal: bool = False
    duple_check: bool = False

    # A region to reach
    goal_count: Count = 1
    goal_blocked: bool = False
    goal_reply: bool = False
    goal_safe: bool = False

    # Connection
    in_a_row: Count = 0
    in_a_square: Count = 0
    in_a_line: Count = 0
    along_ranks: bool = True
    along_files: bool = True
    along_diagonals: bool = True
    connecting: Letters = ANY
    connected: Result = "wins"

    # Repetition, and want of progress
    move_limit: Count = 50
    repetitions: Count = 3
    repeated: Result = "draws"
    repeated_is_white: bool = False
    perpetual_check_loses: bool = False
    chase: bool = False
    counting: Literal["none", "makruk", "cambodian", "asean"] = "none"
    full_board_ends: bool = False
    tie_break: Literal["none", "pieces", "white", "black"] = "none"

    pieces: tuple[Piece, ...] = USUAL

    @cached_property
    def size(self) -> Size:
        return Size(self.files, self.ranks)

    @cached_property
    def places(self) -> dict[int, tuple[int, int]]:
        """The file and rank of each square of the board."""
        return {square: self.size.place(square) for square in self.size.squares}

    @cached_property
    def by_letter(self) -> dict[str, Piece]:
        return {piece.letter: piece for piece in self.pieces}

    @cached_property
    def letters(self) -> str:
        """By kind. The letters of chess keep its kinds, which mutators and networks rely on."""
        kinds = {KING: self.king} if self.king else {}
        kinds |= {PAWN: self.chess_pawn} if self.chess_pawn else {}
        for kind, letter in enumerate(fen.LETTERS):
            if letter in self.by_letter and letter not in kinds.values():
                kinds.setdefault(kind, letter)
        free = [*range(USUAL_KINDS, MAX_KINDS), *(k for k in range(KING) if k not in kinds)]
        free += [KING] * (KING not in kinds)
        kinds |= zip(free, sorted(self.by_letter.keys() - kinds.values()), strict=False)
        return "".join(kinds.get(kind, VACANT) for kind in range(max([KING, *kinds]) + 1))

    @cached_property
    def chess_pawn(self) -> str:
        """The letter of the pawn, if it still moves as in chess."""
        return self.pawn if self.pawn and self.by_letter[self.pawn].moves == PAWN_MOVES else ""

    @property
    def is_dealt(self) -> bool:
        """Whether the start is one of Chess960's, by number or from the seed."""
        return self.start.split("/")[0] == str(SHUFFLES)

    @property
    def castles_as_960(self) -> bool:
        return self.chess960 or self.is_dealt

    @property
    def has_hands(self) -> bool:
        return not self.endless_hand and (self.drops or self.gates == "entry")

    def kind(self, letter: str) -> int:
        """-1 for no letter."""
        return self.letters.index(letter) if letter else -1

    def mask(self, letters: Iterable[str]) -> int:
        """A bit for the kind of each letter."""
        letters = set(letters)
        return bits_of(map(self.kind, self.by_letter if ANY in letters else letters - {""}))

    def squares(self, region: Places) -> int:
        return bits_of(square for square, place in self.places.items() if place in region)

    def board(self, *regions: Places) -> np.ndarray:
        """A region as a bitboard for the table, or several as an array."""
        bits = list(map(self.squares, regions))
        return self.boards(bits if bits[1:] else bits[0])

    def boards(self, bits: Any) -> np.ndarray:
        return self.size.bitboards(bits)

    def before_sidesteps(self, side: int, letter: str) -> Places:
        """Where a piece moves only along its file, as a soldier does before the river."""
        ranks = range(1, self.by_letter[letter].sidesteps_from)
        return NOWHERE.union(*(self.rank(side, number) for number in ranks))

    def rank(self, side: int, number: int) -> Places:
        """A whole rank, as a side counts them from 1."""
        rank = self.ranks - number if side else number - 1
        return frozenset(place for place in EVERYWHERE if place[1] == rank)

    def promotion_zone(self, side: int) -> Places:
        zone = self.sides[side].promotion_zone
        return self.rank(side, self.ranks) if zone is None else zone

    def double_step_zone(self, side: int) -> Places:
        zone = self.sides[side].double_step_zone
        return self.rank(side, 2) if zone is None else zone
