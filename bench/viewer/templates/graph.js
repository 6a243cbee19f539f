// The score graph. Its scale is squeezed, so that a small edge and a won game both show.
function makeGraph(root, onPick) {
  const figure = root.querySelector(".rv-scores"), graph = root.querySelector(".rv-graph");
  const HEIGHT = 140, LEFT = 30, RIGHT = 10, TOP = 8, FLOOR = HEIGHT - 20, SOFTNESS = 400;
  let plies = [], cursor = 0;

  const last = () => Math.max(1, plies.length - 1);
  const span = () => Math.max(1, graph.clientWidth - LEFT - RIGHT);
  const x = (ply) => LEFT + (span() * ply) / last();
  const y = (score) => TOP + ((FLOOR - TOP) / 2) * (1 - score / (Math.abs(score) + SOFTNESS));

  function draw() {
    figure.hidden = plies.every(({ score, mistake }) => score == null && !mistake);
    if (figure.hidden) return;
    let svg = `<path d="M${LEFT} ${TOP}h${span()}V${FLOOR}H${LEFT}z" fill="#f6f7f9"/>`;
    for (const tick of [-10, -2, 0, 2, 10]) {
      const level = y(100 * tick), label = tick > 0 ? `+${tick}` : `${tick}`.replace("-", "−");
      svg += `<path d="M${LEFT} ${level}h${span()}" stroke="${tick ? "#dfe3e7" : "#8a949e"}"/>
        <text x="${LEFT - 4}" y="${level + 4}" text-anchor="end">${label}</text>`;
    }
    const every = [1, 2, 5, 10, 20, 50, 100, 500].find((step) => last() / step <= 16) ?? 5000;
    plies.forEach(({ number }, ply) => {
      if (ply && number % every === 0 && (ply === 1 || number !== plies[ply - 1].number)) {
        svg += `<text x="${x(ply)}" y="${FLOOR + 14}" text-anchor="middle">${+number}</text>`;
      }
    });
    for (const mover of [0, 1]) {
      const points = plies.flatMap(({ side, score }, ply) => (side === mover && score != null ? [`${x(ply)} ${y(score)}`] : []));
      if (!points.length) continue;
      svg += `<g class="rv-curve" fill="none" stroke="${mover ? "#d55e00" : "#0072b2"}">
        <path d="M${points.join(" ")}" stroke-width="1.3"/>
        <path d="${points.map((point) => `M${point}h.01`).join("")}" stroke-width="${last() > 160 ? 2 : 4}" stroke-linecap="${mover ? "square" : "round"}"/></g>`;
    }
    plies.forEach(({ mistake, score }, ply) => {
      if (!mistake) return;
      svg += `<g class="rv-blunder" transform="translate(${x(ply)} ${y(score ?? 0)})"><circle r="7" fill="#b3261e" stroke="#fff"/>
        <text y="4" text-anchor="middle">?</text></g>`;
    });
    graph.innerHTML = `${svg}<path d="M${x(cursor)} ${TOP}V${FLOOR}" stroke="#1c2229" pointer-events="none"/>`;
  }

  root.querySelector(".rv-plot").onclick = ({ clientX }) => {
    const ply = Math.round(((clientX - graph.getBoundingClientRect().left - LEFT) / span()) * last());
    onPick(Math.max(0, Math.min(ply, plies.length - 1)));
  };
  new ResizeObserver(draw).observe(root.querySelector(".rv-side"));

  // The start, and then each ply's `number` and `side`, with any `score` and `mistake`.
  return (line, ply) => {
    [plies, cursor] = [line, ply];
    draw();
  };
}
