"""A finding in words. All that is said is read off the two games' positions."""

from collections.abc import Iterable, Sequence

from bench.comparison.causes import Cause
from search.comparison.findings import Root, Symptom, Trait
from search.comparison.hooks import EMPTY, FIRST_PIECE
from search.comparison.walker import Finding, Start, View
from search.game.base import Piece
from search.game.board import SIDE_NAMES, SQUARE_NAMES
from search.game.codes import DOOMED, MATERIAL, NO_MOVE, TARGET_SHIFT
from search.game.state import _outcome


def explain(start: Start, finding: Finding, cause: Cause, kinds: Sequence[str]) -> str:
    """How the difference shows, what it comes down to, and which other pieces it affects."""
    root, holder, traced = finding.signature.root, finding.holder, finding.traced
    missing = root in (Root.EXTRA_MOVE, Root.EXTRA_CHOICE)
    parts = ["The results differ."] if traced and finding.symptom == Symptom.RESULT else []
    if traced and traced[0] == NO_MOVE:
        parts.append(f"The side to move is in check in {start.games[1 - holder].spec} alone.")
    elif len(traced) > missing:
        text = _Step(start, (*finding.line, traced[0])).text(holder)
        parts.append(f"The move {text} is safe in {start.games[holder].spec} alone.")

    step = _Step(start, finding.line + traced)
    if missing:
        core = _missing_move(step, finding, cause.traits)
    elif root == Root.BOARD:
        core = _boards(step)
    else:
        core = _endings(step, finding) if root == Root.ENDING else _safety(step, finding)
    parts.append(f"In reply, {core}." if len(traced) == 2 else f"{core[0].upper()}{core[1:]}.")

    if others := [kinds[kind] for kind in cause.kinds if kind != finding.signature.kind]:
        parts.append(f"The same goes for {_listed(map(_a, others))}.")
    elif cause.kinds and (root == Root.BOARD or Trait.FROZEN in cause.traits):
        parts += _distinctions(start, step, cause.kinds[0], kinds)
    return " ".join(parts)


class _Step:
    """The last move of a line, with the pieces before and after it in each game."""

    def __init__(self, start: Start, line: tuple[int, ...]) -> None:
        self.specs = [game.spec for game in start.games]
        self.move = line[-1] if line else NO_MOVE
        self.origin, self.target = self.move & 63, self.move >> TARGET_SHIFT & 63
        self.earlier, self.later = start.after(line[:-1]), start.after(line)
        self.before, self.after = list(map(_pieces, self.earlier)), list(map(_pieces, self.later))

    def text(self, game: int) -> str:
        return self.earlier[game].game.write_move(self.earlier[game].packed, self.move)

    def action(self, game: int, whole: bool = True) -> str:
        """The move in a game's own words, such as `the pawn on e2 moves to e4`."""
        if self.origin == self.target:
            return f"the side to move plays {self.text(game)}"
        mover, square = self.before[game][self.origin], SQUARE_NAMES[self.target]
        victim, arrived = self.before[game].get(self.target), self.after[game].get(self.target)
        deed = f"takes the {victim.name} on {square}" if victim else f"moves to {square}"
        if whole and arrived and arrived.side == mover.side and arrived.name != mover.name:
            deed += f" and becomes {_a(arrived.name)}"
        return f"the {mover.name} on {SQUARE_NAMES[self.origin]} {deed}"

    def hidden(self, game: int) -> str:
        """What the other game keeps on the square reached, where this game has nothing."""
        there = self.before[1 - game].get(self.target)
        if not there or self.target in self.before[game]:
            return ""
        return f", where {self.specs[1 - game]} has {_a(there.name)}"


def _missing_move(step: _Step, finding: Finding, traits: Trait) -> str:
    root, game, _, _, shape = finding.signature
    other = step.specs[1 - game]
    if step.origin == step.target:
        return f"only {step.specs[game]} has the move {step.text(game)}, in which no piece travels"
    said = f"only {step.specs[game]} has the move {step.text(game)}: {step.action(game)}"
    if root == Root.EXTRA_CHOICE:
        return f"{said}, whereas {other} offers other choices between these squares"
    if Trait.ONLY_CAPTURES in traits:
        return f"{said}, whereas {other} allows captures alone{_prey(step, 1 - game)}"
    if Trait.FROZEN in traits:
        return f"{said}, whereas in {other} that piece cannot move at all"
    if Trait.ON_TRACE in traits:
        return said + step.hidden(game)
    counts = ((shape & 7, "file"), (shape >> 3, "rank"))
    way = _listed(f"{count} {unit}{'s' * (count > 1)}" for count, unit in counts if count)
    return f"{said}, {way} away"


def _prey(step: _Step, game: int) -> str:
    unseen = [square for square in step.before[game] if square not in step.before[1 - game]]
    things = (f"{_a(step.before[game][at].name)} on {SQUARE_NAMES[at]}" for at in unseen)
    return f", and has {_listed(things)}" if unseen else ""


def _boards(step: _Step) -> str:
    first, second = (view.looks for view in step.later)
    squares = [square for square in range(64) if first[square] != second[square]]

    def contents(game: int) -> str:
        looks, pieces = step.later[game].looks, step.after[game]
        held = [f"{_coloured(pieces[at])} on {SQUARE_NAMES[at]}" for at in squares if looks[at]]
        names = _listed((SQUARE_NAMES[at] for at in squares), "or")
        return f"{step.specs[game]} has {_listed(held) or f'nothing on {names}'}"

    deed = step.action(0, whole=False) + step.hidden(0)
    return f"{deed}, and then {contents(0)} but {contents(1)}"


def _endings(step: _Step, finding: Finding) -> str:
    endings = finding.signature.pattern, finding.signature.shape
    both = f"{_standing(step.later[0], endings[0])} but {_standing(step.later[1], endings[1])}"
    ended = [game for game in (0, 1) if step.later[game].packed["end"][0]]
    if not (ended and step.move):
        stuck = not ended and MATERIAL not in endings
        return (
            f"the side to move has no safe move, and {both}"
            if stuck
            else f"in this position {both}"
        )
    return f"{step.action(ended[0])}{_losses(step, ended[0])}, and then {both}"


def _losses(step: _Step, game: int) -> str:
    """The kinds that the move has wiped out in this game, though their like lives in the other."""
    lost = {
        f"{SIDE_NAMES[piece.side]} no {piece.name}"
        for square, piece in step.before[game].items()
        if piece not in step.after[game].values()
        and step.earlier[game].looks[square] in set(step.later[1 - game].looks) - {EMPTY}
    }
    return f", which leaves {_listed(sorted(lost))}" if lost else ""


def _standing(view: View, ending: int) -> str:
    if ending == DOOMED:
        return f"in {view.game.spec} every move loses on the reply"
    outcome = _outcome(view.game, ending, int(view.packed["side"][0]))
    return f"{view.game.spec} {f'ends {outcome}' if outcome else 'goes on'}"


def _safety(step: _Step, finding: Finding) -> str:
    root, game = finding.signature.root, finding.signature.game
    strict = step.specs[1 - game]
    if root == Root.ENDS_ANYWAY:
        ends = _standing(step.later[game], int(step.later[game].packed["end"][0]))
        return f"{step.action(game)} and {ends} at once, but {strict} forbids the move all the same"
    if root == Root.TOLERATED:
        return f"{step.action(1 - game)} and ends both games, a threat that only {strict} heeds"
    if step.move == NO_MOVE:
        return "no move of the opponent's would end the game"
    return f"{step.action(game)}, which {strict} forbids although no reply would end the game"


def _distinctions(start: Start, step: _Step, kind: int, kinds: Sequence[str]) -> list[str]:
    """Which game has several names for what a player sees as one kind."""
    names: list[set[str]] = [set(), set()]
    for views in (start.after(()), step.earlier):
        for game, view in enumerate(views):
            for square, piece in _pieces(view).items():
                if (view.looks[square] - FIRST_PIECE) >> 1 == kind:
                    names[game].add(piece.name)
    choices = [_listed(map(_a, sorted(own)), "or") for own in names]
    return [
        f"In {step.specs[game]}, {_a(kinds[kind])} is {choices[game]}."
        for game in (0, 1)
        if len(names[game]) > len(names[1 - game]) == 1
    ]


def _pieces(view: View) -> dict[int, Piece]:
    return view.game.pieces(view.packed)


def _coloured(piece: Piece) -> str:
    return f"a {SIDE_NAMES[piece.side].lower()} {piece.name}"


def _a(name: str) -> str:
    return f"{'an' if name[0].lower() in 'aeiou' else 'a'} {name}"


def _listed(items: Iterable[str], last: str = "and") -> str:
    *others, final = list(items) or [""]
    return f"{', '.join(others)} {last} {final}" if others else final
