// What a tab needs from the server, and what each answer does to it. The needs follow from the tab
// alone, so after a failure or a reload they are simply asked again, and an answer that is no longer
// needed is dropped. A request has a `key`, a `question`, a `body`, and perhaps a `delay` in ms.
import { beginGame, botsTurn, dealKey, dealOf, isFinished } from "./actions.js";
import {
  asPlayed, asPuzzle, bringUp, current, draftOf, offers, onDesk, placeOf, positionOf, seat, shelve, titleOf, turnTo,
} from "./tab.js";
import { ROOT, endAt, extend, movesTo, pathTo, plant, resultOf, sideToMove } from "./tree.js";

const ANALYSIS_NODES = [2e4, 2e5, 1e6, 4e6, 16e6], HINT_NODES = 3e5;
const DEFENCE_DELAY = 600, ANALYSIS_DELAY = 120;
const MOST_POSITIONS = 400;

const lineTo = (game, id) => ({ game: game.game, start: game.start, moves: movesTo(game, id) });

function remember({ positions }, place, position) {
  positions.set(place, position);
  if (positions.size > MOST_POSITIONS) positions.delete(positions.keys().next().value);
}

// Stores moves that the server has accepted, with the position after the one that is to be shown.
// A draw that could be claimed ends a game that is played, and no other line.
function grow(tab, game, from, { steps, position }, shown = 1) {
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

function playOn(tab, game, from, answer) {
  const open = resultOf(game) === "*";
  game.tip = grow(tab, game, from, answer);
  if (open) endAt(game, game.tip);
}

function moved(tab, { game: id, from, shown, aside, revealed }, answer) {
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

function dealt(tab, draft, deal) {
  tab.kept.opponent = { bot: draft.bot, name: deal.name, side: draft.side };
  const tree = deal.tree && plant(deal.tree);
  if (tree && !deal.groups.length) return beginGame(tab, draft, { ...deal, tree });
  tab.kept.drafts[draft.game] = draft;
  tab.deal = { ...deal, tree, key: dealKey(draft) };
}

function opened(tab, { question, body, source }, answer) {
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

function* intended(tab) {
  const { move, open, save } = tab.intents, game = tab.kept.games[move?.game];
  const request = (slot, question, body, take) => ({
    key: `${slot}/${tab.intents[slot].serial}`, question, body,
    take(answer) {
      delete tab.intents[slot];
      take(answer);
    },
    refuse: () => delete tab.intents[slot],
  });
  if (game) {
    const body = { ...lineTo(game, move.from), line: move.moves, number: move.shown };
    yield request("move", "line", body, (answer) => moved(tab, move, answer));
  }
  if (open) yield request("open", open.question, open.body, (answer) => opened(tab, open, answer));
  if (save) yield request("save", "save", { trees: save.trees }, (text) => (tab.download = { name: save.name, text }));
}

function inheritance(tab, item) {
  const { kept } = tab, { record, mode, ply, seated, flipped } = item;
  return {
    key: `inherit/${JSON.stringify(item)}`, question: "inherit", body: { record },
    take(listed) {
      kept.inherited.splice(kept.inherited.indexOf(item), 1);
      const tree = plant(listed), main = pathTo(tree, tree.end);
      const dressed = mode === "play" ? asPlayed(tree, item) : mode === "puzzle" ? asPuzzle(tree, item.puzzle) : { ...tree, mode };
      const game = shelve(kept, { ...dressed, cursor: main[ply] ?? tree.end, flipped: flipped ?? dressed.flipped ?? false });
      if (seated) seat(kept, game);
    },
    refuse: () => (item.refused = true),
  };
}

// What an empty desk is filled with.
function furnishing(tab) {
  const { kept } = tab, { game, mode } = kept, number = tab.seed + kept.count;
  if (mode === "analyse") {
    const body = { game, number };
    return { key: `start/${game}`, question: "start", body, take: ([tree]) => seat(kept, analysisOf(kept, plant(tree))) };
  }
  if (mode === "puzzle") {
    const count = kept.puzzles[game] ?? 0;
    return {
      key: `puzzle/${game}/${count}`, question: "puzzle", body: { game, number: count },
      take({ tree, puzzle }) {
        kept.puzzles[game] = count + 1;
        seat(kept, shelve(kept, asPuzzle(plant(tree), puzzle)));
      },
      refuse(message) {
        kept.puzzles[game] = count + 1;
        tab.refused.set(`puzzle/${game}/${count + 1}`, message);
      },
    };
  }
  const draft = draftOf(tab) ?? { game, bot: kept.opponent.bot, side: kept.opponent.side, number, replies: [] };
  return {
    key: dealKey(draft), question: "deal", body: draft, take: (deal) => keepingDialog(tab, () => dealt(tab, draft, deal)),
    // This server may not have the opponent that an earlier one had.
    refuse: draft.bot === tab.offer.bot ? undefined : () => {
      kept.opponent = { bot: tab.offer.bot, side: draft.side };
      if (draftOf(tab)) draft.bot = tab.offer.bot;
    },
  };
}

const analysisOf = (kept, tree) => shelve(kept, { ...tree, mode: "analyse", cursor: tree.end, disposable: true });

function keepingDialog(tab, change) {
  const { dialog, intents: { open } } = tab;
  change();
  tab.dialog = dialog;
  if (open) tab.intents.open = open;
}

function* forGame(tab, game) {
  const place = placeOf(game), position = positionOf(tab, game), { cursor, end, tip } = game;
  if (!position) yield { key: `position/${place}`, question: "position", body: lineTo(game, cursor), take: (found) => remember(tab, place, found) };
  if (botsTurn(game)) {
    const body = { ...lineTo(game, tip), bot: game.bot, number: tab.seed + game.unused };
    if (tab.intents.move?.game !== game.id) yield { key: `reply/${placeOf(game, tip)}`, question: "reply", body, take: (answer) => playOn(tab, game, tip, answer) };
  }
  if (game.mode === "puzzle" && !isFinished(game) && sideToMove(game, end) !== game.you) {
    const body = { ...lineTo(game, end), line: [game.puzzle.solution[game.nodes[end].ply]], number: 1 };
    yield { key: `defence/${placeOf(game, end)}`, question: "line", body, delay: DEFENCE_DELAY, take: (answer) => endAt(game, grow(tab, game, end, answer)) };
  }
  const search = (nodes, lines) => ({ question: "search", body: { ...lineTo(game, cursor), bot: `alphabeta:nodes=${nodes}`, lines } });
  if (tab.hint?.at === place && !tab.hint.line) yield { key: `hint/${place}`, ...search(HINT_NODES, 1), take: ({ lines }) => (tab.hint.line = lines[0]) };
  const level = tab.analysis?.at === place ? tab.analysis.level + 1 : 0;
  if (game.mode === "analyse" && position?.ways.length && level < ANALYSIS_NODES.length) {
    const take = (found) => (tab.analysis = { ...found, at: place, level });
    yield { key: `lines/${place}/${level}`, ...search(ANALYSIS_NODES[level], 3), delay: level ? 0 : ANALYSIS_DELAY, take };
  }
}

function* needs(tab) {
  const { kept } = tab, spec = kept.game, game = current(tab);
  const heir = kept.inherited.find((item) => !item.refused && offers(tab, item.record.game));
  yield* intended(tab);
  if (!tab.rules[spec]) yield { key: `rules/${spec}`, question: "rules", body: { game: spec }, take: (rules) => (tab.rules[spec] = rules) };
  if (heir) yield inheritance(tab, heir);
  else if (draftOf(tab) ? !dealOf(tab) : !onDesk(kept, spec, kept.mode)) yield furnishing(tab);
  if (game) yield* forGame(tab, game);
}

export const wanted = (tab) => [...needs(tab)].filter(({ key }) => !tab.refused.has(key));
export const isOffline = (tab) => wanted(tab).some(({ key }) => tab.failed.has(key));
export const refusal = (tab) => [...needs(tab)].map(({ key }) => tab.refused.get(key)).find(Boolean) ?? "";

export function answered(tab, key, answer) {
  tab.failed.clear();
  wanted(tab).find((request) => request.key === key)?.take(answer);
}

// The server said no. What was asked is not asked again before the user's next action.
export function refused(tab, key, message) {
  tab.failed.clear();
  const request = wanted(tab).find((each) => each.key === key);
  if (request?.refuse) {
    tab.error = message;
    request.refuse(message);
  } else if (request) tab.refused.set(key, message);
}

// The server did not answer, so the request stays wanted.
export function failed(tab, key) {
  tab.failed.add(key);
}
