// What the replay viewer and the live page both write. Text is always set as text.
const SIDES = ["White", "Black"];

function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

// `score` is White's. `win` is the plies to a proven end, of which a player counts the winner's.
function scoreText({ score, win }) {
  if (score == null) return "";
  const size = win == null ? (Math.abs(score) / 100).toFixed(2) : `M${Math.ceil(Math.abs(win) / 2)}`;
  return (score < 0 ? "−" : "+") + size;
}

const lossText = ({ loss }) => `This gives away ${Math.round(100 * loss)}% of a point. Better: `;
