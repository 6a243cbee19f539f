// Entering a move by clicks or a drag, on the board or in a row. A way is a legal move with its path
// of squares: one for a piece from the hand, two for most moves, and one more for each further jump.
const DRAG_PIXELS = 6;

export function makeInput(root, board, choices, onMove) {
  let position = null, arrows = "", picked = [], held = null, press = null, dragged = false;

  const ways = () => position?.ways ?? [];
  // Where all moves are placings a square may be chosen first. Otherwise the piece in hand must be.
  const placing = () => ways().every((way) => way.path.length === 1);
  const fits = (way) => (held === null ? way.held === undefined || placing() : way.held === held);
  const open = (path) => ways().filter((way) => fits(way) && path.every((square, at) => way.path[at] === square));
  const whole = () => open(picked).filter((way) => way.path.length === picked.length);

  function mark() {
    const targets = new Map();
    for (const way of picked.length || held !== null || placing() ? open(picked) : []) {
      const square = way.path[picked.length];
      if (square !== undefined) targets.set(square, targets.get(square) || way.safe);
    }
    board.mark({ arrows, picked, targets, held: position?.figures[held] });
  }

  function draw() {
    mark();
    const goesOn = open(picked).length > whole().length;
    const advice = picked.length > 1 && goesOn ? "Choose the next landing, or" : picked.length && whole().length ? "Choose:" : "";
    choices.replaceChildren(...(advice ? [advice] : []), ...whole().map((way) => {
      const figure = position.figures[way.arrives], button = element("button");
      const alone = whole().every((other) => other === way || other.arrives !== way.arrives);
      const name = !picked.length ? "Pass" : !alone ? way.label : figure?.name ?? (goesOn ? "Stop here" : way.label);
      button.append(...(figure ? [icon(figure)] : []), name);
      button.dataset.move = way.move;
      button.onclick = () => finish(way);
      return button;
    }));
    if (advice) choices.scrollIntoView({ block: "nearest" });
  }

  function choose(path, figure = null) {
    [picked, held] = [path, figure];
    draw();
  }

  function finish(way) {
    choose([]);
    onMove(way.move);
  }

  function touch(square) {
    if (open([...picked, square]).length) picked = [...picked, square];
    else if (square === picked.at(-1)) return picked.length > 1 && whole().length === 1 ? finish(whole()[0]) : choose([]);
    else {
      held = null;
      picked = open([square]).length ? [square] : [];
    }
    if (picked.length && open(picked).length === 1 && whole().length) finish(whole()[0]);
    else draw();
  }

  function heldAt({ target }) {
    const { held: letter, side } = target.closest(".rv-held")?.dataset ?? {};
    const isIt = (figure) => figure?.letter === letter && figure?.side === +side;
    return ways().find((way) => isIt(position.figures[way.held]))?.held ?? null;
  }

  root.addEventListener("click", (event) => {
    if (dragged || !position) return;
    const figure = heldAt(event), square = event.target.closest(".rv-view, .rv-row") ? board.squareAt(event) : null;
    if (figure !== null) choose([], figure);
    else if (square !== null) touch(square);
  });
  root.addEventListener("pointerdown", (event) => {
    dragged = false;
    if (event.button || !position) return;
    const square = board.squareAt(event), inHand = heldAt(event), goesOn = picked.length > 1 && square === picked.at(-1);
    const path = inHand !== null ? [] : goesOn ? picked : [square];
    const movable = goesOn || ways().some((way) => way.path.length > 1 && way.path[0] === square);
    const figure = inHand ?? (movable ? new Map(position.pieces).get(path[0]) : undefined);
    press = figure === undefined ? null : { path, inHand, x: event.clientX, y: event.clientY, ghost: icon(position.figures[figure], "dragged") };
  });
  addEventListener("pointermove", ({ clientX, clientY }) => {
    if (!press || (!dragged && Math.hypot(clientX - press.x, clientY - press.y) < DRAG_PIXELS)) return;
    if (!dragged) {
      document.body.append(press.ghost);
      choose(press.path, press.inHand);
    }
    dragged = true;
    Object.assign(press.ghost.style, { left: `${clientX}px`, top: `${clientY}px` });
  });
  function letGo() {
    press?.ghost.remove();
    press = null;
  }
  addEventListener("pointercancel", letGo);
  addEventListener("pointerup", (event) => {
    const square = press && dragged ? board.squareAt(event) : null;
    letGo();
    if (square !== null && open([...picked, square]).length) touch(square);
  });
  addEventListener("keydown", ({ key }) => key === "Escape" && position && choose([]));

  // `offered` is the position in which the user may move, if any. `drawn` are arrows to show.
  return (offered, drawn) => {
    arrows = drawn;
    if (offered === position) return mark();
    position = offered;
    letGo();
    choose([]);
  };
}
