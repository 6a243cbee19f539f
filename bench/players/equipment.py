"""What bots judge positions with: the same in games that are compared, and how far to trust it."""

from collections.abc import Iterable, Sequence

from bench.games import CONTROL, make_game, names_a_game
from bench.tournament.settings import Referee
from search.evaluation.network import read_shipped
from search.game.base import Game
from search.inputs.settings import split_settings

EVALUATING = ("alphabeta", "asif", "handicap", "mcts", "greedy")
_SCORING = ("eval", "net", "weights")
_SHIPPED = ("net", "tuned", "rules")
_FITTED = ("chess", "jurassic")  # the games whose weights others borrow
_KEEP_THE_PRICES = {
    *("no-castling", "pawn-one-square", "torpedo", "stalemate-wins"),  # mutators
    *("start", "promotions", "double_step", "chess960", "pile", "given"),  # options
}


def equal_scorings(games: Sequence[Game], networks: bool = True) -> list[str]:
    """For each game, the bot's setting for the best kind of evaluation that all of them have."""
    if networks and _have_equal_networks(games):
        return list(map(shipped_scoring, games))
    if not all(game.evaluation.tuned_file for game in games):
        return ["eval=rules"] * len(games)
    # Two runs of the tuner differ by chance, which many games would show as a difference.
    shared = make_game(CONTROL).evaluation.terms
    return [f"eval={CONTROL if game.evaluation.terms is shared else 'tuned'}" for game in games]


def shipped_scoring(game: Game) -> str:
    """The bot's setting for the network that a game has by default."""
    file = game.evaluation.network_file
    return f"net={file.stem}" if file and names_a_game(file.stem) else "eval=net"


def own_scoring(bot: str) -> str | None:
    """The settings by which a bot's spec chooses its evaluation, if it does."""
    settings = split_settings(bot.partition(":")[2]).items()
    given = ",".join(f"{key}={value}" for key, value in settings if key.lower() in _SCORING)
    return given if given and evaluates(bot) else None


def evaluates(bot: str) -> bool:
    """Whether a bot plays with one of rexlab's evaluations."""
    return bot.partition(":")[0].strip().lower() in EVALUATING


def takes_scoring(bot: str) -> bool:
    """False for a bot that chooses its own evaluation, or has no use for one."""
    return evaluates(bot) and not own_scoring(bot)


def equipped(bot: str, scoring: str) -> str:
    if not takes_scoring(bot):
        return bot
    kind, _, settings = bot.partition(":")
    return f"{kind}:{','.join(filter(None, (settings.strip(' ,'), scoring)))}"


def knows_prices(bot: str, game: Game) -> bool:
    """Whether a bot's scores rest on prices that were learnt in play, and not only estimated.

    A bot with an evaluation of its own, or with a file that was made for the game, is trusted.
    """
    key, _, value = (own_scoring(bot) or "").lower().partition("=")
    if not evaluates(bot) or (value and value not in _SHIPPED and not names_a_game(value)):
        return True
    evaluation, mutators = game.evaluation, set(game.spec.split("+")[1:]) - _KEEP_THE_PRICES
    if (file := evaluation.network_file) and value in ("", "net", file.stem):
        mutators -= set() if (key, value) == ("eval", file.stem) else set(file.stem.split("+"))
    learnt = evaluation.tuned_file or file
    base, _, options = str(evaluation.variant).partition("+")[0].partition(":")
    keys = {option.partition("=")[0] for option in options.split(",") if option}
    changed = evaluation.offsets is not None and (base not in _FITTED or keys - _KEEP_THE_PRICES)
    return bool(learnt) and value != "rules" and not (mutators or changed)


def fit_referee(referee: Referee, game: Game, bots: Iterable[str]) -> Referee:
    """Both bots must agree to an adjudication, so it is enough that one of them knows."""
    idle = not (referee.resign or referee.draw)
    return referee if idle or any(knows_prices(bot, game) for bot in bots) else referee.on_proof()


def _have_equal_networks(games: Sequence[Game]) -> bool:
    """Games that could share a network must do so, unless each has one that was trained for it."""
    relatives: dict[tuple[str, ...], list[tuple[str, bool]]] = {}
    for game in games:
        if (file := game.evaluation.network_file) is None:
            return False
        network, changes = read_shipped(file), str(game.evaluation.variant).partition("+")
        is_own = ":" not in changes[0] and changes[2] == network.variant.partition("+")[2]
        relatives.setdefault(network.planes, []).append((str(file), is_own))
    return all(
        len({file for file, _ in group}) == 1 or all(is_own for _, is_own in group)
        for group in relatives.values()
    )
