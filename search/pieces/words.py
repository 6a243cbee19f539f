"""A piece's moves in plain words, for a player."""

from collections import defaultdict

from search.pieces.betza import GRASSHOPS, HOPS, LAME, UNLIMITED, Moves, Step

_LINES = {(0, 1): "along a rank or file", (1, 1): "diagonally"}
_MANNERS = {
    LAME: ", unless a piece is in the way",
    HOPS: ", over exactly one piece",
    GRASSHOPS: ", over one piece to the square just behind it",
}


def describe(moves: Moves) -> str:
    groups: dict[tuple[Step, int, bool, bool, str], list[Step]] = defaultdict(list)
    for leg in sorted(moves):
        short, long = sorted(map(abs, leg.step))
        groups[(short, long), leg.range, leg.moves, leg.captures, leg.manner].append(leg.step)
    sentences = []
    for (shape, length, steps, captures, manner), ways in sorted(groups.items()):
        everywhere = len(ways) == (4 if shape[0] in (0, shape[1]) else 8)
        which = "" if everywhere else f" ({', '.join(map(_direction, ways))})"
        use = "" if steps and captures else ", only to capture" if captures else ", not to capture"
        sentences.append(f"{_way(shape, length)}{which}{_MANNERS.get(manner, '')}{use}.")
    return " ".join(sentences) or "It cannot move."


def _way(shape: Step, length: int) -> str:
    if shape in _LINES:
        far = {1: "one square", UNLIMITED: "any distance"}.get(length, f"up to {length} squares")
        return f"Moves {far} {_LINES[shape]}"
    short, long = shape
    leap = f"{long} squares {_LINES[min(short, 1), 1]}"
    if short not in (0, long):
        leap = "like a knight" if shape == (1, 2) else f"{long} squares one way and {short} across"
    again = {1: "", UNLIMITED: ", again and again in a line"}
    return f"Leaps {leap}{again.get(length, f', up to {length} times in a line')}"


def _direction(step: Step) -> str:
    """The longer part comes first."""
    files, ranks = step
    parts = [
        (abs(ranks), "forward" if ranks > 0 else "back"),
        (abs(files), "right" if files > 0 else "left"),
    ]
    return "-".join(word for size, word in sorted(parts, key=lambda part: -part[0]) if size)
