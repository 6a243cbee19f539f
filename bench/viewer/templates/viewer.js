// Only rexlab's own drawings and numbers go through innerHTML. All other text is set as text.
(() => {
  "use strict";
  const root = document.currentScript.parentElement;
  const data = JSON.parse(root.querySelector("script[type='application/json']").textContent);
  const part = (name) => root.querySelector(`.rv-${name}`);
  const ownsPage = document.body.hasAttribute("data-rexlab-page");
  const SIDES = ["White", "Black"];
  const EMPTY = -1;
  const STEP_MILLISECONDS = 700;
  const GRAPH = { height: 140, left: 30, right: 10, top: 8, bottom: 20, softness: 400 };

  let chosen, game, scenes, numbers, moveButtons, rowCells;
  let ply = 0, flipped = false, timer = null;

  function element(tag, text = "", className = "") {
    return Object.assign(document.createElement(tag), { textContent: text, className });
  }

  function icon(figure) {
    const svg = document.createElementNS(part("board").namespaceURI, "svg");
    svg.setAttribute("viewBox", "0 0 100 100");
    if (figure !== EMPTY) svg.innerHTML = data.figures[figure].svg;
    return svg;
  }

  const nameOf = (figure) => (figure === EMPTY ? "" : data.figures[figure].name);
  const lastPly = () => game.frames.length - 1;
  const touched = () => (ply ? data.paths[game.frames[ply].path].squares : []);

  function scoreText({ score, win }) {
    if (score === undefined) return "";
    const sign = score < 0 ? "−" : "+";
    return sign + (win === undefined ? (Math.abs(score) / 100).toFixed(2) : `M${Math.abs(win)}`);
  }

  // A game

  function openGame(place, startPly = 0) {
    chosen = Math.max(0, Math.min(place, data.games.length - 1));
    game = data.games[chosen];
    let scene = { board: Array(64).fill(EMPTY), held: [], notes: [] };
    scenes = game.frames.map(({ put, held = scene.held, notes = scene.notes }) => {
      scene = { board: [...scene.board], held, notes };
      for (const [square, figure] of put) scene.board[square] = figure;
      return scene;
    });
    let number = game.number;
    numbers = game.frames.map((frame, at) => (at && frame.side ? number++ : number));
    part("games").selectedIndex = chosen;
    part("caption").textContent = game.caption ?? "";
    const said = game.lastWords && `“${game.lastWords}”`;
    part("result").textContent =
      [game.result, game.reason, game.detail, said].filter(Boolean).join(" · ");
    listMoves();
    layOutRows();
    listPieces();
    ply = 0;
    drawGraph();
    goTo(startPly);
  }

  function listMoves() {
    const items = [];
    moveButtons = game.frames.map((frame, at) => {
      if (!at) return null;
      if (at === 1 || numbers[at] !== numbers[at - 1]) items.push(element("span", `${numbers[at]}.`));
      const button = element("button");
      button.append(
        element("span", frame.label, frame.hit ? "rv-hit" : ""),
        element("small", frame.book ? "book" : scoreText(frame)),
      );
      Object.assign(button, { type: "button", tabIndex: -1, onclick: () => jumpTo(at) });
      button.style.gridColumn = frame.side + 2;
      items.push(button);
      return button;
    });
    part("moves").replaceChildren(...items);
  }

  function layOutRows() {
    const wasOpen = [...part("rows").children].map((details) => details.open);
    rowCells = [];
    const rows = data.looks[game.look].rows.map(({ title, cells, cards }, place) => {
      const details = element("details");
      const row = element("div", "", cards ? "rv-row rv-cards" : "rv-row");
      for (const [label, square, fixture] of cells) {
        const node = row.appendChild(element("div", "", "rv-cell"));
        rowCells.push({ node, label, square, fixture, cards });
      }
      details.open = wasOpen[place] ?? !cards;
      details.append(element("summary", title), row);
      return details;
    });
    part("rows").replaceChildren(...rows);
  }

  function listPieces() {
    const byName = new Map();
    for (const figure of new Set(scenes.flatMap(({ board, held }) => [...board, ...held]))) {
      if (figure !== EMPTY && !byName.has(nameOf(figure))) byName.set(nameOf(figure), figure);
    }
    const entries = [...byName.keys()].sort((a, b) => a.localeCompare(b)).map((name) => {
      const entry = element("div");
      entry.append(icon(byName.get(name)), name);
      return entry;
    });
    part("legend").replaceChildren(...entries);
  }

  // The score graph. Its scale is squeezed, so that a small edge and a won game both show.

  const graphSpan = () => Math.max(1, part("graph").clientWidth - GRAPH.left - GRAPH.right);
  const graphX = (at) => GRAPH.left + (graphSpan() * at) / Math.max(1, lastPly());

  function graphY(score) {
    const half = (GRAPH.height - GRAPH.top - GRAPH.bottom) / 2;
    return GRAPH.top + half * (1 - score / (Math.abs(score) + GRAPH.softness));
  }

  function drawGraph() {
    part("scores").hidden = game.frames.every((frame) => frame.score === undefined);
    const floor = GRAPH.height - GRAPH.bottom;
    let svg = `<path d="M${GRAPH.left} ${GRAPH.top}h${graphSpan()}V${floor}H${GRAPH.left}z" fill="#f6f7f9"/>`;
    for (const tick of [-10, -2, 0, 2, 10]) {
      const y = graphY(100 * tick);
      const label = tick > 0 ? `+${tick}` : `${tick}`.replace("-", "−");
      svg += `<path d="M${GRAPH.left} ${y}h${graphSpan()}" stroke="${tick ? "#dfe3e7" : "#8a949e"}"/>
        <text x="${GRAPH.left - 4}" y="${y + 4}" text-anchor="end">${label}</text>`;
    }
    const every = [1, 2, 5, 10, 20, 50, 100, 500].find((step) => lastPly() / step <= 16) ?? 5000;
    numbers.forEach((number, at) => {
      if (at && number % every === 0 && (at === 1 || number !== numbers[at - 1])) {
        svg += `<text x="${graphX(at)}" y="${floor + 14}" text-anchor="middle">${number}</text>`;
      }
    });
    for (const side of [0, 1]) {
      const points = game.frames.flatMap((frame, at) =>
        frame.side === side && frame.score !== undefined ? [`${graphX(at)} ${graphY(frame.score)}`] : []);
      if (!points.length) continue;
      const dots = points.map((point) => `M${point}h.01`).join("");
      svg += `<g class="rv-curve" fill="none" stroke="${side ? "#d55e00" : "#0072b2"}">
        <path d="M${points.join(" ")}" stroke-width="1.3"/>
        <path d="${dots}" stroke-width="${lastPly() > 160 ? 2 : 4}" stroke-linecap="${side ? "square" : "round"}"/></g>`;
    }
    part("graph").innerHTML = `${svg}<path class="rv-cursor" stroke="#1c2229"/>`;
    drawCursor();
  }

  function drawCursor() {
    part("cursor").setAttribute("d", `M${graphX(ply)} ${GRAPH.top}V${GRAPH.height - GRAPH.bottom}`);
  }

  // A position

  function goTo(wanted) {
    moveButtons[ply]?.removeAttribute("aria-current");
    ply = Math.max(0, Math.min(wanted, lastPly()));
    root.dataset.ply = ply;
    const list = part("moves"), current = moveButtons[ply];
    current?.setAttribute("aria-current", "step");
    list.scrollTop = current ? current.offsetTop - list.clientHeight / 2 : 0;
    drawBoard();
    drawPlayers();
    drawRows();
    drawCursor();
    describe();
  }

  function drawBoard() {
    const frame = game.frames[ply], { files, ranks, squares, coordinates, labels } = data.looks[game.look];
    const turn = `transform="rotate(${180 * flipped} ${50 * files} ${800 - 50 * ranks})"`;
    part("board").setAttribute("viewBox", `-30 ${800 - 100 * ranks} ${100 * files + 30} ${100 * ranks + 32}`);
    const at = (square, drawing, attributes = "") => {
      const seen = flipped ? 8 * (ranks - 1) + files - 1 - square : square;
      return `<g transform="translate(${(seen % 8) * 100} ${700 - (seen >> 3) * 100})" ${attributes}>${drawing}</g>`;
    };
    const tint = '<path d="M0 0h100v100H0z" fill="#f0e442" opacity=".5"/>';
    const burst = '<path d="M4 26V4h22M74 4h22v22M96 74v22H74M26 96H4V74" fill="none" stroke="#d55e00" stroke-width="8"/>';
    const cross = '<path d="M32 32l36 36M68 32 32 68" stroke="#d55e00" stroke-width="9"/>';
    const board = scenes[ply].board;
    part("board").innerHTML = [
      `<g ${turn}>${squares}</g>`,
      coordinates[+flipped],
      ...[...new Set(touched())].map((square) => at(square, tint)),
      ...(frame.hit ?? []).map((square) =>
        at(square, board[square] === EMPTY ? burst + cross : burst, 'class="rv-struck"')),
      ...labels.map((label, square) => at(square, label)),
      ply ? `<g class="rv-arrow" ${turn}>${data.paths[frame.path].svg}</g>` : "",
      ...board.map((figure, square) =>
        figure === EMPTY ? "" : at(square, `<title></title>${data.figures[figure].svg}`, `data-square="${square}"`)),
    ].join("");
    for (const piece of part("board").querySelectorAll("[data-square]")) {
      const { side, name } = data.figures[board[piece.dataset.square]];
      piece.firstChild.textContent = `${SIDES[side]} ${name}`;
    }
  }

  function drawPlayers() {
    root.querySelectorAll(".rv-player").forEach((bar, place) => {
      const side = flipped ? place : 1 - place;
      const [, name, hand] = bar.children;
      bar.dataset.side = side;
      name.textContent = name.title = side ? game.black : game.white;
      hand.replaceChildren(...scenes[ply].held.filter((f) => data.figures[f].side === side).map(icon));
    });
  }

  function drawRows() {
    for (const cell of rowCells) {
      const figure = cell.square === null ? cell.fixture : scenes[ply].board[cell.square];
      cell.node.classList.toggle("rv-touched", touched().includes(cell.square));
      if (figure === cell.shown) continue;
      cell.shown = figure;
      cell.node.title = nameOf(figure);
      const name = cell.cards ? [element("span", nameOf(figure))] : [];
      cell.node.replaceChildren(icon(figure), ...name, cell.label);
    }
  }

  function describe() {
    const frame = game.frames[ply], side = SIDES[frame.side];
    const facts = [
      frame.book && "From the opening",
      frame.score !== undefined && `Score ${scoreText(frame)}`,
      frame.depth !== undefined && `depth ${frame.depth}`,
      frame.nodes !== undefined && `${frame.nodes.toLocaleString("en")} nodes`,
      frame.seconds >= 0.0005 && `${frame.seconds.toFixed(3)} s`,
      ...scenes[ply].notes,
    ];
    part("move").textContent = ply ? `${numbers[ply]}${frame.side ? "…" : "."} ${frame.label}` : game.title;
    part("says").textContent = data.texts[frame.says] ?? "";
    part("words").textContent = ply ? `${side} ${data.texts[frame.words]}.` : `${side} to move.`;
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
    root.querySelector("[data-do=play]").setAttribute("aria-pressed", playing);
  }

  function jumpTo(wanted, place = chosen) {
    setPlaying(false);
    if (place === chosen) goTo(wanted);
    else if (data.games[place]) openGame(place, wanted);
    rememberPlace();
  }

  // The address ends in #index/ply, so that a moment can be linked to.
  function rememberPlace() {
    if (!ownsPage) return;
    try {
      history.replaceState(null, "", `#${game.index}/${ply}`);
    } catch {
      // Browsers refuse this in a sandbox, and when a key is held down for long.
    }
  }

  function recallPlace() {
    const [index, wanted] = (ownsPage ? location.hash.slice(1) : "").split("/").map((n) => parseInt(n));
    openGame(data.games.findIndex((other) => other.index === index), wanted || 0);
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
    "play": () => {
      if (ply === lastPly() && !timer) goTo(0);
      setPlaying(!timer);
    },
  };
  const KEYS = {
    "arrowleft": "back", "arrowright": "forward", "home": "first", "end": "last",
    "arrowup": "previous-game", "arrowdown": "next-game", "p": "previous-game", "n": "next-game",
    "f": "flip", " ": "play",
  };

  // In a longer page a viewer takes keys while it has the focus. With none in focus, the one in
  // the middle of the window takes left and right.
  function takes(event, action) {
    const { target } = event, steps = action === "back" || action === "forward";
    if (event.altKey || event.ctrlKey || event.metaKey) return false;
    if (target.closest("input, textarea, [contenteditable]")) return false;
    if (!steps && target.closest("select")) return false;
    if (action === "play" && target.closest("[data-do], summary")) return false;
    if (ownsPage || root.contains(target)) return true;
    const { top, bottom } = root.getBoundingClientRect();
    return steps && !target.closest(".rexlab-viewer") && top < innerHeight / 2 && bottom > innerHeight / 2;
  }

  document.addEventListener("keydown", (event) => {
    const action = KEYS[event.key?.toLowerCase()];
    if (!action || !takes(event, action)) return;
    event.preventDefault();
    if (part("moves").contains(event.target)) root.focus({ preventScroll: true });
    ACTIONS[action]();
  });
  for (const button of root.querySelectorAll("[data-do]")) button.onclick = ACTIONS[button.dataset.do];
  part("games").onchange = (event) => jumpTo(0, event.target.selectedIndex);
  part("graph").onclick = (event) => {
    const x = event.clientX - part("graph").getBoundingClientRect().left - GRAPH.left;
    jumpTo(Math.round((x / graphSpan()) * lastPly()));
  };
  for (const other of data.games) {
    const name = other.caption || `Game ${other.index}: ${other.white} – ${other.black}`;
    part("games").append(element("option", `${name} · ${other.result} · ${other.moves.length} plies`));
  }
  part("picker").hidden = data.games.length < 2;
  recallPlace();
  if (ownsPage) addEventListener("hashchange", recallPlace);
  new ResizeObserver(drawGraph).observe(part("side"));
})();
