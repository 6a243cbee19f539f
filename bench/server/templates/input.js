// Entering a move by clicks or a drag. A way is a legal move with its path of squares: one square
// for a placing, two for most moves, and one more for each further jump of a chain.
function moveInput(viewer, choices, onMove) {
  "use strict";
  let ways = [], side = 0, picked = [], held = null, arrows = "", drag = null;

  const follows = (way, path) => path.every((square, at) => way.path[at] === square);
  const open = (path) => ways.filter((way) => follows(way, path) && (!held || way.name === held));

  function draw() {
    const begun = picked.length || held, targets = new Map();
    for (const way of open(picked)) {
      const square = way.path[picked.length];
      if (square === undefined || !(begun || way.path.length === 1)) continue;
      targets.set(square, targets.get(square) || way.safe);
    }
    const frame = '<path d="M4 4h92v92H4z" fill="none" stroke="#0072b2" stroke-width="8"/>';
    const dot = (safe) => `<circle cx="50" cy="50" r="15" fill="${safe ? "#0072b2" : "#d55e00"}" opacity=".75" stroke="#fff" stroke-width="3"/>`;
    viewer.overlay(arrows, [
      ...picked.map((square) => [square, frame]),
      ...[...targets].map(([square, safe]) => [square, dot(safe), `data-target="${square}"`]),
    ]);
    for (const icon of viewer.hand(side)) icon.classList.toggle("chosen", icon.dataset.name === held);
    const whole = open(picked).filter((way) => way.path.length === picked.length);
    choices.replaceChildren(...whole.map((way) => {
      const button = document.createElement("button");
      if (way.svg) button.innerHTML = `<svg viewBox="0 0 100 100">${way.svg}</svg>`;
      button.append(way.name ?? (picked.length ? "Stop here" : "Pass"));
      button.dataset.move = way.move;
      button.onclick = () => finish(way);
      return button;
    }));
  }

  function finish(way) {
    offer([], side);
    onMove(way.move);
  }

  function touch(square) {
    const whole = open(picked).filter((way) => way.path.length === picked.length);
    if (square === picked.at(-1) && picked.length > 1 && whole.length === 1) return finish(whole[0]);
    picked = [[...picked, square], [square], []].find((path) => open(path).length) ?? [];
    const left = open(picked);
    if (picked.length && left.length === 1 && left[0].path.length === picked.length) return finish(left[0]);
    draw();
  }

  function offer(legal, mover) {
    [ways, side, picked, held] = [legal, mover, [], null];
    draw();
  }

  viewer.root.addEventListener("pointerdown", (event) => {
    const icon = [...viewer.hand(side)].find((piece) => piece.contains(event.target));
    const square = viewer.squareAt(event);
    if (event.button || !ways.length) return;
    if (icon && ways.some((way) => way.name === icon.dataset.name)) {
      [picked, held, drag] = [[], icon.dataset.name, { from: null }];
      draw();
    } else if (square !== null && event.target.closest(".rv-board")) {
      touch(square);
      drag = picked.length === 1 ? { from: square } : null;
    }
  });
  addEventListener("pointermove", (event) => drag && drag.from !== null && viewer.lift(drag.from, event));
  for (const ending of ["pointerup", "pointercancel"]) {
    addEventListener(ending, (event) => {
      if (!drag) return;
      const square = ending === "pointerup" ? viewer.squareAt(event) : null, { from } = drag;
      drag = null;
      if (from !== null) viewer.lift(from, null);
      if (square !== null && square !== from && open([...picked, square]).length) touch(square);
    });
  }

  return {
    offer,
    point(drawn) {
      arrows = drawn;
      draw();
    },
  };
}
