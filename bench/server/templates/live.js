// Starts the live page, and joins its parts: after each change the tab is stored, drawn and served.
import { act } from "./actions.js";
import { makeClient } from "./client.js";
import { connect } from "./controls.js";
import { $ } from "./dom.js";
import { makePage } from "./page.js";
import { openStorage } from "./storage.js";
import { MODES, openTab, turnTo } from "./tab.js";

const offer = JSON.parse($("offer").textContent);
const { kept, keep, lost } = await openStorage(offer);
const tab = openTab(offer, kept, Math.floor(Math.random() * 2 ** 32));
const client = makeClient(tab, changed), page = makePage(tab, dispatch);

function dispatch(action) {
  act(tab, action);
  changed();
}

function changed() {
  const stored = keep();
  client.sync();
  if (tab.download) download(tab.download);
  tab.download = null;
  page.draw({ compiling: client.compiling, stored });
  const address = `#${[kept.game, kept.mode, kept.view].filter(Boolean).map(encodeURIComponent).join("/")}`;
  if (location.hash !== address) history.replaceState(null, "", address);
}

function download({ name, text }) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/x-chess-pgn" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

// The address ends in #game/mode, and perhaps /line or /deck.
function followAddress() {
  const [game, mode, view = ""] = location.hash.slice(1).split("/");
  const spec = offer.games.find((each) => encodeURIComponent(each.spec) === game)?.spec;
  if (spec) {
    turnTo(tab, spec, MODES.includes(mode) ? mode : kept.mode);
    kept.view = /^\w*$/.test(view) ? view : "";
  }
  changed();
}

if (lost) tab.error = "This rexlab cannot read the games that this tab had stored. They have been set aside.";
connect(tab, page, dispatch);
addEventListener("hashchange", followAddress);
followAddress();
