// A server of two toy games. A move is a, b or c. Three alike in a row win, and abab may be claimed.
export const OFFER = {
  games: [{ spec: "plain", title: "Plain" }, { spec: "drafted", title: "Drafted" }],
  bots: [{ spec: "bot", name: "Bot" }], bot: "bot", mode: "play",
  stored: [0, 1].map((index) => ({ label: `Run game ${index}`, key: `${index}` })),
};
const MOVES = ["a", "b", "c"];

export class Refusal extends Error {}

const won = (moves) => /(.)\1\1$/.test(moves.join(""));
export const isLegal = (moves) => moves.every((move, ply) => MOVES.includes(move) && !won(moves.slice(0, ply)));

function step(moves) {
  if (!isLegal(moves)) throw new Refusal("illegal");
  const ending = { result: moves.length % 2 ? "1-0" : "0-1", reason: "three", words: "Won." };
  const claim = moves.join("").endsWith("abab") ? { claim: { result: "1/2-1/2", reason: "repetition", words: "Drawn." } } : {};
  return { move: moves.at(-1), label: moves.at(-1), ...(won(moves) ? { ending } : claim) };
}

function position({ game, moves }) {
  if (!isLegal(moves)) throw new Refusal("illegal");
  return { of: [game, ...moves].join(), ways: won(moves) ? [] : MOVES.map((move) => ({ move })), checked: [], prompt: "", claim: "" };
}

function line({ game, moves, line: more, number }) {
  const all = [...moves, ...more];
  return { steps: more.map((_, at) => step(all.slice(0, moves.length + at + 1))), position: position({ game, moves: all.slice(0, moves.length + number) }) };
}

function tree(game, moves = "", more = []) {
  const main = [...moves].map((move, parent) => ({ parent, move, label: move }));
  return { game, start: "", side: 0, number: 1, names: ["White", "Black"], tags: [], nodes: [{}, ...main, ...more] };
}

function finished(game) {
  const found = tree(game, "abca", [{ parent: 1, move: "c", label: "c", comments: ["a side line"] }]);
  Object.assign(found.nodes[2], { comments: ["said"], mistake: { moves: ["c", "b"] } });
  found.nodes[4].ending = { result: "1-0", reason: "", words: "White wins." };
  return { ...found, tags: [["Event", "Pasted"]] };
}

export const QUESTIONS = {
  position, line,
  rules: () => ({}),
  reply: (body, pick) => line({ ...body, line: [pick(MOVES)], number: 1 }),
  search: () => ({ lines: [{ moves: ["a", "b"], labels: ["a", "b"] }] }),
  start: ({ game }) => [tree(game)],
  stored: () => [finished("plain")],
  read({ game, text }) {
    if (text === "nonsense") throw new Refusal("no game");
    return text === "position" ? [tree(game)] : [finished("plain"), tree("drafted", "ab")];
  },
  deal({ game, bot, replies, skip }) {
    if (bot !== "bot") throw new Refusal("no such bot");
    const groups = game === "drafted" && !skip ? [["The pile", []]] : [];
    return { name: "Bot", groups, ...(groups.length && replies.length < 2 ? { answers: [{ text: "mine" }] } : { tree: tree(game) }) };
  },
  puzzle: ({ game }) => ({ tree: tree(game), puzzle: { solution: [..."aaa"], themes: ["three"] } }),
  save: ({ trees }) => JSON.stringify(trees),
};
