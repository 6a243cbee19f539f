// A game as a tree of moves. `nodes` holds them by id, and an id is never used again. The main line
// runs from the root through first children to `end`: whatever follows `end` is a variation. A
// node with an `ending` closes its line. Only `remove` takes a move out of a tree.
export const ROOT = 0;

// From the server's list of nodes, in which each follows its parent and its elder siblings.
export function plant({ nodes: listed, ...facts }) {
  const nodes = {};
  listed.forEach((node, id) => {
    nodes[id] = { ...node, ply: id ? nodes[node.parent].ply + 1 : 0, children: [] };
    if (id) nodes[node.parent].children.push(id);
  });
  const tree = { ...facts, nodes, unused: listed.length };
  return Object.assign(tree, { end: leafFrom(tree, ROOT) });
}

// The ids from the root to a node, both included.
export function pathTo(tree, id) {
  const path = [id];
  while (id !== ROOT) path.push((id = tree.nodes[id].parent));
  return path.reverse();
}

export const movesTo = (tree, id) => pathTo(tree, id).slice(1).map((step) => tree.nodes[step].move);
export const isMain = (tree, id) => pathTo(tree, tree.end)[tree.nodes[id].ply] === id;
export const sideToMove = (tree, id) => (tree.side + tree.nodes[id].ply) % 2;
export const resultOf = (tree) => tree.nodes[tree.end].ending?.result ?? "*";
// Marked by `rexlab annotate`, or with ?, ?? or ?! by anyone else.
export const isMistake = ({ mistake, nags = [] }) => !!mistake || nags.some((nag) => [2, 4, 6].includes(nag));

// Who makes a ply, counted from 1, and its move's number.
export function turnAt(tree, ply) {
  const before = tree.side + ply - 1;
  return { side: before & 1, number: tree.number + (Math.max(before, 0) >> 1) };
}

export const turnOf = (tree, id) => turnAt(tree, tree.nodes[id].ply);

function leafFrom(tree, id) {
  while (tree.nodes[id].children.length && !tree.nodes[id].ending) id = tree.nodes[id].children[0];
  return id;
}

// The whole line that a node lies on.
export const lineThrough = (tree, id) => pathTo(tree, isMain(tree, id) ? tree.end : leafFrom(tree, id));

// The node after a step. It is the youngest child, unless the tree has that move already.
export function extend(tree, parent, step) {
  const { children, ply } = tree.nodes[parent];
  const known = children.find((id) => tree.nodes[id].move === step.move);
  if (known !== undefined) return known;
  tree.nodes[tree.unused] = { ...step, parent, ply: ply + 1, children: [] };
  children.push(tree.unused);
  return tree.unused++;
}

function putFirst(tree, id) {
  const parent = tree.nodes[tree.nodes[id].parent];
  parent.children = [id, ...parent.children.filter((other) => other !== id)];
}

// The main line now leads to this node, and stops there.
export function endAt(tree, id) {
  for (const step of pathTo(tree, id).slice(1)) {
    putFirst(tree, step);
    delete tree.nodes[tree.nodes[step].parent].ending;
  }
  tree.end = id;
}

// The first move of the innermost variation that holds a node. The main line has none.
export function variationOf(tree, id) {
  return pathTo(tree, id).slice(1).findLast((step) => {
    const { parent } = tree.nodes[step];
    return parent === tree.end || tree.nodes[parent].children[0] !== step;
  });
}

// A node's variation changes places with the line that it branches from.
export function promote(tree, id) {
  const first = variationOf(tree, id);
  if (first === undefined) return;
  if (isMain(tree, tree.nodes[first].parent)) endAt(tree, leafFrom(tree, first));
  else putFirst(tree, first);
}

// A node and all that follows it, each after its parent and its elder siblings.
export function subtree(tree, id) {
  const found = [id];
  for (const step of found) found.push(...tree.nodes[step].children);
  return found;
}

export function remove(tree, id) {
  const { parent } = tree.nodes[id];
  for (const step of subtree(tree, id)) delete tree.nodes[step];
  tree.nodes[parent].children = tree.nodes[parent].children.filter((other) => other !== id);
  if (!tree.nodes[tree.end]) tree.end = leafFrom(tree, parent);
}

// The line to a node as a tree of its own, without what was said of its moves.
export function lineAsTree(tree, id) {
  const { game, start, side, number } = tree;
  const steps = pathTo(tree, id).slice(1).map((step, parent) => ({ parent, move: tree.nodes[step].move, label: tree.nodes[step].label }));
  return plant({ game, start, side, number, tags: [], nodes: [{}, ...steps] });
}

// What the server needs to write a tree as PGN.
export function forSaving(tree) {
  const ids = subtree(tree, ROOT), places = new Map(ids.map((id, place) => [id, place]));
  const nodes = ids.map((id) => {
    const { parent, move, comments, before, nags } = tree.nodes[id];
    return { parent: places.get(parent), move, comments, before, nags };
  });
  const { game, start, tags, escapes, names } = tree, { result, reason } = tree.nodes[tree.end].ending ?? {};
  return { game, start, tags, escapes, names, nodes, end: places.get(tree.end), result, reason };
}
