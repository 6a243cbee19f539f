// Reads what a page has stored. The first format had no version, and one list of moves for a game.
import { FORMAT, emptyKept } from "./tab.js";

// Throws if the text is damaged, or is a later rexlab's.
export function readKept(text, offer) {
  const stored = JSON.parse(text);
  if (stored.format === undefined) return fromFirstFormat(stored, offer);
  if (stored.format !== FORMAT) throw new Error(`format ${stored.format} is unknown`);
  return { ...emptyKept(offer), ...stored };
}

// Its moves were stored unchecked and without labels, so each game goes through the server.
function fromFirstFormat({ game, mode, bot, side, ply, flipped, record, original, pasted, draft, puzzle, puzzles, playing }, offer) {
  const named = (spec) => offer.bots.find((each) => each.spec === spec)?.name ?? spec;
  const inherited = Object.values(playing).map((played) => ({ ...played, name: named(played.bot), mode: "play", seated: true }));
  const isPlayed = ({ start, moves }) => JSON.stringify([start, moves]) === JSON.stringify([playing[game]?.record.start, playing[game]?.record.moves]);
  if (mode === "play" && record && isPlayed(record)) Object.assign(inherited.find((item) => item.record.game === game), { ply, flipped });
  else if (record) inherited.unshift({ record, mode: mode === "play" ? "analyse" : mode, puzzle, ply, flipped, seated: true });
  const others = new Set([...(original ? [original[0]] : []), ...pasted].map((other) => JSON.stringify(other)));
  others.delete(JSON.stringify(record));
  inherited.push(...[...others].map((other) => ({ record: JSON.parse(other), mode: "analyse", ply: 0 })));
  const drafts = draft ? { [draft.game]: draft } : {};
  const place = draft ? { game: draft.game, mode: "play" } : { game, mode };
  return { ...emptyKept(offer), ...place, opponent: { bot, name: named(bot), side }, puzzles: { [game]: puzzles }, drafts, inherited };
}
