// All that one tab knows. `kept` is plain data that outlives the page, and the rest can be asked for
// again. A kept game is a tree with a `mode`, a `cursor` and its players' `names`. Each rule set has
// a desk for each mode, on which one game lies. A game that leaves its desk stays in `games`, unless
// it is `disposable`: nobody has worked on it, and it can be had again.
import { ROOT } from "./tree.js";

export const FORMAT = 2;
export const MODES = ["play", "analyse", "puzzle"];

export function emptyKept(offer) {
  return {
    format: FORMAT, game: offer.games[0].spec, mode: offer.mode, view: "", opponent: { bot: offer.bot, side: 0 },
    games: {}, count: 0, desks: {}, drafts: {}, puzzles: {},
    inherited: [], // games in an earlier format, which the server has yet to check
  };
}

export function openTab(offer, kept, seed) {
  const tab = {
    offer, kept, seed, serial: 0,
    rules: {}, positions: new Map(), deal: null, analysis: null, hint: null, // the server's answers
    intents: {}, // what the user asked for, and the server has yet to accept
    failed: new Set(), refused: new Map(),
    dialog: null, error: "", notice: "", download: null,
  };
  if (!offers(tab, kept.game)) Object.assign(kept, { game: offer.games[0].spec, mode: offer.mode });
  return tab;
}

export const offers = (tab, spec) => tab.offer.games.some((game) => game.spec === spec);
export const titleOf = (tab, spec) => tab.offer.games.find((game) => game.spec === spec)?.title ?? spec;
export const onDesk = (kept, spec, mode) => kept.games[kept.desks[spec]?.[mode]];
export const draftOf = ({ kept }) => (kept.mode === "play" ? kept.drafts[kept.game] : undefined);
export const current = (tab) => (draftOf(tab) ? undefined : onDesk(tab.kept, tab.kept.game, tab.kept.mode));
export const placeOf = (game, id = game.cursor) => `${game.id}/${id}`;
export const positionOf = (tab, game) => game && tab.positions.get(placeOf(game));
export const newSeed = (tab) => tab.seed + ++tab.serial;

export function shelve(kept, game) {
  const id = ++kept.count;
  return (kept.games[id] = { cursor: ROOT, flipped: false, ...game, id });
}

// In play, `tip` is the position that the game goes on from: its end, or a variation after it is over.
export function asPlayed(tree, { bot, name, side }) {
  const names = side ? [name, "You"] : ["You", name];
  return { ...tree, mode: "play", bot, you: side, names, flipped: side === 1, cursor: tree.end, tip: tree.end };
}

export const asPuzzle = (tree, puzzle) =>
  ({ ...tree, mode: "puzzle", puzzle, you: tree.side, flipped: tree.side === 1, cursor: tree.end, misses: 0, helped: false });

export function seat(kept, game) {
  const before = onDesk(kept, game.game, game.mode);
  if (before?.disposable && before !== game) delete kept.games[before.id];
  (kept.desks[game.game] ??= {})[game.mode] = game.id;
  return game;
}

// Whatever was being fetched for the place that is left would take the user back to it.
export function turnTo(tab, game, mode) {
  Object.assign(tab.kept, { game, mode });
  delete tab.intents.open;
  tab.dialog = null;
}

export function bringUp(tab, game) {
  if (game.mode === "play") delete tab.kept.drafts[game.game];
  turnTo(tab, game.game, game.mode);
  return seat(tab.kept, game);
}

// Takes over the games of a tab that was closed. Its desks fill the empty ones, but for that of a
// mode which the server's command line has something to show in.
export function adopt(kept, other, offer) {
  const content = ({ id, cursor, flipped, ...rest }) => JSON.stringify(rest);
  const known = new Set(Object.values(kept.games).map(content));
  for (const game of Object.values(other.games)) {
    if (game.disposable || known.has(content(game))) continue;
    const own = shelve(kept, game), free = !onDesk(kept, game.game, game.mode) && (game.mode === "play" || game.mode !== offer.mode);
    if (free && onDesk(other, game.game, game.mode) === game) seat(kept, own);
  }
  kept.inherited.push(...other.inherited);
}
