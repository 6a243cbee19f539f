// Draws one position: the board or a row in its place, the game's rows, and the players' hands.
// It knows no rules and no geometry: a `look` has the squares' places, and a figure its drawing.
// Only rexlab's own drawings and numbers go through innerHTML.
function icon(figure, className = "") {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("viewBox", "0 0 100 100");
  svg.setAttribute("class", className);
  svg.ariaHidden = true;
  svg.innerHTML = figure?.svg ?? "";
  return svg;
}

function makeBoard(root) {
  const part = (name) => root.querySelector(`.rv-${name}`);
  const TINT = '<path d="M0 0h100v100H0z" fill="#f0e442" opacity=".5"/>';
  const BURST = '<path d="M4 26V4h22M74 4h22v22M96 74v22H74M26 96H4V74" fill="none" stroke="#d55e00" stroke-width="8"/>';
  const CROSS = '<path d="M32 32l36 36M68 32 32 68" stroke="#d55e00" stroke-width="9"/>';
  const CHECK = '<circle cx="50" cy="50" r="47" fill="#e5301c" opacity=".6"/>';
  const FRAME = '<path d="M4 4h92v92H4z" fill="none" stroke="#0072b2" stroke-width="8"/>';
  const dot = (safe) => `<circle cx="50" cy="50" r="15" fill="${safe ? "#0072b2" : "#d55e00"}" opacity=".75" stroke="#fff" stroke-width="3"/>`;

  let look, flipped, instead, cells = [];

  function corner(square) {
    const [left, top, width, height] = look.box, [x, y] = look.corners[square];
    return flipped ? [2 * left + width - 100 - x, 2 * top + height - 100 - y] : [x, y];
  }

  const moveTo = ([x, y]) => `translate(${x} ${y})`;
  const at = (square, drawing, attributes = "") => `<g transform="${moveTo(corner(square))}" ${attributes}>${drawing}</g>`;

  function turned(drawing, className = "") {
    const [left, top, width, height] = look.box;
    return `<g class="${className}" transform="rotate(${180 * flipped} ${left + width / 2} ${top + height / 2})">${drawing}</g>`;
  }

  function drawBoard({ pieces, touched, hit = [], checked = [], arrow, better }) {
    const [left, top, width, height] = look.box;
    part("board").setAttribute("viewBox", `${left - 30} ${top} ${width + 30} ${height + 32}`);
    part("board").innerHTML = [
      turned(look.squares),
      look.coordinates[+flipped],
      ...[...new Set(touched)].map((square) => at(square, TINT)),
      ...hit.map((square) => at(square, pieces.has(square) ? BURST : BURST + CROSS, 'class="rv-struck"')),
      ...checked.map((square) => at(square, CHECK, 'class="rv-check"')),
      arrow ? turned(arrow, "rv-arrow") : "",
      better ? turned(better, "rv-better") : "",
      ...[...pieces].map(([square, { svg }]) => at(square, `<title></title>${svg}`, `data-square="${square}"`)),
      ...look.labels.map((label, square) => at(square, `<g class="rv-label">${label}</g>`, 'pointer-events="none"')),
      '<g class="rv-overlay" pointer-events="none"></g>',
    ].join("");
    for (const piece of part("board").querySelectorAll("[data-square]")) {
      const { side, name } = pieces.get(+piece.dataset.square);
      piece.firstChild.textContent = `${SIDES[side]} ${name}`;
    }
  }

  // Each name stands beside its own army: a row begins with one side's pieces, however it is turned.
  function drawPlayers({ names, held }) {
    const above = instead ? instead.first_side : +!flipped;
    root.querySelectorAll(".rv-player").forEach((bar, place) => {
      const side = place ? 1 - above : above, [, name, hand] = bar.children;
      const own = held.filter((figure) => figure.side === side);
      bar.dataset.side = side;
      name.textContent = name.title = names[side];
      hand.replaceChildren(...[...new Set(own)].map((figure) => {
        const count = own.filter((other) => other === figure).length, pile = element("span", "", "rv-held");
        Object.assign(pile.dataset, { held: figure.letter, side });
        pile.title = figure.name;
        pile.append(icon(figure), element("small", count > 1 ? count : ""));
        return pile;
      }));
    });
  }

  function layOutRows() {
    const wasOpen = [...part("rows").children].map((details) => details.open);
    const layOut = ({ cells: places, cards }) => {
      const row = element("div", "", cards ? "rv-row rv-cards" : "rv-row");
      for (const [label, square, fixture] of places) {
        const node = row.appendChild(element("div", "", "rv-cell"));
        if (square !== null) node.dataset.cell = square;
        cells.push({ node, label, square, fixture, cards });
      }
      return row;
    };
    cells = [];
    part("rows").replaceChildren(...look.rows.map((row, place) => {
      const details = Object.assign(element("details"), { open: wasOpen[place] ?? !row.cards, hidden: row === instead });
      details.append(element("summary", row.title), layOut(row));
      return details;
    }));
    part("instead").replaceChildren(...(instead ? [layOut(instead)] : []));
    part("instead").hidden = !instead;
    part("board").toggleAttribute("hidden", !!instead);
    root.querySelector("[data-do=view]").hidden = !look.rows.length;
    root.querySelector("[data-do=flip]").disabled = !!instead;
  }

  function drawRows({ pieces, touched }) {
    for (const cell of cells) {
      const figure = cell.fixture ?? pieces.get(cell.square), drawn = figure?.svg ?? "";
      cell.node.classList.toggle("rv-touched", touched.includes(cell.square));
      if (drawn === cell.drawn) continue;
      cell.drawn = drawn;
      cell.node.title = figure?.name ?? "";
      cell.node.replaceChildren(icon(figure), ...(cell.cards ? [element("span", cell.node.title)] : []), cell.label);
    }
  }

  // The deck is taller than its place. This shows all of these squares, or else the last of them.
  function follow(squares) {
    const box = part("instead"), nodes = squares.map((square) => box.querySelector(`[data-cell="${square}"]`));
    if (!nodes[0]) return;
    const span = (some) => [Math.min(...some.map((node) => node.offsetTop)), Math.max(...some.map((node) => node.offsetTop + node.offsetHeight))];
    let [top, bottom] = span(nodes);
    if (bottom - top > box.clientHeight) [top, bottom] = span(nodes.slice(-1));
    if (top < box.scrollTop || bottom > box.scrollTop + box.clientHeight) box.scrollTop = (top + bottom - box.clientHeight) / 2;
  }

  const point = ({ clientX, clientY }) => new DOMPoint(clientX, clientY).matrixTransform(part("board").getScreenCTM().inverse());

  return {
    follow,

    // `pieces` maps squares to figures. `view` names the row that takes the board's place, if any.
    show(scene) {
      const row = scene.look.rows.find(({ name }) => name === scene.view), changed = scene.look !== look || row !== instead;
      [look, flipped, instead] = [scene.look, scene.flipped, row];
      if (changed) layOutRows();
      drawBoard(scene);
      drawPlayers(scene);
      drawRows(scene);
      follow(scene.touched);
    },

    nextView: () => look.rows[look.rows.indexOf(instead) + 1]?.name ?? "",

    // `targets` maps squares to whether the move there is safe. `held` is a figure in a hand.
    mark({ arrows, picked, targets, held }) {
      part("overlay").innerHTML = [
        turned(arrows, "rv-lines"),
        ...picked.map((square) => at(square, FRAME)),
        ...[...targets].map(([square, safe]) => at(square, dot(safe), `data-target="${square}"`)),
      ].join("");
      for (const { node, square } of cells) {
        node.dataset.mark = picked.includes(square) ? "picked" : !targets.has(square) ? "" : targets.get(square) ? "safe" : "unsafe";
      }
      for (const pile of root.querySelectorAll(".rv-held")) {
        pile.classList.toggle("rv-chosen", pile.dataset.held === held?.letter && +pile.dataset.side === held.side);
      }
    },

    // The square under the pointer, on the board or in a row.
    squareAt(event) {
      const under = document.elementFromPoint(event.clientX, event.clientY), cell = under?.closest("[data-cell]");
      if (cell) return +cell.dataset.cell;
      if (!look || !under?.closest(".rv-board")) return null;
      const { x, y } = point(event), covers = ([left, top]) => x >= left && x < left + 100 && y >= top && y < top + 100;
      return Object.keys(look.corners).map(Number).find((square) => covers(corner(square))) ?? null;
    },
  };
}
