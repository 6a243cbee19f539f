// What the page says about a tab, in a player's words.
import { botsTurn, isFinished } from "./actions.js";
import { isOffline, refusal } from "./requests.js";
import { current, draftOf, offers, positionOf, titleOf } from "./tab.js";
import { ROOT, resultOf, sideToMove, turnOf } from "./tree.js";

const SIDES = ["White", "Black"];
const KINDS = { play: "Game", analyse: "Analysis", puzzle: "Puzzle" };

export const counted = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;
export const winText = ({ score, mate }) => `${SIDES[+(score < 0)]} ${mate ? `decides the game in ${counted(mate, "move")}` : "has as good as won"}.`;

export function numbered(game, id) {
  const { side, number } = turnOf(game, id);
  return `${number}${side ? "…" : "."} ${game.nodes[id].label}`;
}

function inPlay(game, position) {
  const { cursor, tip, you } = game, { ending } = game.nodes[cursor], over = resultOf(game) !== "*";
  if (ending) return [ending.words, ""];
  if (cursor === tip && botsTurn(game)) return [`${game.names[1 - you]} is thinking…`, ""];
  if (cursor === tip) return [position.checked.length ? "Your move: you are in check." : "Your move.", position.prompt];
  if (sideToMove(game, cursor) !== you) return ["You are looking back.", ""];
  return ["You are looking back.", over ? "A move here starts a variation." : "Move here to play on from it. The later moves stay as a variation."];
}

function inPuzzle(game, position) {
  const { cursor, end, puzzle, missed, misses } = game, own = sideToMove(game, end) === game.you;
  if (cursor !== end) return ["You are looking back.", isFinished(game) ? "" : "Go to the last move to carry on."];
  if (isFinished(game)) {
    const how = game.helped ? "Shown, not solved" : misses ? `Correct! Solved after ${counted(misses, "wrong try", "wrong tries")}` : "Correct! Solved";
    return [`${how}: ${puzzle.themes.join(", ")}.`, game.nodes[end].ending?.words ?? ""];
  }
  if (missed) return [`${missed} is not the winning move. Try another.`, position.prompt];
  if (end === ROOT) return [`${SIDES[game.you]} to move and win. Only one move does.`, position.prompt];
  const praise = game.nodes[own ? game.nodes[end].parent : end].revealed ? "That was the move." : "Correct!";
  return own ? [`${praise} Now find the next one.`, position.prompt] : [praise, ""];
}

function inAnalysis(game, position) {
  const { ending } = game.nodes[game.cursor], mover = SIDES[sideToMove(game, game.cursor)];
  if (ending) return [ending.words, ""];
  return [`${mover} to move${position.checked.length ? ", in check" : ""}.`, [position.claim, position.prompt].filter(Boolean).join(" ")];
}

// A headline, and advice on what to do.
export function status(tab) {
  const game = current(tab), position = positionOf(tab, game);
  if (refusal(tab) && !position) return ["", ""];
  if (!game) return [tab.kept.mode === "puzzle" ? "Looking for a puzzle…" : draftOf(tab) ? "" : "Setting up…", ""];
  if (!position) return ["Fetching the position…", ""];
  return { play: inPlay, puzzle: inPuzzle, analyse: inAnalysis }[game.mode](game, position);
}

export function trouble(tab) {
  if (!isOffline(tab)) return tab.error || refusal(tab);
  const { move, save } = tab.intents, waiting = save ? "the file will be saved" : move ? "your move will be played" : "the page will go on";
  return `The server does not answer. Nothing is lost, and ${waiting} when it is back.`;
}

// The list of games: the tab's own, newest first, and then those of the server's run.
export function library(tab) {
  const games = Object.values(tab.kept.games), sources = new Set(games.map(({ source }) => source));
  const own = games.filter(({ source }) => !tab.offer.stored.some(({ key }) => key === source)).reverse().map((game) => {
    const { ply } = game.nodes[game.end], named = game.names.join() !== SIDES.join();
    const parts = [
      `${KINDS[game.mode]} ${game.id}${named ? `: ${game.names.join(" – ")}` : ""}`,
      titleOf(tab, game.game) + (offers(tab, game.game) ? "" : " (not on this server)"),
      game.mode !== "puzzle" && resultOf(game) !== "*" && resultOf(game),
      ply && counted(Math.ceil(ply / 2), "move"),
    ];
    return { label: parts.filter(Boolean).join(" · "), action: { type: "open", id: game.id }, chosen: game === current(tab), disabled: !offers(tab, game.game) };
  });
  const stored = tab.offer.stored.map(({ label, key }, number) =>
    ({ label, action: { type: "openStored", number }, chosen: sources.has(key) && key === current(tab)?.source }));
  return { own, stored };
}
