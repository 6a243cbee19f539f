// Turns the page's buttons, forms and keys into actions.
import { stepFrom } from "./actions.js";
import { $, all } from "./dom.js";
import { actionOf } from "./page.js";
import { counted, numbered } from "./sentences.js";
import { current, placeOf } from "./tab.js";
import { subtree } from "./tree.js";

const STEP_MILLISECONDS = 700;
const KEYS = {
  "arrowleft": "back", "arrowright": "forward", "arrowup": "up", "arrowdown": "down", "home": "first", "end": "last",
  "f": "flip", "v": "view", "m": "mistake", " ": "play", "/": "type",
};
// What cannot be undone is asked about: the question, and the word on its button.
const DOUBTS = {
  resign: () => ["Resign this game?", "Resign"],
  discard: () => ["Discard this game, with its variations?", "Discard"],
  remove(game) {
    const after = subtree(game, game.cursor).length - 1;
    return [`Delete ${numbered(game, game.cursor)}${after ? `, and the ${counted(after, "move")} after it` : ""}?`, "Delete"];
  },
};

export function connect(tab, page, send) {
  let timer = null, doubted = null;

  function setPlaying(playing) {
    clearInterval(timer);
    const more = () => current(tab) && stepFrom(current(tab), "forward") !== undefined;
    timer = playing && more() ? setInterval(() => (more() ? send({ type: "step", how: "forward" }) : setPlaying(false)), STEP_MILLISECONDS) : null;
    all("[data-do=play]")[0].ariaPressed = !!timer;
  }

  function dispatch(action) {
    setPlaying(false);
    send(action);
  }

  function press(name) {
    if (name === "play") setPlaying(!timer);
    else if (name === "type") $("typed").focus();
    else if (name === "view") send({ type: "view", view: current(tab) ? page.nextView() : "" });
    else if (name === "flip") all("[data-do=flip]")[0].disabled || send({ type: "flip" });
    else dispatch({ type: "step", how: name });
  }

  function ask(action) {
    doubted = action;
    [$("doubt").textContent, $("confirm").querySelector("[value=yes]").textContent] = DOUBTS[action.type](current(tab));
    dispatch({ type: "dialog", name: "confirm" });
  }

  function openDialog(name) {
    if (name === "new-game") {
      const { bot, side } = tab.kept.opponent, listed = tab.offer.bots.some(({ spec }) => spec === bot);
      [$("level").value, $("side").value] = [listed ? bot : "", side];
      if (!listed) $("own-bot").value = bot;
      $("level").onchange();
    }
    dispatch({ type: "dialog", name: name || null });
    if (name === "pasting") $("text").select();
  }

  // A double click does what one click does, whatever has come under the pointer since the first.
  document.addEventListener("click", (event) => {
    if (event.detail < 2 || event.target.closest("[data-do], input, textarea, select")) return;
    event.preventDefault();
    event.stopPropagation();
  }, true);
  document.addEventListener("click", ({ target, detail: byPointer }) => {
    const control = target.closest("[data-action], [data-act], [data-do], [data-node], [data-mode], [data-dialog]");
    if (!control) return;
    const { action, act, do: name, node, mode, dialog } = control.dataset;
    if (byPointer) document.activeElement?.blur(); // or Space would press it again
    if (action) dispatch(JSON.parse(action));
    else if (act) (act in DOUBTS ? ask : dispatch)(actionOf(tab, control));
    else if (name) press(name);
    else if (node) dispatch({ type: "go", node: +node });
    else if (mode) dispatch({ type: "mode", mode });
    else openDialog(dialog);
  });
  document.addEventListener("keydown", (event) => {
    const name = KEYS[event.key?.toLowerCase()], { target } = event, vertical = name === "up" || name === "down";
    if (!name || event.altKey || event.ctrlKey || event.metaKey || tab.dialog) return;
    if (target === $("typed") && (target.value || event.key.length === 1)) return;
    if (target.closest("button, summary, select") && (name === "play" || (vertical && target.matches("select")))) return;
    if (vertical && (!current(tab) || stepFrom(current(tab), name) === undefined)) return;
    event.preventDefault();
    press(name);
  });

  const onSubmit = (id, action) => $(id).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
  onSubmit("new-game", () => dispatch({ type: "newGame", bot: $("level").value || $("own-bot").value.trim(), side: +$("side").value }));
  onSubmit("pasting", () => dispatch({ type: "paste", text: $("text").value }));
  onSubmit("confirm", () => [{ type: "dialog", name: null }, doubted].forEach(dispatch));
  onSubmit("typing", () => {
    const move = $("typed").value.trim(), before = tab.intents.move;
    if (move && current(tab)) dispatch({ type: "move", at: placeOf(current(tab)), move });
    if (tab.intents.move !== before) $("typed").value = "";
  });
  for (const dialog of all("dialog")) dialog.onclose = () => !dialog.open && tab.dialog === dialog.id && openDialog("");
  $("level").onchange = () => ($("own").hidden = $("own-bot").disabled = $("level").value !== "");
  $("game").onchange = () => dispatch({ type: "game", spec: $("game").value });
  $("library").onchange = () => dispatch(JSON.parse($("library").value));

  $("game").append(...tab.offer.games.map(({ spec, title }) => new Option(title, spec)));
  $("level").append(...tab.offer.bots.map(({ spec, name, about }) => new Option(about ? `${name}: ${about}` : name, spec)), new Option("Another bot…", ""));
}
