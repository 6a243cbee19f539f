// What a tab needs from the server. The needs follow from the tab alone, so after a failure or a
// reload they are simply asked again, and an answer that is no longer needed is dropped. A request
// has a `key`, a `question`, a `body` and a way to `take` its answer, and perhaps a `delay` in ms.
import { botsTurn, dealKey, dealOf, isFinished } from "./actions.js";
import { dealt, grow, inherited, moved, opened, playOn, remember } from "./replies.js";
import { asPuzzle, current, draftOf, offers, onDesk, placeOf, positionOf, seat, shelve } from "./tab.js";
import { endAt, movesTo, plant, sideToMove } from "./tree.js";

const ANALYSIS_NODES = [2e4, 2e5, 1e6, 4e6, 16e6], HINT_NODES = 3e5;
const DEFENCE_DELAY = 600, ANALYSIS_DELAY = 120;

const lineTo = (game, id) => ({ game: game.game, start: game.start, moves: movesTo(game, id) });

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

const inheritance = (tab, item) => ({
  key: `inherit/${JSON.stringify(item)}`, question: "inherit", body: { record: item.record },
  take: (listed) => inherited(tab, item, listed),
  refuse: () => (item.refused = true),
});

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

// A desk is filled unasked, so that must not close a dialog or drop what the user asked for in it.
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
