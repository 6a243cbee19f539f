// Steps through the stored games of a page.
const root = document.currentScript.parentElement;
const data = JSON.parse(root.querySelector("script[type='application/json']").textContent);
const part = (name) => root.querySelector(`.rv-${name}`);
const ownsPage = document.body.hasAttribute("data-rexlab-page");
const EMPTY = -1;
const STEP_MILLISECONDS = 700;
const board = makeBoard(root), drawGraph = makeGraph(root, jumpTo);

let chosen, game, scenes, plies, moveButtons;
let ply = 0, flipped = false, view = "", timer = null, retry = null;

const button = (action) => root.querySelector(`[data-do=${action}]`);
const lastPly = () => game.frames.length - 1;

// A game

function openGame(place, startPly = 0) {
  chosen = Math.max(0, Math.min(place, data.games.length - 1));
  game = data.games[chosen];
  let scene = { pieces: new Map(), held: [], notes: [] };
  scenes = game.frames.map(({ put, held, notes = scene.notes }) => {
    scene = { pieces: new Map(scene.pieces), held: held?.map((figure) => data.figures[figure]) ?? scene.held, notes };
    for (const [square, figure] of put) {
      if (figure === EMPTY) scene.pieces.delete(square);
      else scene.pieces.set(square, data.figures[figure]);
    }
    return scene;
  });
  let number = game.number;
  plies = game.frames.map((frame, at) => ({ ...frame, number: at && frame.side ? number++ : number }));
  button("mistake").hidden = !plies.some(({ mistake }) => mistake);
  part("games").selectedIndex = chosen;
  part("caption").textContent = game.caption ?? "";
  const said = game.lastWords && `“${game.lastWords}”`;
  part("result").textContent =
    [game.verdict && game.result, game.verdict, game.detail, said].filter(Boolean).join(" · ");
  listMoves();
  listPieces();
  ply = 0;
  goTo(startPly);
}

function listMoves() {
  const items = [];
  moveButtons = plies.map((frame, at) => {
    if (!at) return null;
    if (at === 1 || frame.number !== plies[at - 1].number) items.push(element("span", `${frame.number}.`));
    const button = element("button");
    const label = element("span", frame.label, frame.hit ? "rv-hit" : "");
    if (frame.mistake) label.append(element("span", frame.mistake.sign, "rv-sign"));
    button.append(label, element("small", frame.book ? "book" : scoreText(frame)));
    Object.assign(button, { type: "button", tabIndex: -1, onclick: () => jumpTo(at) });
    button.style.gridColumn = frame.side + 2;
    items.push(button);
    return button;
  });
  part("moves").replaceChildren(...items);
}

function listPieces() {
  const figures = new Set(scenes.flatMap(({ pieces, held }) => [...pieces.values(), ...held]));
  const byName = new Map([...figures].sort((a, b) => b.side - a.side || b.letter.length - a.letter.length).map((figure) => [figure.name, figure]));
  part("legend").replaceChildren(...[...byName.keys()].sort((a, b) => a.localeCompare(b)).map((name) => {
    const entry = element("div");
    entry.append(icon(byName.get(name)), name);
    return entry;
  }));
}

// A position

function goTo(wanted) {
  moveButtons[ply]?.removeAttribute("aria-current");
  ply = Math.max(0, Math.min(wanted, lastPly()));
  root.dataset.ply = ply;
  const list = part("moves"), current = moveButtons[ply];
  current?.setAttribute("aria-current", "step");
  list.scrollTop = current ? current.offsetTop - list.clientHeight / 2 : 0;
  const { path, hit, mistake } = plies[ply], { squares: touched = [], svg: arrow } = data.paths[path] ?? {};
  const look = data.looks[game.look], names = [game.white, game.black];
  board.show({ ...scenes[ply], look, view, flipped, names, touched, hit, arrow, better: mistake?.arrow });
  drawGraph(plies, ply);
  describe();
  rememberPlace();
}

function describe() {
  const frame = plies[ply], side = SIDES[frame.side];
  const facts = [
    frame.book && "From the opening",
    frame.score !== undefined && `Score ${scoreText(frame)}`,
    frame.depth !== undefined && `depth ${frame.depth}`,
    frame.nodes !== undefined && `${frame.nodes.toLocaleString("en")} nodes`,
    frame.seconds >= 0.0005 && `${frame.seconds.toFixed(3)} s`,
    ...scenes[ply].notes,
  ];
  part("move").textContent = ply ? `${frame.number}${frame.side ? "…" : "."} ${frame.label}` : game.title;
  part("says").textContent = data.texts[frame.says] ?? "";
  part("words").textContent = ply ? `${side} ${data.texts[frame.words]}.` : `${side} to move.`;
  part("mistake").textContent = frame.mistake ? lossText(frame.mistake) + frame.mistake.labels.join(" ") : "";
  part("notes").textContent = facts.filter(Boolean).join(" · ");
  const quote = (text) => `'${text.replaceAll("'", "'\\''")}'`;
  const moves = ply ? ` --moves ${quote(game.moves.slice(0, ply).join(" "))}` : "";
  part("command").textContent =
    `rexlab analyse ${quote(game.game)} alphabeta:time=1 --position ${quote(game.start)}${moves}`;
}

// Controls

function setPlaying(playing) {
  clearInterval(timer);
  const step = () => (ply < lastPly() ? goTo(ply + 1) : setPlaying(false));
  timer = playing ? setInterval(step, STEP_MILLISECONDS) : null;
  const title = `${playing ? "Pause" : "Play"} (space)`;
  Object.assign(button("play"), { ariaPressed: playing, ariaLabel: title, title });
  button("play").querySelector("path").setAttribute("d", playing ? "M8 5v14M16 5v14" : "M8 5l11 7-11 7z");
}

function jumpTo(wanted, place = chosen) {
  setPlaying(false);
  part("notice").textContent = "";
  if (place === chosen) goTo(wanted);
  else if (data.games[place]) openGame(place, wanted);
}

// The address ends in #index/ply, and perhaps /turned and a row's name, so that a moment can be linked to.
function rememberPlace() {
  if (!ownsPage) return;
  const place = [`#${game.index}/${ply}`, flipped && "turned", view].filter(Boolean).join("/");
  try {
    history.replaceState(null, "", place);
  } catch {
    // Browsers refuse this in a sandbox, and for a while when a key is held down.
  }
  clearTimeout(retry);
  if (location.hash !== place) retry = setTimeout(rememberPlace, 1000);
}

function recallPlace() {
  const [index, wanted, ...rest] = (ownsPage ? location.hash.slice(1) : "").split("/");
  const place = data.games.findIndex((other) => `${other.index}` === index), asked = parseInt(wanted) || 0;
  flipped = rest.includes("turned");
  view = data.looks.flatMap(({ rows }) => rows).find(({ name }) => rest.includes(name))?.name ?? "";
  setPlaying(false);
  openGame(place, place < 0 ? 0 : asked);
  part("notice").textContent = index && place < 0 ? `This page does not hold game ${index}. It shows game ${game.index}.`
    : asked > lastPly() ? `Game ${index} has only ${lastPly()} plies.` : "";
}

const ACTIONS = {
  "first": () => jumpTo(0),
  "back": () => jumpTo(ply - 1),
  "forward": () => jumpTo(ply + 1),
  "last": () => jumpTo(lastPly()),
  "previous-game": () => jumpTo(0, chosen - 1),
  "next-game": () => jumpTo(0, chosen + 1),
  "flip": () => {
    flipped = !flipped;
    goTo(ply);
  },
  "view": () => {
    view = board.nextView();
    goTo(ply);
  },
  "mistake": () => {
    const marked = plies.flatMap(({ mistake }, at) => (mistake ? [at] : []));
    jumpTo(marked.find((at) => at > ply) ?? marked[0] ?? ply);
  },
  "play": () => {
    if (ply === lastPly() && !timer) goTo(0);
    setPlaying(!timer);
  },
};
const KEYS = {
  "arrowleft": "back", "arrowright": "forward", "home": "first", "end": "last",
  "p": "previous-game", "n": "next-game", "f": "flip", "v": "view", "m": "mistake", " ": "play",
};

// In a longer page a viewer takes keys while it has the focus. With none in focus, the one in
// the middle of the window takes left and right.
function takes(event, action) {
  const { target } = event, steps = action === "back" || action === "forward";
  if (event.altKey || event.ctrlKey || event.metaKey) return false;
  if (target.closest("input, textarea, dialog, [contenteditable], select:not(.rv-games)")) return false;
  // Space still presses a button that was reached by the keyboard.
  if (action === "play" && target.closest("button, summary") && !part("moves").contains(target)) return false;
  if (ownsPage || root.contains(target)) return true;
  const { top, bottom } = root.getBoundingClientRect();
  return steps && !target.closest(".rexlab-viewer") && top < innerHeight / 2 && bottom > innerHeight / 2;
}

document.addEventListener("keydown", (event) => {
  const action = KEYS[event.key?.toLowerCase()];
  if (!action || !takes(event, action)) return;
  event.preventDefault();
  if (part("moves").contains(event.target)) root.focus({ preventScroll: true });
  if (!button(action).disabled) ACTIONS[action]();
});
for (const action in ACTIONS) button(action).onclick = ACTIONS[action];
(ownsPage ? document : root).addEventListener("click", ({ detail: clicks, target }) => {
  const clicked = clicks && target.closest("button, summary");
  if (clicked) root.focus({ preventScroll: true });
});
part("games").onchange = (event) => jumpTo(0, event.target.selectedIndex);
// A list that kept the focus would take the keys.
(ownsPage ? document : root).addEventListener("change", ({ target }) => {
  if (target.matches("select")) root.focus({ preventScroll: true });
});
for (const other of data.games) {
  const name = other.caption || `Game ${other.index}: ${other.white} – ${other.black}`;
  part("games").append(element("option", `${name} · ${other.result} · ${other.moves.length} plies`));
}
part("picker").hidden = data.games.length < 2;
recallPlace();
if (ownsPage) addEventListener("hashchange", recallPlace);
