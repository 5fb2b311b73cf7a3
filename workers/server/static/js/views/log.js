// What the bot said, is about to say, or would have said.
import { get, post } from "../api.js";
import { confirmChange } from "../dialog.js";
import { h } from "../dom.js";
import { empty, heading, lines, outward, when } from "../parts.js";
import { redrawn } from "../redraw.js";

const PAGE = 50;
const KINDS = { glossary: "Thread glossary", answer: "Answer", digest: "Digest", summary: "Weekly summary", alert: "Alert" };
const STATES = {
  watched: ["not sent", null],
  waiting: ["about to post", "warn"],
  posted: ["posted", "good"],
  retracted: ["retracted", null],
  dropped: ["dropped", null],
  hidden: ["hidden from readers", "bad"],
};

export default function log({ community, signal }) {
  let limit = PAGE;

  function card(entry) {
    const [state, tone] = entry.retracting ? ["being retracted", "warn"] : STATES[entry.state];
    const retract = () => confirmChange({
      title: "Retract this post?",
      about: entry.state === "waiting" ? "The bot will not send it." : `The bot will delete it from ${entry.community}.`,
      verb: "Retract",
      change: () => post(`posts/${entry.id}/retract`).then(body.refresh),
      done: "The bot is taking it back.",
    });
    return h("article.card.stack.post",
      h("header.row", h("h2", KINDS[entry.kind]), h("span.badge", { class: tone }, state),
        h("span.quiet.small", entry.community, " · ", when(entry.created)),
        h("div.row.end", outward(entry.link, "Open"),
          entry.can_retract && h("button.changes", { onclick: retract, "aria-label": `Retract ${entry.id}` }, "Retract"))),
      entry.heading && h("p", entry.heading),
      entry.lines.length > 0 && lines(entry.lines),
      entry.note && h("p.quiet.small", entry.note),
    );
  }

  function older() {
    limit += PAGE;
    body.refresh();
  }

  const draw = ([posts, more]) => [
    posts.length ? posts.map(card) : empty("The bot has had nothing to say", "Even in Watch mode, what it would have said appears here."),
    more && h("button.older", { onclick: older }, "Show older"),
  ];
  const read = () => get("posts", { community, limit }).then((posts) => [posts, posts.length === limit && limit < 1000]);
  const body = redrawn(read, draw, signal, 3);
  return h("div.stack.narrow", heading("Bot log", "What the bot said, is about to say, or would have said."), body);
}
