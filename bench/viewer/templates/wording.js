// What the replay viewer and the live page both write. Text is always set as text.
const SIDES = ["White", "Black"];

function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

// `score` is White's. `mate` counts the winner's moves, and is 0 where only a formality is left.
function scoreText({ score, mate }) {
  if (score == null) return "";
  const size = mate == null ? (Math.abs(score) / 100).toFixed(2) : `M${mate || ""}`;
  return (score < 0 ? "−" : "+") + size;
}

const lossText = ({ loss }) => `This gives away ${Math.round(100 * loss)}% of a point. Better: `;
