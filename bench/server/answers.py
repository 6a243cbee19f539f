"""What the page asks, and the answers. The server keeps nothing: each request holds its game."""

from __future__ import annotations

import random
from collections.abc import Callable
from contextlib import closing
from dataclasses import asdict
from itertools import takewhile
from threading import Event
from time import thread_time
from typing import Any

from bench.analysis.annotate import unclaimed
from bench.analysis.puzzle import Judge, Puzzle
from bench.analysis.puzzles import MAX_MOVES, FindPuzzles
from bench.jobs.user_files import UserFiles
from bench.server import positions, trees
from bench.server.ask import MOST_PLIES, Ask
from bench.server.dealing import deal
from bench.server.offer import MOST_SECONDS, Offer
from bench.server.pasted import read_pasted
from bench.viewer.looks import figure, look, shown_line, shown_score
from bench.viewer.pgn import eval_comment
from search.bots.base import Analysis, Bot, require_turn
from search.bots.engine import Engine
from search.display.presenter import presenter_of
from search.display.reach import reach_diagram
from search.game.base import Game
from search.game.state import State
from search.inputs.errors import InputError, quoted

SHOWN_PLIES, PUZZLE_MOVES = 10, 3


class Answers:
    """For one request. `stop` may be called from another thread, again and again."""

    def __init__(self, offer: Offer, ask: Ask) -> None:
        self._offer, self._ask = offer, ask
        self._bot: Bot | None = None
        self._stopped = Event()

    def stop(self) -> None:
        self._stopped.set()
        if isinstance(self._bot, Engine):
            self._bot.stop()

    @property
    def _game(self) -> Game:
        return self._offer.game(self._ask.game)

    def _states(self) -> list[State]:
        """The start, and the state after each move."""
        states = [self._game.parse(self._ask.start)]
        for move in self._ask.moves:
            states.append(states[-1].play_on().play(move))
        return states

    def rules(self) -> Any:
        presenter = presenter_of(self._game)
        lessons = [
            figure(presenter, piece)
            | {
                "words": words,
                "diagram": reach_diagram(presenter.figure(piece), moves) if moves else None,
            }
            for piece, words in presenter.lessons().items()
            for moves in [presenter.reach(piece)]
        ]
        return {"look": look(presenter), "goal": presenter.goal(), "lessons": lessons}

    def position(self) -> Any:
        return self._position(self._states(), self._ask.moves)

    def _position(self, states: list[State], moves: list[str]) -> dict[str, Any]:
        return positions.position(states, moves) | {"book": self._book(states[-1], moves)}

    def _book(self, state: State, moves: list[str]) -> list[dict[str, Any]]:
        tree = self._offer.tree
        if not tree or (tree.game, tree.start) != (self._ask.game, self._ask.start):
            return []
        if tuple(moves[: len(tree.moves)]) != tree.moves:
            return []
        return [
            asdict(move) | shown_score(state, move.score) | shown_line(state, move.pv[:1])
            for move in tree.after(tuple(moves[len(tree.moves) :]))
        ]

    def line(self) -> Any:
        """Judges the moves of `line`, and gives the position after the first `number` of them."""
        return self._line(self._states(), self._ask.line, self._ask.number)

    def _line(self, states: list[State], texts: list[str], shown: int) -> dict[str, Any]:
        moves, steps, presenter = [*self._ask.moves], [], presenter_of(self._game)
        if len(moves) + len(texts) > MOST_PLIES:
            raise InputError(f"a game on the board has at most {MOST_PLIES:,} plies")
        for text in texts:
            state = states[-1].play_on()
            try:
                moves.append(presenter.read(state, text))
            except InputError:
                examples = (presenter.label(state, move) for move in state.moves[:1])
                hint = "".join(f" A move is written like {label}." for label in examples)
                raise InputError(f"{quoted(text)} is not a legal move here.{hint}") from None
            states.append(state.play(moves[-1]))
            steps.append(positions.step(state, moves[-1], states[-1]))
        plies = len(self._ask.moves) + shown
        return {"steps": steps, "position": self._position(states[: plies + 1], moves[:plies])}

    def _search(self, state: State) -> Analysis:
        self._bot, lines = self._offer.bot(self._ask.bot), self._ask.lines
        require_turn(state)
        with closing(self._bot) as bot:
            bot.check(state.game)
            bot.prepare(state.game)
            bot.new_game(self._ask.number)
            return bot.analyse(state, lines) if lines > 1 else bot.analyse(state)

    def search(self) -> Any:
        state = unclaimed(self._states()[-1])
        found = self._search(state)
        lines = [
            shown_score(state, line.score) | shown_line(state, line.pv[:SHOWN_PLIES])
            for line in found.lines
        ]
        return {"lines": lines, "depth": found.depth}

    def reply(self) -> Any:
        """A bot's move, as `line` gives one."""
        states = self._states()
        state = unclaimed(states[-1])
        found = self._search(state)
        answer = self._line(states, [found.best], 1)
        if found.score is not None:
            comment = eval_comment(found.score, found.depth, state.side)
            answer["steps"][0] |= shown_score(state, found.score) | {"comments": [comment]}
        return answer

    def deal(self) -> Any:
        self._offer.bot(self._ask.bot).check(self._game)
        return deal(self._game, self._ask) | {"name": self._offer.name_of(self._ask.bot)}

    def start(self) -> Any:
        tree, game = self._offer.tree, self._game
        if tree and tree.game == game.spec:
            return [trees.line_tree(game.parse(tree.start), tree.moves)]
        return [trees.line_tree(game.start(self._ask.number))]

    def stored(self) -> Any:
        if self._ask.number >= len(self._offer.records):
            raise InputError("the run has no such game")
        record = self._offer.records[self._ask.number]
        return [trees.page_tree(self._offer.game(record.game), record)]

    def read(self) -> Any:
        return read_pasted(self._offer, self._game, self._ask.text)

    def inherit(self) -> Any:
        """A game that a page kept in the first format, which could hold an illegal move."""
        if (record := self._ask.record) is None:
            raise InputError("a game is needed")
        game = self._offer.game(record.game)
        return trees.page_tree(game, trees.legal_part(game, record)) | {"tags": []}

    def save(self) -> Any:
        return "".join(trees.pgn_of(self._offer.game(each.game), each) for each in self._ask.trees)

    def puzzle(self) -> Any:
        """The next one of the server's file, or else a new one."""
        from_file = self._offer.puzzles and self._game == self._offer.first
        puzzle = self._stored_puzzle() if from_file else self._new_puzzle()
        return {"puzzle": puzzle, "tree": trees.line_tree(self._game.parse(puzzle.position))}

    def _stored_puzzle(self) -> Puzzle:
        game, listed = self._game, self._offer.puzzles
        position = listed[self._ask.number % len(listed)]
        lengths = takewhile(lambda _: not self._stopped.is_set(), range(2, MAX_MOVES + 1))
        found = (Judge(game, moves).puzzle(game.parse(position)) for moves in lengths)
        if puzzle := next(filter(None, found), None):
            return puzzle
        raise InputError(f"{position} is no puzzle of {game.title}")

    def _new_puzzle(self) -> Puzzle:
        deadline, seeds = thread_time() + 3 * MOST_SECONDS, random.Random()

        def stopped() -> bool:
            return self._stopped.is_set() or thread_time() > deadline

        finder = FindPuzzles(self._game.spec, UserFiles({}), PUZZLE_MOVES, stopped)
        finder.open()
        while not stopped():
            for puzzle in finder.do([seeds.getrandbits(60)]):
                return puzzle
        raise InputError("no puzzle turned up in time: try again")


QUESTIONS: dict[str, Callable[[Answers], Any]] = {
    name: method
    for name, method in vars(Answers).items()
    if not name.startswith("_") and name != "stop"
}
