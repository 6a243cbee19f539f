// Only rexlab's own drawings and numbers go through innerHTML. All other text is set as text.
(() => {
  "use strict";
  const root = document.currentScript.parentElement;
  let data = JSON.parse(root.querySelector("script[type='application/json']").textContent);
  const part = (name) => root.querySelector(`.rv-${name}`);
  const ownsPage = document.body.hasAttribute("data-rexlab-page");
  const ownsAddress = document.body.dataset.rexlabPage === "";
  const SIDES = ["White", "Black"];
  const EMPTY = -1;
  const STEP_MILLISECONDS = 700;
  const GRAPH = { height: 140, left: 30, right: 10, top: 8, bottom: 20, softness: 400 };

  let chosen, game, scenes, numbers, moveButtons, rowCells;
  let ply = 0, flipped = false, timer = null, retry = null;
  let view = 0; // the board, or else one of the game's rows in its place

  function element(tag, text = "", className = "") {
    return Object.assign(document.createElement(tag), { textContent: text, className });
  }

  function icon(figure) {
    const svg = document.createElementNS(part("board").namespaceURI, "svg");
    svg.setAttribute("viewBox", "0 0 100 100");
    svg.dataset.name = nameOf(figure);
    if (figure !== EMPTY) svg.innerHTML = data.figures[figure].svg;
    return svg;
  }

  const button = (action) => root.querySelector(`[data-do=${action}]`);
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
      [game.verdict && game.result, game.verdict, game.detail, said].filter(Boolean).join(" · ");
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

  function layOutRows() {
    const wasOpen = [...part("rows").children].map((details) => details.open);
    rowCells = [];
    const { rows } = data.looks[game.look];
    const layOut = ({ cells, cards }) => {
      const row = element("div", "", cards ? "rv-row rv-cards" : "rv-row");
      for (const [label, square, fixture] of cells) {
        const node = row.appendChild(element("div", "", "rv-cell"));
        rowCells.push({ node, label, square, fixture, cards });
      }
      return row;
    };
    part("rows").replaceChildren(...rows.map((row, place) => {
      const details = Object.assign(element("details"), { open: wasOpen[place] ?? !row.cards });
      details.append(element("summary", row.title), layOut(row));
      return details;
    }));
    view %= rows.length + 1;
    part("instead").replaceChildren(...rows.slice(view - 1, view).map(layOut));
    part("instead").hidden = !view;
    part("board").toggleAttribute("hidden", view > 0);
    button("view").hidden = !rows.length;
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
    rememberPlace();
    root.dispatchEvent(new CustomEvent("moved", { detail: { ply, flipped } }));
  }

  // Turning the board swaps each square with this one.
  function seen(square) {
    const { files, ranks } = data.looks[game.look];
    return flipped ? 8 * (ranks - 1) + files - 1 - square : square;
  }

  const corner = (square) => `translate(${(seen(square) % 8) * 100} ${700 - (seen(square) >> 3) * 100})`;
  const at = (square, drawing, attributes = "") => `<g transform="${corner(square)}" ${attributes}>${drawing}</g>`;

  function turned(drawing, className = "") {
    const { files, ranks } = data.looks[game.look];
    return `<g class="${className}" transform="rotate(${180 * flipped} ${50 * files} ${800 - 50 * ranks})">${drawing}</g>`;
  }

  function drawBoard() {
    const frame = game.frames[ply], { files, ranks, squares, coordinates, labels } = data.looks[game.look];
    part("board").setAttribute("viewBox", `-30 ${800 - 100 * ranks} ${100 * files + 30} ${100 * ranks + 32}`);
    const tint = '<path d="M0 0h100v100H0z" fill="#f0e442" opacity=".5"/>';
    const burst = '<path d="M4 26V4h22M74 4h22v22M96 74v22H74M26 96H4V74" fill="none" stroke="#d55e00" stroke-width="8"/>';
    const cross = '<path d="M32 32l36 36M68 32 32 68" stroke="#d55e00" stroke-width="9"/>';
    const board = scenes[ply].board;
    part("board").innerHTML = [
      turned(squares),
      coordinates[+flipped],
      ...[...new Set(touched())].map((square) => at(square, tint)),
      ...(frame.hit ?? []).map((square) =>
        at(square, board[square] === EMPTY ? burst + cross : burst, 'class="rv-struck"')),
      ply ? turned(data.paths[frame.path].svg, "rv-arrow") : "",
      frame.mistake ? turned(frame.mistake.arrow, "rv-better") : "",
      ...board.map((figure, square) =>
        figure === EMPTY ? "" : at(square, `<title></title>${data.figures[figure].svg}`, `data-square="${square}"`)),
      ...labels.map((label, square) => at(square, `<g class="rv-label">${label}</g>`, 'pointer-events="none"')),
      '<g class="rv-overlay" pointer-events="none"></g>',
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
    part("mistake").textContent = frame.mistake
      ? `This gives away ${Math.round(100 * frame.mistake.loss)}% of a point. Better: ${frame.mistake.line}` : "";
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

  // The address ends in #index/ply, and perhaps /turned, so that a moment can be linked to.
  function rememberPlace() {
    if (!ownsAddress) return;
    const place = `#${game.index}/${ply}${flipped ? "/turned" : ""}`;
    try {
      history.replaceState(null, "", place);
    } catch {
      // Browsers refuse this in a sandbox, and for a while when a key is held down.
    }
    clearTimeout(retry);
    if (location.hash !== place) retry = setTimeout(rememberPlace, 1000);
  }

  function recallPlace() {
    const [index, wanted, turn] = (ownsAddress ? location.hash.slice(1) : "").split("/");
    const place = data.games.findIndex((other) => `${other.index}` === index), asked = parseInt(wanted) || 0;
    flipped = turn === "turned";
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
      view += 1;
      layOutRows();
      drawRows();
    },
    "play": () => {
      if (ply === lastPly() && !timer) goTo(0);
      setPlaying(!timer);
    },
  };
  const KEYS = {
    "arrowleft": "back", "arrowright": "forward", "home": "first", "end": "last",
    "p": "previous-game", "n": "next-game", "f": "flip", "v": "view", " ": "play",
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
    ACTIONS[action]();
  });
  for (const action in ACTIONS) button(action).onclick = ACTIONS[action];
  (ownsPage ? document : root).addEventListener("click", ({ detail: clicks, target }) => {
    const clicked = clicks && target.closest("button, summary") && !document.querySelector("dialog[open]");
    if (clicked) root.focus({ preventScroll: true });
  });
  part("games").onchange = (event) => jumpTo(0, event.target.selectedIndex);
  // A list that kept the focus would take the keys.
  (ownsPage ? document : root).addEventListener("change", ({ target }) => {
    if (target.matches("select") && !target.closest("dialog")) root.focus({ preventScroll: true });
  });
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
  if (ownsAddress) addEventListener("hashchange", recallPlace);
  new ResizeObserver(drawGraph).observe(part("side"));

  // What the live page needs of the board.
  const point = ({ clientX, clientY }) => new DOMPoint(clientX, clientY).matrixTransform(part("board").getScreenCTM().inverse());
  root.viewer = {
    root, element, scoreText,
    show(shown, wanted, turn) {
      [data, flipped] = [shown, turn];
      setPlaying(false);
      openGame(0, wanted);
    },
    verdict: () => game.verdict,
    movers: () => game.frames.slice(1).map((frame) => frame.side),
    hand: (side) => root.querySelectorAll(`.rv-player[data-side="${side}"] svg`),
    overlay(arrows, marks) {
      part("overlay").innerHTML = turned(arrows, "rv-lines") + marks.map((mark) => at(...mark)).join("");
    },
    squareAt(event) {
      const { files, ranks } = data.looks[game.look], { x, y } = point(event);
      const file = Math.floor(x / 100), rank = 7 - Math.floor(y / 100);
      return !view && file >= 0 && file < files && rank >= 0 && rank < ranks ? seen(8 * rank + file) : null;
    },
    // A piece follows the pointer, or with no event goes back to its square.
    lift(square, event) {
      const piece = part("board").querySelector(`[data-square="${square}"]`), { x, y } = event ? point(event) : {};
      piece?.setAttribute("transform", event ? `translate(${x - 50} ${y - 50})` : corner(square));
      if (piece && event) part("overlay").before(piece);
    },
  };
})();
