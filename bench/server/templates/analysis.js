// Draws what a search or an opening tree says of the position in view.
import { $, acting, all, whenChanged } from "./dom.js";
import { moveNumber } from "./movelist.js";
import { winText } from "./sentences.js";
import { placeOf } from "./tab.js";
import { turnAt } from "./tree.js";

// Each move of a line is a button, which adds the line as a variation and goes to that move.
function lineButtons(game, from, { moves, labels }) {
  return labels.map((label, ply) => {
    const button = acting(element("button"), { type: "line", at: placeOf(game), from, moves, shown: ply + 1 });
    button.append(moveNumber(turnAt(game, game.nodes[from].ply + ply + 1), !ply), label);
    return Object.assign(button, { tabIndex: ply ? -1 : 0 });
  });
}

// Returns the arrows for the board.
export function drawAnalysis(tab, game, position) {
  const place = placeOf(game), analysing = game.mode === "analyse";
  const found = analysing && tab.analysis?.at === place ? tab.analysis : null, { mistake, parent } = game.nodes[game.cursor];
  whenChanged("lines", [found], () => {
    const [best] = found?.lines ?? [];
    const summary = best && `${best.mate == null ? "Scores are for White, in pawns." : winText(best)} Depth ${found.depth}.`;
    $("lines").replaceChildren(...(found ? [element("small", summary)] : []), ...(found?.lines ?? []).map((line) => {
      const row = element("div");
      row.append(element("b", scoreText(line)), ...lineButtons(game, game.cursor, line));
      return row;
    }));
  });
  whenChanged("mistake", [place], () =>
    all(".rv-mistake")[0].replaceChildren(...(mistake ? [lossText(mistake), ...lineButtons(game, parent, mistake)] : [])));
  whenChanged("book", [place, position], () => listBook(place, (analysing && position?.book) || []));
  const lines = found?.lines ?? (tab.hint?.at === place && tab.hint.line ? [tab.hint.line] : []);
  return lines.map(({ arrow }, rank) => `<g opacity="${rank ? 0.4 : 1}">${arrow}</g>`).join("");
}

function listBook(at, book) {
  const percent = (rate) => (rate === null ? "" : `${Math.round(100 * rate)}%`);
  $("book").hidden = !book.length;
  $("book").tBodies[0].replaceChildren(...book.map((entry) => {
    const row = acting(element("tr"), { type: "move", at, move: entry.move });
    const cells = ["", scoreText(entry), entry.games, percent(entry.white_score), percent(entry.draw_rate)];
    row.append(...cells.map((text) => element("td", text)));
    row.firstChild.append(element("button", entry.labels[0]));
    return row;
  }));
}
