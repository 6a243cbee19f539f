// A tree as a list: the main line in two columns, with its remarks and variations between the rows.
import { ROOT, pathTo, turnOf } from "./tree.js";

const GLYPHS = { 1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!", 10: " =", 13: " ∞", 14: " ⩲", 15: " ⩱", 16: " ±", 17: " ∓", 18: " +−", 19: " −+" };
const FIGURES = /^(book|[-+]?(\d+\.\d+|M\d+)(\/\d+)?|[\d.]+s|\d+n|)$/;

// What a person wrote. Clocks, scores and the like are kept for saving, and are not shown as text.
function remarks(comments = []) {
  const texts = comments.map((text) => text.replace(/\[%[^\]]*\]/g, "").trim());
  const text = texts.filter((each) => !each.split(/\s+/).every((word) => FIGURES.test(word))).join(" ");
  return text ? [element("span", text, "remark")] : [];
}

// Black's move is numbered only where it does not follow White's.
export const moveNumber = ({ side, number }, apart) => element("span", !side ? `${number}. ` : apart ? `${number}… ` : "", "number");

function moveButton(game, id, prefix = "") {
  const { label, nags = [], mistake } = game.nodes[id], button = element("button"), text = element("span");
  text.append(prefix, label, element("span", nags.map((nag) => GLYPHS[nag] ?? "").join("") || mistake?.sign, "rv-sign"));
  button.append(text);
  button.tabIndex = -1;
  button.dataset.node = id;
  return button;
}

function variation(game, first) {
  const block = element("div", "", "variation"), waiting = [{ id: first }];
  let numbered = true;
  while (waiting.length) {
    const { id, bracket, others = [] } = waiting.pop();
    if (bracket) {
      block.append(bracket);
      numbered = true;
      continue;
    }
    const { before, comments, children: [next, ...rest] } = game.nodes[id], said = remarks(comments);
    block.append(...remarks(before), moveButton(game, id, moveNumber(turnOf(game, id), numbered)), ...said);
    numbered = said.length > 0;
    if (next !== undefined) waiting.push({ id: next, others: rest });
    for (const other of others.toReversed()) waiting.push({ bracket: ") " }, { id: other }, { bracket: " (" });
  }
  return block;
}

export function listMoves(game, withScores) {
  const blocks = (found) => found.map((remark) => element("div", remark.textContent, "remark"));
  const items = blocks(remarks(game.nodes[ROOT].comments));
  let broken = true;
  for (const id of pathTo(game, game.end).slice(1)) {
    const node = game.nodes[id], { side, number } = turnOf(game, id), button = moveButton(game, id), before = blocks(remarks(node.before));
    items.push(...before);
    if (broken || before.length || !side) items.push(element("span", `${number}${side ? "…" : "."}`));
    button.append(element("small", withScores ? scoreText(node) : ""));
    button.style.gridColumn = side + 2;
    const after = [...blocks(remarks(node.comments)), ...game.nodes[node.parent].children.slice(1).map((other) => variation(game, other))];
    items.push(button, ...after);
    broken = after.length > 0;
  }
  const { ending, children } = game.nodes[game.end];
  if (ending) items.push(element("div", `${ending.result} · ${ending.words}`, "rv-result"));
  return [...items, ...children.map((other) => variation(game, other))];
}
