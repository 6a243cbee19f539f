// Small helpers for drawing the live page.
export const $ = (id) => document.getElementById(id);
export const all = (selector) => [...document.querySelectorAll(selector)];

const drawn = new Map();

// Redraws a part only when what it shows has changed, so that nothing is replaced under the pointer.
export function whenChanged(part, facts, draw) {
  const before = drawn.get(part);
  if (before?.length === facts.length && facts.every((fact, at) => fact === before[at])) return;
  drawn.set(part, facts);
  draw();
}

export function write(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

// A node whose click is this action.
export function acting(node, action) {
  node.dataset.action = JSON.stringify(action);
  return node;
}
