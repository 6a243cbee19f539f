"""The draft with a person in it."""

from random import Random

from jurassic.draft import MINE, YOURS, other_army, run_draft
from jurassic.draft_game import Table
from jurassic.variant import Variant
from search.display.presenter import Dialogue
from search.game.base import Piece

RULES = (
    "The armies are drafted from one pile. The holder hides a dinosaur, and the caller says "
    '"mine" or "yours" without seeing it.'
)


class PersonsDraft:
    """The bot's side of it is random, against which no strategy does better than another."""

    def __init__(self, dialogue: Dialogue, variant: Variant, side: int) -> None:
        self.dialogue, self.variant, self.side = dialogue, variant, side
        self.role, self.told = "", 0

    def run(self, seed: int) -> str:
        """The person's army."""
        pile = self.variant.pile
        self._show(pile, "", "")
        self.role = self.dialogue.ask(f"{RULES} Which will you be?", ("holder", "caller"))
        if self.role == "holder":
            deal = run_draft(self._pick, "random", seed, pile)
        else:
            deal = run_draft("random", self._call, seed, pile)
        army = deal.white if deal.white_role == self.role else deal.black
        self._tell(Table("", "", "", deal.picks))
        self._show("", army, other_army(army, pile))
        return army

    def _pick(self, table: Table, rng: Random) -> str:
        self._tell(table)
        self._show(table.pile, table.holder, table.caller)
        return self.dialogue.ask("Which dinosaur do you hide?", sorted(set(table.pile)))

    def _call(self, table: Table, rng: Random) -> str:
        self._tell(table)
        self._show(table.pile, table.caller, table.holder)
        question = 'Your opponent hides a dinosaur. Say "mine" to take it, or "yours" to leave it.'
        return self.dialogue.ask(question, (MINE, YOURS))

    def _tell(self, table: Table) -> None:
        for pick in table.picks[self.told :]:
            call = f'"{pick.call.capitalize()}!"' if pick.call else "Left over:"
            taker = "you" if pick.taker == self.role else "your opponent"
            self.dialogue.say(f"  {call} A {self.variant[pick.piece].name} goes to {taker}.")
        self.told = len(table.picks)

    def _show(self, pile: str, own: str, other: str) -> None:
        def pieces(letters: str, side: int) -> list[Piece]:
            return [Piece(side, letter, self.variant[letter].name) for letter in letters]

        given, side = self.variant.given, self.side
        armies = {
            "Your army": pieces(given + own, side),
            "Your opponent's army": pieces(given + other, 1 - side),
        }
        self.dialogue.show(({"The pile": pieces(pile, 0)} if pile else {}) | armies)
