"""The types of a key's value. Each is annotated with its reader, which raises ValueError."""

import re
from typing import Annotated, Literal

from search.game.board import LARGEST
from search.pieces.betza import read_betza
from search.pieces.options import between
from search.pieces.regions import Places, read_region

SHUFFLES = 960


def read_letters(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z*]{0,27}", text) or len(set(text.upper())) < len(text):
        raise ValueError("expected the letters of pieces, each at most once")
    return text.upper()


def read_letter(text: str) -> str:
    if len(text) > 1:
        raise ValueError("expected the letter of one piece")
    return read_letters(text)


def read_moves(text: str) -> str:
    read_betza(text.strip())
    return text.strip()


def read_start(text: str) -> str:
    text = " ".join(text.split())
    if numbered := re.fullmatch(rf"{SHUFFLES}/(.*)", text):
        if not (re.fullmatch("[0-9]{1,3}", numbered[1]) and int(numbered[1]) < SHUFFLES):
            raise ValueError(f"Chess960's positions are numbered from 0 to {SHUFFLES - 1}")
        return f"{SHUFFLES}/{int(numbered[1])}"
    return text


Region = Annotated[Places, read_region]
Zone = Annotated[Places | None, read_region]
"""None is the usual rank, wherever the board's size puts it."""
Letters = Annotated[str, read_letters]
Letter = Annotated[str, read_letter]
Betza = Annotated[str, read_moves]
Start = Annotated[str, read_start]
File = Annotated[int, between(1, LARGEST.files)]
Rank = Annotated[int, between(1, LARGEST.ranks)]
Count = Annotated[int, between(0, 1000)]
Result = Literal["wins", "loses", "draws"]
