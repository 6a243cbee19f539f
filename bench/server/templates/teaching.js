// Draws what comes before a game: its rules, and its draft.
import { dealOf } from "./actions.js";
import { $, acting, all, whenChanged, write } from "./dom.js";
import { draftOf, onDesk } from "./tab.js";

const capital = (text) => text[0].toUpperCase() + text.slice(1);

export function drawRules(tab) {
  const rules = tab.rules[tab.kept.game];
  $("rules").hidden = !rules;
  if (!rules) return;
  write($("goal"), draftOf(tab) ? "" : rules.goal);
  whenChanged("rules", [rules], () => {
    $("key").hidden = !rules.lessons.some(({ diagram }) => diagram);
    $("lessons").replaceChildren(...rules.lessons.map((piece) => {
      const lesson = element("div"), name = element("dt", capital(piece.name));
      if (piece.diagram) {
        lesson.innerHTML = piece.diagram;
        name.prepend(icon(piece));
      } else lesson.append(icon(piece, "still"));
      lesson.append(name, element("dd", piece.words));
      return lesson;
    }));
  });
}

export function drawDraft(tab) {
  const draft = draftOf(tab), deal = dealOf(tab);
  $("draft").hidden = !draft;
  if (!draft) return;
  write($("draft-goal"), tab.rules[draft.game]?.goal ?? "");
  all("[data-act=cancelDraft]")[0].hidden = !onDesk(tab.kept, draft.game, "play");
  all("[data-act=skipDraft]")[0].hidden = !!deal?.tree;
  if (deal) whenChanged("draft", [deal], () => drawDeal(draft, deal));
}

function drawDeal(draft, { tree, question, answers, groups, said, name }) {
  const focused = [...$("answers").children].indexOf(document.activeElement);
  write($("question"), tree ? `The armies are complete. You play ${SIDES[draft.side]} against ${name}.` : question);
  write($("said"), said.join(" "));
  const buttons = tree ? [acting(element("button", "Begin", "main"), { type: "begin" })] : answers.map(({ text, figure }) => {
    const button = acting(element("button", capital(figure?.name ?? text)), { type: "draftReply", reply: text, turn: draft.replies.length });
    if (figure) button.prepend(icon(figure));
    return button;
  });
  $("answers").replaceChildren(...buttons);
  if (focused >= 0) (buttons[focused] ?? buttons[0]).focus();
  $("groups").replaceChildren(...groups.map(([title, figures]) => {
    const group = element("div");
    group.append(element("h3", title), ...figures.map((figure) => {
      const piece = Object.assign(element("span"), { title: figure.name, role: "img" });
      piece.append(icon(figure));
      return piece;
    }));
    return group;
  }));
}
