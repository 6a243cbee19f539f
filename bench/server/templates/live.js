// The live page. All that it knows is in `tab`, which is kept for this tab alone, over reloads.
(() => {
  "use strict";
  const $ = (id) => document.getElementById(id);
  const offer = JSON.parse($("offer").textContent);
  const viewer = document.querySelector(".rexlab-viewer").viewer;
  const SIDES = ["White", "Black"];
  const ANALYSIS_NODES = [2e4, 2e5, 1e6, 4e6, 16e6];
  const REPLY_MILLISECONDS = 400;
  const input = moveInput(viewer, $("choices"), (move) => act(() => played(move)));
  const seed = () => Math.floor(Math.random() * 2 ** 32);

  const kept = JSON.parse(sessionStorage.getItem("rexlab"));
  const tab = offer.games.some(([spec]) => spec === kept?.game) ? kept : {
    game: offer.games[0][0], mode: offer.mode, bot: "alphabeta:nodes=300", side: 0, ply: 0,
    flipped: false, record: null, original: null, pasted: [], draft: null, puzzle: null, puzzles: 0,
    playing: {}, // for each game, the last one played against a bot
  };
  let pending = new AbortController(), showing = false, taught = null;

  // Talking to the server

  async function ask(question, body) {
    const { signal } = pending;
    const slow = setTimeout(() => ($("status").textContent = "Working… A game is compiled on its first use."), 4000);
    try {
      if (question === "search" && tab.mode === "analyse") clearTimeout(slow);
      const reply = await fetch(`/api/${question}`, { method: "POST", body: JSON.stringify({ game: tab.game, ...body }), signal });
      const answer = await reply.json();
      signal.throwIfAborted();
      if (!reply.ok) throw new Error(answer.error);
      return answer;
    } finally {
      clearTimeout(slow);
    }
  }

  // Each action drops the requests of the one before, which stops their searches.
  async function act(action) {
    pending.abort();
    pending = new AbortController();
    $("error").textContent = "";
    try {
      await action();
    } catch (error) {
      if (error.name === "AbortError") return;
      $("error").textContent = error.message;
      $("game").value = tab.game;
      $("draft").close();
    }
  }

  const keep = () => sessionStorage.setItem("rexlab", JSON.stringify(tab));
  const line = () => ({ start: tab.record.start, moves: tab.record.moves.slice(0, tab.ply) });

  function begin(game, start, moves = []) {
    const names = tab.mode === "play" ? ["You", tab.bot] : [...SIDES];
    const [white, black] = tab.mode === "play" && tab.side ? names.reverse() : names;
    const record = { index: 0, pair: 0, game, white, black, start, moves, result: "*", reason: "" };
    return load(record, moves.length);
  }

  function load(record, ply) {
    Object.assign(tab, { game: record.game, record, ply, original: null });
    return show();
  }

  // Showing the game, and then what can be done at its present ply

  async function show() {
    if (tab.mode === "play") tab.playing[tab.game] = { record: tab.record, side: tab.side, bot: tab.bot };
    keep();
    document.body.dataset.ready = "";
    input.offer([], 0);
    $("game").value = tab.game;
    for (const button of document.querySelectorAll("[data-mode]")) button.ariaPressed = button.dataset.mode === tab.mode;
    for (const part of document.querySelectorAll("[data-for]")) part.hidden = part.dataset.for !== tab.mode;
    $("restore").hidden = !tab.original;
    const data = await ask("replay", { record: tab.record });
    showing = true;
    viewer.show(data, tab.ply, tab.flipped);
    showing = false;
    if (taught !== tab.game) await teach();
    await arrive();
  }

  async function arrive() {
    keep();
    document.body.dataset.ready = "";
    input.offer([], 0);
    input.point("");
    $("lines").replaceChildren();
    const { side, ways, book } = await ask("position", line());
    const last = tab.ply === tab.record.moves.length;
    const over = !ways.length || (last && tab.mode === "play" && tab.record.result !== "*");
    const waits = tab.mode !== "analyse" && side !== tab.side;
    const solved = tab.mode === "puzzle" ? `Solved: ${tab.puzzle.themes.join(", ")}. ` : "";
    $("status").textContent = over ? solved + viewer.verdict() : prompt(side, ways, waits && last);
    $("hint").disabled = $("reveal").disabled = over || waits;
    $("resign").disabled = over;
    listBook(book, side);
    if (!over && waits && last) return tab.mode === "play" ? botMoves() : defend();
    input.offer(over || waits ? [] : ways, side);
    document.body.dataset.ready = tab.ply;
    if (tab.mode === "analyse" && !over) await analyse();
  }

  function prompt(side, ways, thinking) {
    if (thinking) return `${SIDES[side]} is thinking…`;
    if (tab.mode === "puzzle") return `${SIDES[side]} to move and win. Only one move does.`;
    const places = ways.every((way) => way.path.length === 1);
    return `${SIDES[side]} to move${places ? ": choose one of the marked squares" : ""}.`;
  }

  async function teach() {
    const { goal, pieces } = await ask("rules");
    taught = tab.game;
    $("goal").textContent = goal;
    $("lessons").replaceChildren(...pieces.map(({ svg, name, moves }) => {
      const lesson = document.createElement("div");
      lesson.innerHTML = `<svg viewBox="0 0 100 100">${svg}</svg>`;
      lesson.append(viewer.element("dt", name), viewer.element("dd", moves));
      return lesson;
    }));
  }

  function cutTo(ply, added = [], score = null) {
    const { record } = tab, cut = (list) => Array.from({ length: ply }, (_, at) => list?.[at] ?? null);
    tab.record = {
      ...record, moves: [...record.moves.slice(0, ply), ...added], result: "*", reason: "", detail: null,
      scores: [...cut(record.scores), ...added.map(() => score)], depths: null, nodes: null, seconds: null,
      mistakes: record.mistakes?.filter((mistake) => mistake.ply < ply) ?? null,
      opening_plies: Math.min(record.opening_plies ?? 0, ply),
    };
    tab.ply = tab.record.moves.length;
    return show();
  }

  async function played(move) {
    if (tab.mode === "puzzle" && move !== tab.puzzle.solution[tab.ply]) {
      await arrive();
      throw new Error("That move does not win. Try another.");
    }
    if (tab.mode === "analyse" && move === tab.record.moves[tab.ply]) {
      tab.ply += 1;
      return show();
    }
    const whole = tab.ply < tab.record.moves.length || tab.record.result !== "*";
    if (tab.mode === "analyse" && whole) tab.original ??= [tab.record, tab.ply];
    return cutTo(tab.ply, [move]);
  }

  // Playing

  async function botMoves() {
    const { best, score } = await ask("search", { ...line(), bot: tab.bot, number: seed() });
    return cutTo(tab.ply, [best], score);
  }

  function newGame(game, bot = tab.bot, side = +$("side").value) {
    tab.draft = { game, bot, side, number: seed(), replies: [] };
    return draft();
  }

  function goOnPlaying(game) {
    if (tab.playing[game]?.record.result !== "*") return newGame(game);
    const { record, side, bot } = tab.playing[game];
    Object.assign(tab, { mode: "play", side, bot, flipped: !!side });
    return load(record, record.moves.length);
  }

  async function draft() {
    const asked = tab.draft;
    tab.draft = $("draft").open ? asked : null; // one that is refused must not come back on a reload
    const { said, question, answers, start } = await ask("deal", asked);
    tab.draft = asked;
    keep();
    const choose = (text, action) => Object.assign(viewer.element("button", text), { onclick: () => act(action) });
    const finish = () => {
      const { game, bot, side } = tab.draft;
      Object.assign(tab, { mode: "play", bot, side, flipped: !!side, draft: null });
      $("draft").close();
      return begin(game, start);
    };
    if (!said.length && start) return finish();
    $("said").replaceChildren(...said.map((text) => viewer.element("div", text)));
    $("question").textContent = question ?? "";
    $("answers").replaceChildren(...(start ? [choose("Begin", finish)] : answers.map((answer) =>
      choose(answer, () => {
        $("answers").replaceChildren();
        tab.draft.replies.push(answer);
        return draft();
      }))));
    if (!$("draft").open) $("draft").showModal();
    $("said").scrollTop = $("said").scrollHeight;
  }

  // Analysing

  const forWhite = ({ score, win_in }, side) => viewer.scoreText({ score: side ? -score : score, win: win_in ?? undefined });

  async function analyse() {
    for (const nodes of ANALYSIS_NODES) {
      const { lines, side, depth } = await ask("search", { ...line(), bot: `alphabeta:nodes=${nodes}`, lines: 3 });
      $("status").textContent = `${SIDES[side]} to move. ${forWhite(lines[0], side)} for White, at depth ${depth}.`;
      $("lines").replaceChildren(...lines.map((found) => {
        const button = viewer.element("button");
        button.append(viewer.element("b", forWhite(found, side)), found.labels.join(" "));
        return Object.assign(button, { onclick: () => act(() => played(found.move)) });
      }));
      input.point(lines.map(({ arrow }, rank) => `<g opacity="${rank ? 0.4 : 1}">${arrow}</g>`).join(""));
    }
  }

  function listBook(book, side) {
    const percent = (rate) => (rate === null ? "" : `${Math.round(100 * rate)}%`);
    $("book").hidden = !book.length;
    $("book").tBodies[0].replaceChildren(...book.map((move) => {
      const row = viewer.element("tr");
      const cells = [move.labels[0], forWhite(move, side), move.games, percent(move.white_score), percent(move.draw_rate)];
      row.append(...cells.map((text) => viewer.element("td", text)));
      return Object.assign(row, { onclick: () => act(() => played(move.move)) });
    }));
  }

  function listGames() {
    const pasted = tab.pasted.map((game) => `${game.white} – ${game.black} · ${game.result}`);
    const names = ["Open a game…", ...offer.stored, ...pasted];
    $("library").replaceChildren(...names.map((name) => viewer.element("option", name)));
    $("library").hidden = names.length < 2;
  }

  async function fromTheStart(game = tab.game) {
    const { start, moves } = await ask("start", { game, number: seed() });
    tab.mode = "analyse";
    return begin(game, start, moves);
  }

  // Puzzles

  async function nextPuzzle(game = tab.game) {
    $("status").textContent = "Looking for a puzzle…";
    const puzzle = await ask("puzzle", { game, number: tab.puzzles++ });
    const { side } = await ask("position", { game, start: puzzle.position });
    Object.assign(tab, { mode: "puzzle", puzzle, side, flipped: !!side });
    return begin(game, puzzle.position);
  }

  async function defend() {
    const { signal } = pending;
    await new Promise((done) => setTimeout(done, REPLY_MILLISECONDS));
    signal.throwIfAborted();
    return cutTo(tab.ply, [tab.puzzle.solution[tab.ply]]);
  }

  // Controls

  const FRESH = { play: goOnPlaying, analyse: fromTheStart, puzzle: nextPuzzle };
  const BUTTONS = {
    "hint": async () => {
      const { lines: [best] } = await ask("search", { ...line(), bot: "alphabeta:nodes=300000" });
      $("status").textContent = `Try ${best.labels[0]}.`;
      input.point(best.arrow);
    },
    "undo": () => {
      const own = viewer.movers().findLastIndex((side) => side === tab.side);
      return own < 0 ? arrive() : cutTo(own);
    },
    "resign": () => {
      Object.assign(tab.record, { result: tab.side ? "1-0" : "0-1", reason: "resignation" });
      tab.ply = tab.record.moves.length;
      return show();
    },
    "restore": () => load(...tab.original),
    "restart": fromTheStart,
    "from-here": async () => {
      const { start, moves } = line();
      Object.assign(tab, { mode: "play", side: (await ask("position", line())).side });
      return begin(tab.game, start, moves);
    },
    "reveal": () => played(tab.puzzle.solution[tab.ply]),
    "next": nextPuzzle,
  };
  for (const [id, action] of Object.entries(BUTTONS)) $(id).onclick = () => act(action);
  $("again").onclick = () => $("new-game").showModal();
  $("paste").onclick = () => $("pasting").showModal();
  $("save").onclick = async () => {
    const text = await ask("save", { record: tab.record });
    const href = URL.createObjectURL(new Blob([text], { type: "application/x-chess-pgn" }));
    Object.assign(document.createElement("a"), { href, download: "game.pgn" }).click();
  };
  const onSubmit = (id, action) => ($(id).onsubmit = (event) => void (event.submitter.value && act(action)));
  onSubmit("new-game", () => newGame(tab.game, $("own-bot").value.trim() || $("level").value));
  onSubmit("pasting", async () => {
    const records = await ask("read", { text: $("text").value });
    tab.pasted = records.length > 1 ? records : [];
    listGames();
    return load(records[0], records[0].moves.length);
  });
  $("draft").onclose = () => {
    if (!tab.draft) return;
    tab.draft = null;
    act(tab.record ? show : fromTheStart);
  };
  $("library").onchange = ({ target: { selectedIndex: place } }) => place && act(async () =>
    load(tab.pasted[place - 1 - offer.stored.length] ?? (await ask("stored", { number: place - 1 })), 0));
  $("game").onchange = () => act(() => FRESH[tab.mode]($("game").value));
  for (const button of document.querySelectorAll("[data-mode]")) {
    button.onclick = () => {
      const { mode } = button.dataset;
      if (mode === "play" && (tab.mode === mode || !tab.playing[tab.game])) return $("new-game").showModal();
      act(() => {
        if (mode !== "analyse" || !tab.record) return FRESH[mode](tab.game);
        tab.mode = mode;
        return show();
      });
    };
  }
  viewer.root.addEventListener("moved", ({ detail: { ply, flipped } }) => {
    if (showing || !tab.record) return;
    Object.assign(tab, { ply, flipped });
    act(arrive);
  });

  const options = (pairs) => pairs.map(([value, text]) => new Option(text, value));
  $("game").append(...options(offer.games));
  $("level").append(...options(offer.bots));
  $("level").value = offer.bots.some(([spec]) => spec === tab.bot) ? tab.bot : offer.bots[0][0];
  viewer.root.querySelector(".rv-side").prepend($("panel"));
  listGames();
  act(tab.draft ? draft : tab.record ? show : () => FRESH[tab.mode](tab.game));
})();
