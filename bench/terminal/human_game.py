"""One game between a person and a bot: the turns, and what the person can type."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import ExitStack, suppress
from difflib import get_close_matches
from time import perf_counter
from typing import TYPE_CHECKING, NamedTuple

from bench.players.outside import OutsideBot, legal_move
from bench.terminal.screen import Screen
from search.bots.base import Bot, Choice, Clock, win_in
from search.display.presenter import Deed, presenter_of
from search.game.board import SIDE_NAMES
from search.inputs.errors import InputError, quoted

if TYPE_CHECKING:
    from search.game.state import State

HELP = """\
  moves      list the legal moves
  hint       ask the adviser for a move
  auto       let the adviser make your move
  undo       take back your last move, and the reply
  pieces     name the letters on the board
  view NAME  draw the position: {views}
  flip       turn the board
  resign     give up
  quit       leave, with a command that resumes the game"""
_EXCLAMATION = re.compile(r"\s+\S.*|[!?]+$")


class Turn(NamedTuple):
    before: State
    move: str
    score: int | None = None


class HumanGame:
    """`turns` led from the start to `state`. Bots are prepared when they are first needed."""

    def __init__(
        self, screen: Screen, start: State, side: int, bot: Bot, adviser: Bot, seed: int
    ) -> None:
        self.screen, self.start, self.side, self.seed = screen, start, side, seed
        self.bot, self.adviser = bot, adviser
        self.presenter = presenter_of(start.game)
        self.state, self.turns, self.flipped = start, list[Turn](), bool(side)
        self._clocks: dict[Bot, Clock | None] = {}
        self._advised: dict[State, Choice] = {}
        self._closing = ExitStack()
        self._commands: dict[str, Callable[[], None]] = {
            "moves": self._list_moves,
            "hint": self._hint,
            "auto": lambda: self._move("You", self._advice().move),
            "undo": self._undo,
            "pieces": self._name_pieces,
            "flip": self._flip,
            "help": self._help,
        }

    @property
    def moves(self) -> list[str]:
        return [turn.move for turn in self.turns]

    def push(self, move: str, score: int | None = None) -> None:
        turn = Turn(self.state, self.state.spell(move), score)
        self.state = self.state.play(move)
        self.turns.append(turn)

    def run(self) -> None:
        """Play until the game is over and the person leaves it so. Quitting is an EOFError."""
        self.screen.say(f"You play {SIDE_NAMES[self.side]} against {self.bot.name}.", "bold")
        self.screen.say("Type a move, or: moves, hint, undo, resign, quit, help.")
        with self._closing:
            while True:
                while not self.state.outcome:
                    if self.state.side == self.side:
                        self._persons_turn()
                    else:
                        choice = self._think(self.bot)
                        self._move(self.bot.name, choice.move, choice.score)
                if not self._conclude():
                    return

    def _conclude(self) -> bool:
        """Give the result, and say whether the person takes it back."""
        outcome = self.state.outcome
        assert outcome
        verdicts = {None: "A draw", self.side: "You win", 1 - self.side: "You lose"}
        self._draw()
        self.screen.say(f"{verdicts[outcome.winner]}: {outcome}", "bold")
        if outcome.reason == "resignation" or not self._own_turns():
            return False
        if self.screen.ask("Take back your last move?", ("undo", "quit")) == "quit":
            return False
        self._undo()
        return True

    def _persons_turn(self) -> None:
        state = self.state
        self._draw()
        example = self.presenter.label(state, (state.safe_moves or state.moves)[0])
        while self.state is state:
            text = self.screen.read(f"{SIDE_NAMES[self.side]} to move (such as {example})> ")
            word, _, rest = text.lower().partition(" ")
            if word in ("quit", "exit", "q"):
                raise EOFError
            if word in self._commands or word == "?":
                self._commands.get(word, self._help)()
            elif word == "view":
                self._view(rest.strip())
            elif text:
                self._try_move(text.replace("’", "'"))

    def _try_move(self, text: str) -> None:
        with suppress(InputError):
            if self._resigns(text):
                return self._move("You", text)
        try:
            # What follows the move is the player's to exclaim.
            move = self.presenter.read(self.state, _EXCLAMATION.sub("", text))
        except InputError:
            labels = [self.presenter.label(self.state, move) for move in self.state.moves]
            words = [*labels, *self.state.moves, *self._commands, "resign", "quit"]
            nearest = get_close_matches(text[:40], words, n=1, cutoff=0.7)
            guess = f" Did you mean {nearest[0]}?" if nearest else ""
            self.screen.say(f"{quoted(text)} is not a legal move.{guess}", "bold")
            return self._list_moves()
        self._move("You", move)

    def _resigns(self, text: str) -> bool:
        outcome = self.state.play(text).outcome
        return outcome is not None and outcome.reason == "resignation"

    def _move(self, name: str, move: str, score: int | None = None) -> None:
        if self._resigns(move):
            self.state = self.state.resign()
            return self._announce(name, Deed("resigns", utterance=self.presenter.resignation))
        self._announce(name, self._tell(move))
        self.push(move, score)

    def _tell(self, move: str) -> Deed:
        presenter, state = self.presenter, self.state
        scenes = presenter.scene(state), presenter.scene(state.play(move))
        deed = presenter.deed(state.side, presenter.path(state, move), *scenes)
        return deed._replace(words=f"{presenter.label(state, move)} ({deed.words})")

    def _announce(self, name: str, deed: Deed) -> None:
        self.screen.say(f"{name}: {deed.words}" + f'  "{deed.utterance}"' * bool(deed.utterance))

    def _think(self, bot: Bot) -> Choice:
        """A bot with a time control plans by its clock, but does not lose on time."""
        control = bot.time_control
        if bot not in self._clocks:
            self._closing.callback(bot.close)
            bot.prepare(self.start.game)
            bot.new_game(self.seed)
            self._clocks[bot] = control.start() if control else None
        if isinstance(bot, OutsideBot):
            bot.margin = bot.timeout
            bot.follow(self.start, self.moves, self.state)
        clock, began = self._clocks[bot], perf_counter()
        choice = bot.think(self.state, clock)
        if control and clock:
            spent = min(perf_counter() - began, clock.remaining - 0.01)
            self._clocks[bot] = control.after(clock, spent)
        return choice._replace(move=legal_move(self.state, choice.move))

    def _advice(self) -> Choice:
        """Kept, since a second search may pick another move than the hint gave."""
        if self.state not in self._advised:
            self._advised[self.state] = self._think(self.adviser)
        return self._advised[self.state]

    def _hint(self) -> None:
        choice = self._advice()
        advice = "resign" if self._resigns(choice.move) else self._tell(choice.move).words
        if (plies := win_in(choice.score)) is not None:
            length = "1 ply" if abs(plies) == 1 else f"{abs(plies)} plies"
            advice += f", and you {'win' if plies > 0 else 'lose'} in {length}"
        elif choice.score is not None:
            advice += f", with a score of {choice.score / 100:+.2f} for you"
        self.screen.say(f"Hint: {advice}.")

    def _own_turns(self) -> list[int]:
        return [ply for ply, turn in enumerate(self.turns) if turn.before.side == self.side]

    def _undo(self) -> None:
        if not (plies := self._own_turns()):
            return self.screen.say("You have made no move to take back.")
        self.state, move, _ = self.turns[plies[-1]]
        del self.turns[plies[-1] :]
        self.screen.say(f"Taken back: {self.presenter.label(self.state, move)}.")

    def _list_moves(self) -> None:
        safe = set(self.state.safe_moves)
        for title, wanted in (("Legal moves", True), ("Legal, but not safe", False)):
            moves = [move for move in self.state.moves if (move in safe) == wanted]
            if labels := sorted((self.presenter.label(self.state, m) for m in moves), key=_natural):
                self.screen.say(f"{title}: {' '.join(labels)}")

    def _name_pieces(self) -> None:
        scene = self.presenter.scene(self.state)
        names = {f"{piece.letter} {piece.name}" for piece in (*scene.pieces.values(), *scene.held)}
        self.screen.say(f"{', '.join(sorted(names))}. White is in uppercase.")

    def _view(self, name: str) -> None:
        if name in ("", "board"):
            return self._draw()
        try:
            self.screen.say_unbroken(self.state.draw(name))
        except InputError as error:
            self.screen.say(str(error))

    def _flip(self) -> None:
        self.flipped = not self.flipped
        self._draw()

    def _help(self) -> None:
        self.screen.say_unbroken(HELP.format(views=", ".join(self.start.game.drawings())))

    def _draw(self) -> None:
        presenter = self.presenter
        touched = presenter.path(*self.turns[-1][:2]) if self.turns else ()
        scene, size = presenter.scene(self.state), presenter.game.size
        self.screen.board(scene, size, presenter.square_labels, touched, self.flipped)


def _natural(label: str) -> str:
    """Sorts 9-18 before 10-19."""
    return re.sub(r"\d+", lambda number: number[0].zfill(3), label)
