// What the server's answers do to a tab. Moves enter a tree here, and nowhere else.
import { beginGame, dealKey } from "./actions.js";
import { asPlayed, asPuzzle, bringUp, placeOf, seat, shelve, titleOf, turnTo } from "./tab.js";
import { ROOT, endAt, extend, pathTo, plant, resultOf } from "./tree.js";

const MOST_POSITIONS = 400;

export function remember({ positions }, place, position) {
  positions.set(place, position);
  if (positions.size > MOST_POSITIONS) positions.delete(positions.keys().next().value);
}

// Stores moves that the server has accepted, with the position after the one that is to be shown.
// A draw that could be claimed ends a game that is played, and no other line.
export function grow(tab, game, from, { steps, position }, shown = 1) {
  let id = from;
  const ids = steps.map(({ ending, claim, ...step }) => {
    id = extend(game, id, step);
    const closed = game.mode === "play" ? ending ?? claim : ending;
    if (closed) game.nodes[id].ending ??= closed;
    return id;
  });
  const reached = ids[shown - 1];
  remember(tab, placeOf(game, reached), position);
  if (game.cursor === from) game.cursor = reached;
  return reached;
}

export function playOn(tab, game, from, answer) {
  const open = resultOf(game) === "*";
  game.tip = grow(tab, game, from, answer);
  if (open) endAt(game, game.tip);
}

export function moved(tab, { game: id, from, shown, aside, revealed }, answer) {
  const game = tab.kept.games[id], { unused, cursor } = game;
  if (game.mode === "play") playOn(tab, game, from, answer);
  else if (game.mode === "analyse") {
    const reached = grow(tab, game, from, answer, shown);
    if (aside && game.nodes[cursor].parent === from) game.cursor = reached;
    if (!aside && from === game.end && resultOf(game) === "*") endAt(game, reached);
    if (unused === game.unused) return;
  } else if (answer.steps[0].move === game.puzzle.solution[game.nodes[from].ply]) {
    endAt(game, grow(tab, game, from, answer));
    Object.assign(game, { missed: "", helped: game.helped || !!revealed });
    game.nodes[game.end].revealed = !!revealed;
  } else Object.assign(game, { missed: answer.steps[0].label, misses: game.misses + 1 });
  game.disposable = false;
}

export function dealt(tab, draft, deal) {
  tab.kept.opponent = { bot: draft.bot, name: deal.name, side: draft.side };
  const tree = deal.tree && plant(deal.tree);
  if (tree && !deal.groups.length) return beginGame(tab, draft, { ...deal, tree });
  tab.kept.drafts[draft.game] = draft;
  tab.deal = { ...deal, tree, key: dealKey(draft) };
}

export function opened(tab, { question, body, source }, answer) {
  if (question === "deal") {
    turnTo(tab, body.game, "play");
    return dealt(tab, body, answer);
  }
  const games = answer.map((listed) => {
    const tree = plant(listed);
    return shelve(tab.kept, { ...tree, mode: "analyse", cursor: source ? ROOT : tree.end, source, disposable: question !== "read" });
  });
  const [first] = games, other = question === "read" && first.game !== body.game;
  bringUp(tab, first);
  if (other) tab.notice = `That is a game of ${titleOf(tab, first.game)}, so the board has changed to it.`;
  if (games.length > 1) tab.notice = `${tab.notice} The list of games has all ${games.length}.`.trim();
}

export function inherited({ kept }, item, listed) {
  const { mode, ply, seated, flipped } = item;
  kept.inherited.splice(kept.inherited.indexOf(item), 1);
  const tree = plant(listed), main = pathTo(tree, tree.end);
  const dressed = mode === "play" ? asPlayed(tree, item) : mode === "puzzle" ? asPuzzle(tree, item.puzzle) : { ...tree, mode };
  const game = shelve(kept, { ...dressed, cursor: main[ply] ?? tree.end, flipped: flipped ?? dressed.flipped ?? false });
  if (seated) seat(kept, game);
}
