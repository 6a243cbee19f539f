// What the user can do to a tab. An action that no longer fits, such as the second of a double
// click, does nothing. No action stores a move: it leaves an intent, for the server to judge.
import {
  MODES, asPlayed, bringUp, current, draftOf, newSeed, offers, onDesk, placeOf, positionOf, shelve, turnTo,
} from "./tab.js";
import {
  ROOT, forSaving, isMain, isMistake, lineAsTree, lineThrough, pathTo, promote, remove, resultOf, sideToMove, turnOf, variationOf,
} from "./tree.js";

export const isFinished = (game) => game.nodes[game.end].ply >= game.puzzle.solution.length;
export const botsTurn = (game) => game.mode === "play" && !game.nodes[game.tip].ending && sideToMove(game, game.tip) !== game.you;

export function mayMove(tab, game) {
  if (!positionOf(tab, game)?.ways.length || tab.intents.move?.game === game.id) return false;
  if (game.mode === "analyse") return true;
  const own = sideToMove(game, game.cursor) === game.you && !game.nodes[game.cursor].ending;
  return own && (game.mode === "play" || (game.cursor === game.end && !isFinished(game)));
}

const lastOwnMove = (game) => pathTo(game, game.tip).slice(1).findLast((id) => turnOf(game, id).side === game.you);
const hasResigned = (game) => game.nodes[game.tip].ending?.reason === "resignation";

const STEPS = {
  first: () => ROOT,
  back: (game) => game.nodes[game.cursor].parent,
  forward: (game) => (game.mode === "play" && game.cursor === game.end ? undefined : game.nodes[game.cursor].children[0]),
  last: (game) => lineThrough(game, game.cursor).at(-1),
  up: (game) => sibling(game, -1),
  down: (game) => sibling(game, 1),
  mistake(game) {
    const main = pathTo(game, game.end), from = pathTo(game, game.cursor).findLastIndex((id, ply) => main[ply] === id);
    const marked = main.filter((id) => isMistake(game.nodes[id])), reached = isMain(game, game.cursor) ? from : from + 1;
    return marked.find((id) => game.nodes[id].ply > reached) ?? marked[0];
  },
};

function sibling(game, step) {
  const siblings = game.nodes[game.nodes[game.cursor].parent]?.children ?? [];
  return siblings[siblings.indexOf(game.cursor) + step];
}

export const stepFrom = (game, how) => STEPS[how](game);

function intend(tab, slot, intent) {
  tab.intents[slot] = { ...intent, serial: ++tab.serial };
}

// After a change to the tree's shape, a move that is on its way may no longer fit.
function reshaped(tab, game) {
  if (tab.intents.move?.game === game.id) delete tab.intents.move;
  game.disposable = false;
}

function copyForAnalysis(tab, { mode, bot, you, tip, puzzle, misses, missed, helped, source, ...game }) {
  const copy = { ...structuredClone(game), mode: "analyse", disposable: true, copied: placeOf(game, game.unused) + resultOf(game) };
  bringUp(tab, shelve(tab.kept, copy));
}

// Each of these has a condition on the game in view, by which the page also disables its button.
const ON_GAME = {
  go: [(tab, game, { node }) => node in game.nodes, (tab, game, { node }) => (game.cursor = node)],
  step: [(tab, game, { how }) => stepFrom(game, how) !== undefined, (tab, game, { how }) => (game.cursor = stepFrom(game, how))],
  flip: [() => true, (tab, game) => (game.flipped = !game.flipped)],
  move: [
    (tab, game, { at }) => at === placeOf(game) && mayMove(tab, game),
    (tab, game, { move }) => intend(tab, "move", { game: game.id, from: game.cursor, moves: [move], shown: 1 }),
  ],
  // An engine's line or a better one becomes a variation, with the cursor on one of its moves.
  line: [
    (tab, game, { at, from }) => at === placeOf(game) && game.mode === "analyse" && from in game.nodes && tab.intents.move?.game !== game.id,
    (tab, game, { from, moves, shown }) => intend(tab, "move", { game: game.id, from, moves, shown, aside: true }),
  ],
  promote: [
    (tab, game) => variationOf(game, game.cursor) !== undefined,
    (tab, game) => {
      promote(game, game.cursor);
      if (game.mode === "play") game.tip = game.end;
      reshaped(tab, game);
    },
  ],
  remove: [
    (tab, game, { at }) => at === placeOf(game) && game.cursor !== ROOT && game.mode !== "puzzle",
    (tab, game) => {
      const { parent } = game.nodes[game.cursor];
      remove(game, game.cursor);
      game.cursor = parent;
      if (game.mode === "play" && !game.nodes[game.tip]) game.tip = game.end;
      reshaped(tab, game);
    },
  ],
  takeBack: [
    (tab, game) => game.mode === "play" && (hasResigned(game) || lastOwnMove(game) !== undefined),
    (tab, game) => {
      const onMain = game.tip === game.end;
      if (hasResigned(game)) delete game.nodes[game.tip].ending;
      else game.tip = game.nodes[lastOwnMove(game)].parent;
      if (onMain) game.end = game.tip;
      game.cursor = game.tip;
      reshaped(tab, game);
    },
  ],
  resign: [
    (tab, game) => game.mode === "play" && resultOf(game) === "*",
    (tab, game) => {
      const [result, words] = game.you ? ["1-0", "White wins: Black resigns."] : ["0-1", "Black wins: White resigns."];
      game.nodes[game.end].ending = { result, reason: "resignation", words };
      game.cursor = game.tip = game.end;
      reshaped(tab, game);
    },
  ],
  hint: [(tab, game) => game.mode === "play" && mayMove(tab, game), (tab, game) => (tab.hint = { at: placeOf(game) })],
  reveal: [
    (tab, game) => game.mode === "puzzle" && mayMove(tab, game),
    (tab, game) => {
      const move = game.puzzle.solution[game.nodes[game.end].ply];
      intend(tab, "move", { game: game.id, from: game.end, moves: [move], shown: 1, revealed: true });
    },
  ],
  nextPuzzle: [(tab, game, { id }) => game.mode === "puzzle" && id === game.id, (tab, game) => delete tab.kept.games[game.id]],
  analyseThis: [(tab, game) => game.mode !== "analyse", copyForAnalysis],
  playFromHere: [
    (tab, game) => game.mode === "analyse" && positionOf(tab, game)?.ways.length > 0,
    (tab, game) => {
      const { bot, name = tab.offer.bots.find(({ spec }) => spec === bot)?.name ?? bot } = tab.kept.opponent;
      const side = sideToMove(game, game.cursor);
      bringUp(tab, shelve(tab.kept, asPlayed(lineAsTree(game, game.cursor), { bot, name, side })));
    },
  ],
  save: [
    () => true,
    (tab, game, { all }) => {
      const games = all ? Object.values(tab.kept.games).filter((each) => offers(tab, each.game)) : [game];
      intend(tab, "save", { trees: games.map(forSaving), name: all ? "games.pgn" : `game-${game.id}.pgn` });
    },
  ],
  discard: [(tab, game, { id }) => id === game.id, (tab, game) => delete tab.kept.games[game.id]],
};

const ON_TAB = {
  // Analyse opens the game that was being played, unless it has work of its own.
  mode(tab, { mode }) {
    const { kept } = tab, left = current(tab), waiting = onDesk(kept, kept.game, "analyse");
    if (!MODES.includes(mode)) return;
    const unused = !waiting || (waiting.disposable && waiting.source === undefined);
    if (mode === "analyse" && left?.mode === "play" && !left.disposable && unused) {
      if (waiting?.copied !== placeOf(left, left.unused) + resultOf(left)) return copyForAnalysis(tab, left);
    }
    turnTo(tab, kept.game, mode);
  },
  game: (tab, { spec }) => offers(tab, spec) && turnTo(tab, spec, tab.kept.mode),
  view: (tab, { view }) => (tab.kept.view = view),
  open: (tab, { id }) => offers(tab, tab.kept.games[id]?.game) && bringUp(tab, tab.kept.games[id]),
  openStored(tab, { number }) {
    const source = tab.offer.stored[number].key, known = Object.values(tab.kept.games).find((game) => game.source === source);
    if (known) bringUp(tab, known);
    else intend(tab, "open", { question: "stored", body: { number }, source });
  },
  restart: (tab) => intend(tab, "open", { question: "start", body: { game: tab.kept.game, number: newSeed(tab) } }),
  paste: (tab, { text }) => intend(tab, "open", { question: "read", body: { game: tab.kept.game, text } }),
  newGame: (tab, { bot, side }) =>
    intend(tab, "open", { question: "deal", body: { game: tab.kept.game, bot, side, number: newSeed(tab), replies: [] } }),
  // `turn` counts the replies that had been given when the question was put.
  draftReply(tab, { reply, turn }) {
    const draft = draftOf(tab);
    if (draft && dealOf(tab)?.answers?.some(({ text }) => text === reply) && turn === draft.replies.length) draft.replies.push(reply);
  },
  skipDraft: (tab) => draftOf(tab) && (draftOf(tab).skip = true),
  begin(tab) {
    const deal = dealOf(tab);
    if (deal?.tree) beginGame(tab, draftOf(tab), deal);
  },
  cancelDraft: (tab) => draftOf(tab) && delete tab.kept.drafts[tab.kept.game],
  dialog(tab, { name }) {
    if (tab.dialog) delete tab.intents.open;
    tab.dialog = name;
  },
  retry() {},
};

export const dealKey = (draft) => `deal/${JSON.stringify(draft)}`;
export const dealOf = (tab) => (draftOf(tab) && tab.deal?.key === dealKey(draftOf(tab)) ? tab.deal : undefined);

export function beginGame(tab, { bot, side, replies }, { tree, name }) {
  bringUp(tab, shelve(tab.kept, { ...asPlayed(structuredClone(tree), { bot, name, side }), disposable: !replies.length }));
}

export function allowed(tab, action) {
  const game = current(tab);
  return action.type in ON_TAB || (!!game && ON_GAME[action.type][0](tab, game, action));
}

export function act(tab, action) {
  if (!allowed(tab, action)) return;
  tab.refused.clear();
  tab.error = tab.notice = "";
  if (action.type in ON_TAB) ON_TAB[action.type](tab, action);
  else ON_GAME[action.type][1](tab, current(tab), action);
}
