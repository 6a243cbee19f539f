"""The commands that look at one game or one position."""

import textwrap
from dataclasses import asdict
from typing import Annotated

import typer

from bench.bots import BOTS, make_bot
from bench.cli.common import (
    BotSpec,
    GameSpec,
    Json,
    Moves,
    Position,
    Seed,
    print_json,
    print_table,
    reach,
)
from bench.games import GAMES, make_game, mutator_names
from fairy.catalogue import NAMES


def games(json: Json = False) -> None:
    """List the games, the catalogue of variants, the mutators and the kinds of bot."""
    names = {
        "games": list(GAMES),
        "variants": list(NAMES),
        "mutators": mutator_names(),
        "bots": list(BOTS),
    }
    if json:
        return print_json(names)
    for title, items in names.items():
        _print_words(f"{title + ':':<10}", items)


def show(
    game: GameSpec,
    position: Position = None,
    moves: Moves = "",
    view: Annotated[str, typer.Option(help="board, or for EEEX also line or deck.")] = "board",
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Draw a position, with its moves or its result."""
    rules = make_game(game)
    rules.draw(rules.pack(rules.start_position(seed)), view)  # refuse a view before compiling
    state = reach(rules, position, moves, seed)
    outcome = state.outcome
    if json:
        return print_json(
            {
                "game": rules.spec,
                "position": state.position,
                "moves": state.moves,
                "safe_moves": state.safe_moves,
                "result": outcome and outcome.result,
                "reason": outcome and outcome.reason,
            }
        )
    print(f"{state.draw(view)}\n\n{state.position}")
    if outcome:
        return print(f"Result: {outcome}")
    legal, safe = state.moves, state.safe_moves
    _print_words(f"{('White', 'Black')[state.side]} has {len(legal)} moves: ", list(legal))
    if len(safe) < len(legal):
        _print_words("Not safe: ", [move for move in legal if move not in safe])


def perft(
    game: GameSpec,
    depth: Annotated[int, typer.Argument(metavar="DEPTH", help="Plies to count.")],
    position: Position = None,
    moves: Moves = "",
    safe: Annotated[bool, typer.Option("--safe", help="Count safe moves only.")] = False,
    divide: Annotated[bool, typer.Option("--divide", help="Count for each first move.")] = False,
    threads: Annotated[int, typer.Option(help="Threads to count on.")] = 1,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Count the move sequences of exactly DEPTH plies."""
    from search.game.perft import check_limits
    from search.game.perft import perft as count_leaves

    check_limits(depth, threads)
    count = count_leaves(reach(make_game(game), position, moves, seed), depth, safe, threads)
    if json:
        return print_json(asdict(count))
    if divide:
        print_table(("move", "nodes"), ((move, f"{n:,}") for move, n in count.divide.items()))
    rate = count.nodes / max(count.seconds, 1e-9) / 1e6
    print(f"{count.nodes:,} nodes in {count.seconds:.3f} s ({rate:,.0f} million a second)")


def analyse(
    game: GameSpec,
    bot: BotSpec,
    position: Position = None,
    moves: Moves = "",
    seed: Seed = 0,
    json: Json = False,
    multipv: Annotated[int, typer.Option(metavar="K", help="Show the best K moves.")] = 1,
) -> None:
    """Ask a bot for its move, score and principal variation."""
    from search.bots.base import require_turn

    rules, player = make_game(game), make_bot(bot)
    player.check(rules)
    state = reach(rules, position, moves, seed)
    require_turn(state)
    try:
        player.prepare(rules)
        player.new_game(seed)
        # A user's bot may override `analyse` without this argument.
        found = player.analyse(state) if multipv == 1 else player.analyse(state, multipv)
    finally:
        player.close()
    if json:
        return print_json(asdict(found))
    print(f"{state.draw()}\n\nbest   {found.best}")
    if found.score is not None:
        print(f"score  {score_text(found.score)}")
    if found.depth is not None and found.nodes is not None:
        print(f"depth  {found.depth} ({found.nodes:,} nodes in {found.seconds:.3f} s)")
    if len(found.lines) < 2:
        return _print_words("line   ", list(found.pv))
    visited = found.lines[0].visits is not None
    rows = (
        (" ".join(line.pv[:12]), score_text(line.score or 0), *[line.visits] * visited)
        for line in found.lines
    )
    print()
    print_table(("line", "score", *["visits"] * visited), rows)


def score_text(score: int) -> str:
    from search.bots.base import win_in

    if (plies := win_in(score)) is None:
        return f"{score / 100:+.2f}"
    return f"{'wins' if plies > 0 else 'loses'} in {abs(plies)} plies"


def draft(
    holder: Annotated[
        str, typer.Option(help="Picks: random, strongest, weakest or best.")
    ] = "random",
    caller: Annotated[
        str, typer.Option(help="Answers: random, coin, mine, yours, alternate or best.")
    ] = "random",
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Play Jurassic Chess's "mine or yours?" draft."""
    from jurassic.draft import run_draft

    deal = run_draft(holder, caller, seed)
    if json:
        return print_json(asdict(deal))
    rows = ((pick.piece, pick.call or "(the rest)", pick.taker) for pick in deal.picks)
    print_table(("piece", "the caller says", "goes to"), rows, text=3)
    print(f"The {deal.white_role} plays White with {deal.white}. Black has {deal.black}.")


def _print_words(title: str, words: list[str]) -> None:
    print(
        textwrap.fill(title + " ".join(words), 88, subsequent_indent="  ", break_on_hyphens=False)
    )
