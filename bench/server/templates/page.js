// Draws a tab. It changes nothing in it, and may be called at any time.
import { allowed, botsTurn, mayMove, stepFrom } from "./actions.js";
import { drawAnalysis } from "./analysis.js";
import { $, all, whenChanged, write } from "./dom.js";
import { makeInput } from "./input.js";
import { listMoves } from "./movelist.js";
import { isOffline, refusal } from "./requests.js";
import { library, numbered, status, trouble } from "./sentences.js";
import { current, draftOf, placeOf, positionOf } from "./tab.js";
import { drawDraft, drawRules } from "./teaching.js";
import { isMistake, lineThrough, pathTo, resultOf, turnOf } from "./tree.js";

// The action of one of the page's fixed buttons, for the game in view.
export function actionOf(tab, { dataset: { act: type, all: every } }) {
  const game = current(tab);
  return { type, all: !!every, id: game?.id, at: game && placeOf(game) };
}

export function makePage(tab, dispatch) {
  const root = document.querySelector("main"), part = (name) => root.querySelector(`.rv-${name}`), board = makeBoard(root);
  const offerMoves = makeInput(root, board, $("choices"), (move) => dispatch({ type: "move", at: placeOf(current(tab)), move }));
  const plot = makeGraph(root, (ply) => dispatch({ type: "go", node: lineThrough(current(tab), current(tab).cursor)[ply] }));
  let shown; // the game whose board is drawn

  function drawBoard(game, position, { look }) {
    const { figures, told } = position, last = told.at(-1), { flipped, names } = game, { view } = tab.kept;
    whenChanged("board", [position, flipped, view], () => board.show({
      look, view, flipped, names, pieces: new Map(position.pieces.map(([square, figure]) => [square, figures[figure]])),
      held: position.held.map((figure) => figures[figure]), checked: position.checked,
      touched: last?.path ?? [], hit: last?.hit, arrow: last?.arrow, better: game.nodes[game.cursor].mistake?.arrow,
    }));
    shown = game;
  }

  function drawTold(game, position, rules) {
    const told = position?.told ?? [], ids = pathTo(game, game.cursor).slice(-told.length);
    $("told").replaceChildren(...told.map(({ words, utterance }, place) => {
      const line = element("div");
      line.append(element("b", numbered(game, ids[place])), ` ${SIDES[turnOf(game, ids[place]).side]} ${words}.`, element("q", utterance, "rv-says"));
      return line;
    }));
    if (position && !told.length) $("told").append(element("small", rules?.goal));
    write(part("notes"), position?.notes.join(" · ") ?? "");
  }

  function drawTree(game) {
    // A bot's scores would tell its opponent what it has seen.
    const scored = game.mode === "analyse" || (game.mode === "play" && resultOf(game) !== "*" && game.tip === game.end);
    const shape = Object.values(game.nodes).map(({ children }) => children).join(" ") + resultOf(game), list = part("moves");
    const facts = [game, game.end, shape, scored];
    whenChanged("moves", facts, () => list.replaceChildren(...listMoves(game, scored)));
    whenChanged("cursor", [...facts, game.cursor], () => {
      const button = list.querySelector(`[data-node="${game.cursor}"]`), line = lineThrough(game, game.cursor);
      list.querySelector("[aria-current]")?.removeAttribute("aria-current");
      button?.setAttribute("aria-current", "step");
      list.scrollTop = button ? button.offsetTop - list.clientHeight / 2 : 0;
      plot(scored ? line.map((id) => ({ ...game.nodes[id], ...turnOf(game, id), mistake: isMistake(game.nodes[id]) })) : [], game.nodes[game.cursor].ply);
    });
    whenChanged("tags", [game], () => {
      $("tags").hidden = game.tags.length < 2;
      $("tags").lastChild.replaceChildren(...game.tags.flatMap(([name, value]) => [element("dt", name), element("dd", value)]));
    });
  }

  function drawGame(game) {
    const position = positionOf(tab, game), rules = tab.rules[tab.kept.game];
    if (position && rules) drawBoard(game, position, rules);
    root.classList.toggle("empty", !game || game.game !== shown?.game);
    root.classList.toggle("stale", !position);
    const arrows = game ? drawAnalysis(tab, game, position) : "";
    if (shown) offerMoves(game && rules && mayMove(tab, game) ? position : null, arrows);
    if (!game) return;
    whenChanged("told", [position, rules], () => drawTold(game, position, rules));
    drawTree(game);
  }

  function drawButtons(game) {
    $("game").value = tab.kept.game;
    for (const button of all("[data-mode]")) button.ariaPressed = button.dataset.mode === tab.kept.mode;
    for (const section of all("[data-for]")) section.hidden = section.dataset.for !== tab.kept.mode || !(game || refusal(tab));
    for (const button of all("[data-act]")) button.disabled = !allowed(tab, actionOf(tab, button));
    for (const button of all("#tools [data-act]")) button.hidden = tab.kept.mode === "puzzle";
    all("[data-do=mistake]")[0].hidden = !game || stepFrom(game, "mistake") === undefined;
    if (!game) $("book").hidden = true;
  }

  function drawLibrary() {
    const { own, stored } = library(tab), entries = [...own, ...stored];
    $("shelf").hidden = !entries.length;
    whenChanged("library", [JSON.stringify(entries)], () => {
      const options = entries.map(({ label, action, chosen, disabled }) =>
        Object.assign(new Option(label, JSON.stringify(action), false, chosen), { disabled: !!disabled }));
      const prompt = Object.assign(new Option("Open a game…", "", false, true), { disabled: true });
      $("library").replaceChildren(...(entries.some(({ chosen }) => chosen) ? [] : [prompt]), ...options);
    });
    const chosen = entries.find((entry) => entry.chosen);
    if (!tab.intents.open) $("library").value = chosen ? JSON.stringify(chosen.action) : "";
  }

  function drawMessages(game, { compiling, stored }) {
    const [headline, advice] = status(tab), hinted = game && tab.hint?.at === placeOf(game), problem = trouble(tab);
    write($("status"), headline);
    write($("advice"), !hinted ? advice : tab.hint.line ? `Hint: try ${tab.hint.line.labels[0]}.` : "Looking for a hint…");
    write($("waiting"), compiling ? "Compiling this game. That happens once, and may take a minute." : "");
    write($("notice"), tab.notice);
    write($("full"), stored ? "" : "The browser cannot store all of your games, so a reload would lose the latest. Save them, and discard some.");
    write($("error"), tab.dialog ? "" : problem);
    $("alarm").hidden = !problem || !!tab.dialog;
    write($("alarm").lastChild, refusal(tab) ? "Try again" : "OK");
    $("alarm").lastChild.hidden = isOffline(tab);
    for (const dialog of all("dialog")) {
      const alert = dialog.querySelector(".error"), open = dialog.id === tab.dialog;
      if (alert) write(alert, !open ? "" : problem || (tab.intents.open && compiling ? $("waiting").textContent : ""));
      if (open !== dialog.open) dialog[open ? "showModal" : "close"]();
    }
  }

  function draw(facts) {
    const game = current(tab), settled = positionOf(tab, game) && tab.rules[game.game] && !botsTurn(game) && !Object.keys(tab.intents).length;
    root.hidden = false;
    part("main").hidden = part("rows").hidden = !!draftOf(tab);
    drawDraft(tab);
    drawGame(game);
    drawRules(tab);
    drawButtons(game);
    drawLibrary();
    drawMessages(game, facts);
    document.body.dataset.ready = settled ? game.nodes[game.cursor].ply : "";
    whenChanged("game", [game], () => scrollY > part("main").offsetTop && scrollTo(0, 0));
  }

  return { draw, nextView: board.nextView };
}
