// A user who does anything at any time, and a network that delays, drops and refuses what it likes.
import { act, dealOf, isFinished, mayMove } from "/scripts/actions.js";
import { answered, failed, refused, wanted } from "/scripts/requests.js";
import { library, status, trouble } from "/scripts/sentences.js";
import { MODES, adopt, current, draftOf, emptyKept, onDesk, openTab, placeOf, positionOf } from "/scripts/tab.js";
import { readKept } from "/scripts/upgrade.js";
import { OFFER, QUESTIONS, Refusal, isLegal } from "./toy_server.js";

function assert(holds, what) {
  if (!holds) throw new Error(what);
}

// Every line of a game, as text, found without the code under test.
function linesOf({ nodes }) {
  const found = new Map([[0, ""]]);
  for (const [id, text] of found) {
    for (const child of nodes[id].children) {
      assert(nodes[child].parent === id && !found.has(child), "the tree is tangled");
      found.set(child, text + nodes[child].move);
    }
  }
  assert(found.size === Object.keys(nodes).length, "a node is cut off");
  return found;
}

const holdings = (game) => [...linesOf(game)].map(([id, text]) => `${text}|${game.nodes[id].comments ?? ""}|${game.tags}`);
const resultOf = (game) => game.nodes[game.end].ending?.result;

function anyAction(tab, pick) {
  const game = current(tab), { id, nodes = { 0: {} } } = game ?? {}, node = +pick(Object.keys(nodes)), at = game && placeOf(game);
  const move = () => ({ type: "move", at, move: pick([..."aaabbcx"]) });
  if (draftOf(tab) && pick([true, false])) return pick([{ type: "begin" }, { type: "draftReply", reply: "mine", turn: pick([0, 1]) }]);
  return pick([
    ...Array.from({ length: 14 }, move),
    ...["first", "back", "back", "forward", "last", "last", "up", "down", "mistake"].map((how) => ({ type: "step", how })),
    ...["promote", "takeBack", "resign", "hint", "reveal", "analyseThis", "playFromHere", "restart", "flip", "save", "skipDraft", "begin", "promote", "promote", "cancelDraft"].map((type) => ({ type })),
    ...MODES.map((mode) => ({ type: "mode", mode })),
    { type: "go", node }, { type: "go", node }, { type: "remove", at }, { type: pick(["discard", "nextPuzzle"]), id },
    { type: "line", at, from: node, moves: [..."bca"], shown: pick([1, 2, 3]) },
    { type: "game", spec: pick(["plain", "drafted"]) },
    { type: "open", id: +pick(Object.keys(tab.kept.games)) }, { type: "openStored", number: pick([0, 1]) },
    { type: "paste", text: pick(["games", "position", "nonsense"]) }, { type: "dialog", name: pick(["pasting", null]) },
    { type: "newGame", bot: pick(["bot", "bot", "typo"]), side: pick([0, 1]) },
    ...[0, 1].map((turn) => ({ type: "draftReply", reply: "mine", turn })),
  ]);
}

function checkShape(tab) {
  for (const game of Object.values(tab.kept.games)) {
    const lines = linesOf(game);
    for (const text of lines.values()) assert(isLegal([...text]), `an illegal line is stored: ${text}`);
    assert([game.cursor, game.end, game.tip ?? 0].every((id) => lines.has(id)), "a pointer dangles");
    for (let id = game.end; id; id = game.nodes[id].parent) assert(game.nodes[game.nodes[id].parent].children[0] === id, "the main line is not first");
    const position = positionOf(tab, game);
    assert(!position || position.of === [game.game, ...lines.get(game.cursor)].join(), "the board shows another position");
    assert(game.mode !== "puzzle" || "aaa".startsWith(lines.get(game.end)), "a wrong move has entered a puzzle");
  }
  const labels = Object.values(library(tab)).flat().map(({ label }) => label);
  assert(new Set(labels).size === labels.length, "labels repeat");
  assert(!/undefined|NaN/.test([...labels, ...status(tab), trouble(tab)].join()), "a sentence has a hole");
}

// Returns how often each kind of event changed what is kept.
export function wander(seed, steps) {
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647, pick = (list) => list[Math.floor(random() * list.length)];
  const worked = new Set(), changes = {}, history = [];
  let tab = openTab(OFFER, emptyKept(OFFER), seed), sent = [], last = { type: "retry" };

  function serve({ key, question, body }) {
    const { move, open } = tab.intents, { count, games } = tab.kept, size = games[move?.game]?.unused;
    try {
      answered(tab, key, JSON.parse(JSON.stringify(QUESTIONS[question](body, pick))));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      refused(tab, key, error.message);
    }
    if (key === `move/${move?.serial}` && games[move.game]?.unused > size) worked.add(move.game);
    if (question === "read" && open) for (let id = count + 1; id <= tab.kept.count; id++) worked.add(id);
  }

  // Nothing that the user has worked on goes, but what this very action names.
  function guarded(action, change) {
    const before = structuredClone(tab.kept), viewed = current(tab)?.id, { type } = action;
    history.push(JSON.stringify(action));
    change();
    checkShape(tab);
    for (const id of worked) {
      const old = before.games[id], now = tab.kept.games[id], named = id === viewed;
      if (!old || (named && ["discard", "nextPuzzle"].includes(type))) continue;
      assert(now, `game ${id} is lost`);
      const cut = named && type === "remove" ? linesOf(old).get(old.cursor) : null, left = new Set(holdings(now));
      assert(holdings(old).every((each) => left.has(each) || (cut && each.startsWith(cut))), `game ${id} has lost a move or a comment`);
      const rewrites = named && ["remove", "promote", "takeBack"].includes(type);
      assert(rewrites || !resultOf(old) || (old.end === now.end && resultOf(old) === resultOf(now)), `finished game ${id} has changed`);
    }
    if (["mode", "game"].includes(type)) {
      for (const [spec, desk] of Object.entries(before.desks)) {
        for (const [mode, id] of Object.entries(desk)) {
          const unchanged = JSON.stringify(onDesk(tab.kept, spec, mode)) === JSON.stringify(before.games[id]);
          assert(unchanged || !before.games[id] || (mode === "analyse" && !worked.has(id)), `the ${mode} desk has changed`);
        }
      }
    }
    if (JSON.stringify(before) !== JSON.stringify(tab.kept)) changes[type] = (changes[type] ?? 0) + 1;
    for (const request of wanted(tab)) {
      if (!sent.some(({ key }) => key === request.key)) sent.push({ ...request, body: structuredClone(request.body) });
    }
  }

  // Once the server answers again, the page comes to rest where the user can go on.
  function recover() {
    guarded({ type: "retry" }, () => act(tab, { type: "retry" }));
    for (let count = 0; wanted(tab).length; count++) {
      assert(count < 30, "the page never comes to rest");
      guarded({ type: "served" }, () => serve(wanted(tab)[0]));
    }
    act(tab, { type: "retry" });
    assert(!wanted(tab).length && !trouble(tab), "the page stays in trouble");
    if (draftOf(tab)) return assert(dealOf(tab), "the draft is not shown");
    const game = current(tab);
    assert(positionOf(tab, game), "no position is shown");
    guarded({ type: "go" }, () => act(tab, { type: "go", node: game.tip ?? game.end }));
    wanted(tab).forEach(serve);
    assert(mayMove(tab, game) || game.nodes[game.cursor].ending || (game.puzzle && isFinished(game)), "the board is dead");
  }

  try {
    for (let step = 0; step < steps; step++) {
      const chance = random();
      if (chance < 0.4) {
        last = chance < 0.05 ? last : anyAction(tab, pick); // sometimes the same again, as a double click
        guarded(last, () => act(tab, last));
      } else if (chance < 0.96 && sent.length) {
        const [request] = sent.splice(Math.floor(random() * sent.length), 1), fate = random();
        const event = fate < 0.1 ? () => failed(tab, request.key) : fate < 0.14 ? () => refused(tab, request.key, "500") : () => serve(request);
        guarded({ type: `reply to ${request.question}`, key: request.key, fate }, event);
      } else if (chance > 0.99) {
        sent = [];
        guarded({ type: "reload" }, () => (tab = openTab(OFFER, readKept(JSON.stringify(tab.kept), OFFER), seed)));
      } else if (chance > 0.98) recover();
    }
    recover();
    const heir = emptyKept(OFFER);
    adopt(heir, readKept(JSON.stringify(tab.kept), OFFER), OFFER);
    const adopted = Object.values(heir.games).map((game) => holdings(game).join());
    assert([...worked].every((id) => !tab.kept.games[id] || adopted.includes(holdings(tab.kept.games[id]).join())), "a closed tab's game is lost");
  } catch (error) {
    throw new Error(`${error.stack}\nafter ${history.slice(-12).join("\n")}`);
  }
  return changes;
}
