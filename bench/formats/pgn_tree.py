"""A game as PGN holds it: tags, and a tree of moves with their comments and glyphs.

Moves are text that no rules have judged, so reading a game and writing it again loses nothing.
Nothing here recurses, since a line may be thousands of plies long.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from bench.formats.pgn import NOISE, RESULTS, WORD, PgnGame

LINE_LENGTH = 79
NAGS = {
    **{"!": 1, "?": 2, "!!": 3, "??": 4, "!?": 5, "?!": 6, "=": 10, "∞": 13, "N": 146},
    **{"⩲": 14, "+=": 14, "+/=": 14, "⩱": 15, "=+": 15, "=/+": 15},
    **{"±": 16, "+/-": 16, "∓": 17, "-/+": 17, "+-": 18, "-+": 19},
}
_PART = re.compile(r"\{[^}]*\}|[()]|[^{()]+")
_NOISE = re.compile(f"({NOISE.pattern})")
_UNSAID = re.compile(r"[1-9]\d*|e\.p\.|ep|")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")


@dataclass(eq=False)
class Node:
    """A move and what follows it. The first child is the main line, and the root has no move."""

    move: str = ""
    nags: list[int] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    """What is said after the move. The root's come before the game's first move."""
    before: list[str] = field(default_factory=list)
    """What is said before a move that begins a variation."""
    children: list[Node] = field(default_factory=list, repr=False)

    def main_line(self) -> list[Node]:
        """The nodes after this one."""
        nodes = [self]
        while nodes[-1].children:
            nodes.append(nodes[-1].children[0])
        return nodes[1:]

    def add_line(self, moves: list[str]) -> None:
        """Add moves as the last of the lines that follow this one."""
        node = self
        for move in moves:
            node.children.append(Node(move))
            node = node.children[-1]


@dataclass(eq=False)
class GameTree:
    tags: list[tuple[str, str]]
    root: Node = field(default_factory=Node)
    result: str = "*"
    escapes: list[str] = field(default_factory=list)
    """The lines that begin with `%`, in which programs keep data of their own."""

    def tag(self, name: str) -> str | None:
        return next((v for key, v in reversed(self.tags) if key.lower() == name.lower()), None)

    def text(self) -> str:
        """In the standard's export format, with the tags in the order that they have here."""
        tags = [f'[{name} "{_tag_text(value)}"]' for name, value in self.tags]
        lines = [*self.escapes, *tags, *[""] * bool(tags), ""]
        for word in _joined((*self._words(), self.result)):
            if lines[-1] and len(lines[-1]) + len(word) >= LINE_LENGTH:
                lines.append("")
            lines[-1] += f" {word}" if lines[-1] else word
        return "\n".join(lines) + "\n\n"

    def _words(self) -> Iterator[str]:
        fields = (self.tag("FEN") or "").split()
        numbers = [int(each) for each in fields[2:] if each.isdecimal() and len(each) < 10]
        first = 2 * max(numbers[-1] if numbers else 1, 1) + (fields[1:2] == ["b"])
        yield from _said(self.root)
        # A bracket, a move alone, or all that follows a move. Each has its ply.
        waiting: list[tuple[str, Node, int]] = [("after", self.root, first)]
        numbered = True  # Black's move is, if it comes first or after anything but a move
        while waiting:
            what, node, ply = waiting.pop()
            if what == "move":
                yield from map(_comment, node.before)
                number = f"{ply // 2}{'...' if ply % 2 else '.'} "
                yield number * (numbered or bool(node.before) or not ply % 2) + node.move
                yield from _said(node)
                numbered = bool(node.comments)
            elif what != "after":
                yield what
                numbered = True
            elif node.children:
                main, *others = node.children
                waiting.append(("after", main, ply + 1))
                for other in reversed(others):
                    waiting += [(")", other, ply), ("after", other, ply + 1)]
                    waiting += [("move", other, ply), ("(", other, ply)]
                waiting.append(("move", main, ply))


def tree_of(game: PgnGame) -> GameTree:
    """All that a game of a file holds. A sign that has no NAG becomes a comment."""
    root = parent = node = Node()
    outer: list[tuple[Node, Node]] = []
    opening: Node | None = None  # what a variation says before its first move
    for token in _tokens(game):
        said = opening or node
        if token == "(":
            outer.append((parent, node))
            node, opening = parent, opening or Node()
        elif token == ")":
            parent, node = outer.pop()
            if opening:
                node.comments += opening.comments
                node.nags += opening.nags
            opening = None
        elif token[0] == "{":
            said.comments.append(token[1:-1].strip())
        elif token in NAGS or re.fullmatch(r"\$\d{1,9}", token):
            said.nags.append(NAGS.get(token) or int(token[1:]))
        elif opening:
            move = Node(token, opening.nags, before=opening.comments)
            node.children.append(move)
            parent, node, opening = node, move, None
        else:
            node.children.insert(0, move := Node(token))
            parent, node = node, move
    return GameTree(list(game.written_tags), root, game.ending or game.result or "*", game.escapes)


def _tokens(game: PgnGame) -> Iterator[str]:
    """Brackets, comments, glyphs and moves."""
    has_cells = "eeex" in game.spec.lower()  # among which are 1-0 and 0-1
    depth = 0
    for part in _PART.findall(game.movetext):
        if part[0] in "{()":
            depth += (part == "(") - (part == ")")
            yield part
            continue
        for place, stretch in enumerate(_NOISE.split(part)):
            for word in [stretch.strip(".…")] if place % 2 else stretch.split():
                ends_line = depth and not has_cells and (word in RESULTS or word == "*")
                is_move = not place % 2 and WORD.fullmatch(word) and not ends_line
                if is_move or word in NAGS or word[:1] == "$":
                    yield word
                elif not (_UNSAID.fullmatch(word) or _UNSAID.fullmatch(stretch)):
                    yield f"{{{word}}}"


def _said(node: Node) -> Iterator[str]:
    yield from (f"${nag}" for nag in node.nags)
    yield from map(_comment, node.comments)


def _comment(text: str) -> str:
    """No text can end its comment early, or begin a line as a tag or an escape does."""
    lines = "\n".join(_CONTROL.sub(" ", line) for line in text.replace("}", ")").split("\n"))
    return "{" + re.sub(r"\n(?=\s*[\[%])", " ", lines) + "}"


def _tag_text(text: str) -> str:
    return _CONTROL.sub(" ", text).replace("\\", "\\\\").replace('"', '\\"')


def _joined(words: tuple[str, ...]) -> list[str]:
    """With each bracket against the word inside it."""
    joined, opened = list[str](), False
    for word in words:
        if word == ")":
            joined[-1] += word
        elif word != "(":
            joined.append("(" * opened + word)
        opened = word == "("
    return joined
