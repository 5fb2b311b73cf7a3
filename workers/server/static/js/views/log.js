// What the bot said, is about to say, or would have said.
import { get, post } from "../api.js";
import { confirmChange } from "../dialog.js";
import { debounce, h } from "../dom.js";
import { empty, heading, lines, outward, when } from "../parts.js";
import { redrawn } from "../redraw.js";
import { remember } from "../route.js";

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

export default function log({ community, ref = "", signal }) {
  let limit = PAGE;
  const box = h("input", { type: "search", value: ref, placeholder: "Find by Ref", "aria-label": "Find by Ref", oninput: debounce(find, 250, signal) });

  function find() {
    // The Ref ends the footer, which may have been pasted whole.
    remember({ ref: (ref = box.value.trim().split(/\s/).at(-1).slice(0, 100)) });
    body.refresh();
  }

  function card(entry) {
    const [state, tone] = entry.retracting ? ["being retracted", "warn"] : STATES[entry.state];
    const retract = () => confirmChange({
      title: "Retract this post?",
      about: entry.state === "waiting" ? "The bot will not send it." : `The bot will delete it from ${entry.community}.`,
      verb: "Retract",
      change: () => post(`posts/${entry.id}/retract`),
      done: "The bot is taking it back.",
    });
    return h("article.card.stack.post",
      h("header.row", h("h2", KINDS[entry.kind]), h("span.badge", { class: tone }, state),
        h("div.row.end", outward(entry.link, "Open"),
          entry.can_retract && h("button.changes", { onclick: retract, "aria-label": `Retract ${entry.id}` }, "Retract"))),
      entry.heading && h("p", entry.heading),
      entry.lines.length > 0 && lines(entry.lines),
      entry.note && h("p.quiet.small.why", entry.note),
      h("p.quiet.small", entry.community, " · ", when(entry.created), " · ", h("span.ref", `Ref ${entry.id}`)),
    );
  }

  function older() {
    limit += PAGE;
    body.refresh();
  }

  const none = () => (ref
    ? empty("No post has this Ref", "It is the 12 letters and digits at the end of each post. The log goes back 30 days.")
    : empty("The bot has had nothing to say", "Even in Watch mode, what it would have said appears here."));
  const draw = ({ posts, more }) => [
    posts.length ? posts.map(card) : none(),
    more && h("button.older", { onclick: older, "data-key": "older" }, "Show older"),
  ];
  // A Ref is looked for in every community, as whoever was sent one may not know where it came from.
  const read = () => get("posts", ref ? { ref } : { community, limit }).then((posts) => ({ ref, posts, more: posts.length === limit && limit < 1000 }));
  const body = redrawn(read, draw, signal, 3);
  return h("div.stack.narrow", heading("Bot log", "What the bot said, is about to say, or would have said.", box), body);
}
