"""Chess960's starts, by their standard numbers."""

from itertools import combinations


def shuffled_start(number: int) -> str:
    """The position with a number from 0 to 959."""
    rank = [""] * 8
    number, light = divmod(number, 4)
    number, dark = divmod(number, 4)
    knights, queen = divmod(number, 6)
    rank[2 * light + 1] = rank[2 * dark] = "B"
    others = list("RKR")
    for place in list(combinations(range(5), 2))[knights]:
        others.insert(place, "N")
    others.insert(queen, "Q")
    white = "".join(letter or others.pop(0) for letter in rank)
    return f"{white.lower()}/pppppppp/8/8/8/8/PPPPPPPP/{white} w KQkq - 0 1"
