"""FEN as Fairy-Stockfish has it: with hands, promoted pieces, walls, gates and counting."""

import re
from collections.abc import Mapping
from dataclasses import replace

from eeex.notation.fields import split_fen, take_counter
from fairy.notation import rights
from fairy.notation.position import WALL, Position, Token
from fairy.variant import VACANT, Variant
from search.game.board import SQUARE_PATTERN, read_counters, read_ranks, read_side, write_ranks
from search.inputs.errors import InputError, quoted

MOST_CHECKS = 9
MOST_COUNTED = 128  # plies
_TOKEN = re.compile(r"\+?[A-Za-z]~?|\*")


def fields_of(text: str, variant: Variant) -> list[str]:
    """At least four. Fairy-Stockfish's FENs may leave out all but the board."""
    if variant.conventions == "chess":
        return split_fen(text)
    ranks, side, *rest = (
        [*text.split(), "w"] if len(text.split()) == 1 else text.split() or ["", ""]
    )
    if not rest or rest[0][0].isdigit():
        rest = ["-", "-", *rest]
    counts = variant.counting != "none" and len(rest) == 4
    if len(rest) == 1 or (rest[1][0].isdigit() and not counts):
        rest.insert(1, "-")
    return [ranks, side, *rest]


def read(text: str, variant: Variant, counter: int = 0) -> Position:
    """`counter` is where a mutator's counter starts."""
    pieces, side, held, passant, *rest = fields_of(text, variant)
    board, hand = _read_pieces(pieces, variant)
    position = Position(board, read_side(side), hand)
    position = rights.read(held, position, variant)
    counted = _take_checks(rest) if variant.count_checks else take_counter(rest, counter)
    clock, number = read_counters(rest)
    position = replace(position, counter=counted, clock=clock, number=number)
    if variant.counting != "none" and re.fullmatch("[0-9]{1,3}", passant):
        if int(passant) > MOST_COUNTED:
            raise InputError(f"the counting limit {passant} is over {MOST_COUNTED} plies")
        return (
            replace(position, counting=(int(passant), clock), clock=0) if int(passant) else position
        )
    return replace(position, passant=read_passant(passant, variant))


def read_passant(text: str, variant: Variant) -> tuple[int, ...]:
    names = re.findall(f"{SQUARE_PATTERN}|.", text.lower()) if text != "-" else []
    if not all(variant.size.by_name.get(name) in variant.places for name in names):
        raise InputError(f"the en passant square {quoted(text)} is not a square of the board")
    return tuple(sorted({variant.size.by_name[name] for name in names}))


def _take_checks(fields: list[str]) -> tuple[int, int]:
    """Without the field the next check wins. Lichess counts up to three."""
    if fields and fields[-1].startswith("+"):
        return take_counter(fields, 3)
    return take_counter(fields, MOST_CHECKS) if fields and "+" in fields[0] else (1, 1)


def _read_pieces(text: str, variant: Variant) -> tuple[dict[int, Token], str]:
    # Lichess writes the hands as one more rank.
    if variant.has_hands and "[" not in text and text.count("/") == variant.ranks:
        text = "{}[{}]".format(*text.rsplit("/", 1))
    if not (parts := re.fullmatch(r"([^\[]*)(?:\[-?([A-Za-z]*)\])?", text)):
        raise InputError(f"the pieces in hand in {quoted(text)} are not letters in brackets")
    ranks, hand = parts.groups("")
    aliases = {piece.alias: piece.letter for piece in variant.pieces if piece.alias}
    letters = aliases | {letter: letter for letter in variant.by_letter}
    if unknown := set(hand.upper()) - variant.by_letter.keys():
        raise InputError(f"the hand has {min(unknown)}, which is none of {''.join(letters)}")
    if hand and not variant.has_hands:
        raise InputError("there are pieces in hand, and this game has no hands")
    plain = _TOKEN.sub(lambda token: token[0].strip("+~"), ranks)
    squares = read_ranks(plain, "".join(letters) + WALL.letter, size=variant.size)
    words = zip(squares, _TOKEN.findall(ranks), strict=True)
    return {square: _token(word, letters, variant) for square, word in words}, hand


def _token(word: str, letters: Mapping[str, str], variant: Variant) -> Token:
    if word == WALL.letter:
        return WALL
    side, letter = int(word.islower()), letters[word.strip("+~").upper()]
    if not word.startswith("+"):
        return Token(side, letter, letter if word.endswith("~") else "")
    if not (turned := variant.by_letter[letter].promotes_to):
        raise InputError(f"{word} is promoted, and {letter} does not promote so")
    return Token(side, turned, letter)


def words_of(position: Position, variant: Variant) -> dict[int, str]:
    """Each occupied square as FEN writes it."""
    marks = variant.captures_go_to_hand and not variant.keep_promotions

    def word(token: Token) -> str:
        text = (
            f"+{token.was}" if token.is_turned else token.letter + "~" * (marks and bool(token.was))
        )
        return text.lower() if token.side else text

    return {square: word(token) for square, token in position.board.items()}


def hand_order(variant: Variant) -> str:
    """The king, then `hand_order`, and then the rest down to the pawn."""
    letters = variant.king + variant.hand_order + variant.letters[::-1]
    return "".join(dict.fromkeys(letters.replace(VACANT, "")))


def hand_text(position: Position, variant: Variant) -> str:
    order = hand_order(variant)
    return "".join(sorted(position.hand, key=lambda x: (x.islower(), order.index(x.upper()))))


def write(position: Position, variant: Variant, counted: bool) -> str:
    pieces = write_ranks(words_of(position, variant), variant.size)
    pieces += f"[{hand_text(position, variant)}]" * variant.has_hands
    limit, plies = position.counting
    passant = limit or "".join(variant.size.names[s] for s in position.passant) or "-"
    counter = ["{}+{}".format(*position.counter)] * (counted or variant.count_checks)
    first = pieces, "wb"[position.side], rights.write(position, variant), passant
    return " ".join(
        map(str, [*first, *counter, plies if limit else position.clock, position.number])
    )
