"""Names for moves in any game: `RxB` for a capture, and `Nd5` for a quiet move."""

from collections.abc import Iterator

from search.game.base import Game, Piece
from search.study.subject import Kind, Step, Subject


def own_view(game: Game, square: int, side: int) -> int:
    """A square as a side sees it, with its first rank at the bottom."""
    file, rank = game.size.place(square)
    return game.size.square(file, game.size.ranks - 1 - rank if side else rank)


def letter_of(subject: Subject, kind: Kind) -> str:
    """A kind may have several letters, and is marked by its first."""
    return next(letter for letter, its in subject.priced.items() if its == kind)


def capture_mark(subject: Subject, step: Step) -> str | None:
    mover, victim = (_letter(subject, step.board.get(at)) for at in (step.origin, step.target))
    hostile = victim and step.board[step.target].side != step.before.side
    left = step.next_board.get(step.target)
    taken = hostile and not (left and left.side != step.before.side)  # and not only wounded
    return f"{mover}x{victim}" if mover and taken else None


def marks(subject: Subject, step: Step) -> Iterator[str]:
    """Every name of a ply: those above, its events, and the game's own marks."""
    if step.origin not in step.board or subject.is_setting_up(step.before):
        return
    yield from subject.events_of(step)
    yield from subject.marks_of(step)
    if capture := capture_mark(subject, step):
        yield capture
    elif step.target not in step.board and (mover := _letter(subject, step.board[step.origin])):
        yield mover + subject.game.size.names[own_view(subject.game, step.target, step.before.side)]


def known_marks(subject: Subject) -> list[str]:
    letters = [letter_of(subject, kind) for kind in subject.priced_kinds]
    squares = [subject.game.size.names[square] for square in subject.game.size.squares]
    general = [a + rest for a in letters for rest in (*(f"x{b}" for b in letters), *squares)]
    return [*(kind.key for kind in subject.events), *subject.marks, *general]


def _letter(subject: Subject, piece: Piece | None) -> str | None:
    kind = piece and subject.priced.get(piece.letter[0])
    return letter_of(subject, kind) if kind else None
