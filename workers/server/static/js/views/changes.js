// Who changed what.
import { get } from "../api.js";
import { h } from "../dom.js";
import { empty, heading, list, when } from "../parts.js";
import { redrawn } from "../redraw.js";

const PAGE = 100;
const PHRASES = new Map(Object.entries({
  right: (what) => `marked “${what}” as right`,
  wrong: (what) => `marked “${what}” as wrong`,
  undo: (what) => `took back a verdict on “${what}”`,
  mute: (what) => `muted “${what}”`,
  unmute: (what) => `unmuted “${what}”`,
  define: (what) => `defined ${what}`,
  correct: (what) => `corrected ${what}`,
  suggest: (many) => `looked for new expressions, and suggested ${many}`,
  undefine: (what) => `removed the entry “${what}”`,
  dismiss: (what) => `dismissed the suggestion “${what}”`,
  configure: (what) => `set ${what}`,
  pause: () => "paused the bot",
  resume: () => "resumed the bot",
  retract: (what) => `retracted the post ${what}`,
  "create token": (what) => `created the token ${what}`,
  "revoke token": (what) => `revoked the token ${what}`,
  "replay dead letter": (what) => `queued the dead letter from ${what} again`,
  "discard dead letter": (what) => `discarded the dead letter from ${what}`,
}));

export default function changes({ community, signal }) {
  let limit = PAGE;
  const older = () => {
    limit *= 2;
    body.refresh();
  };
  const row = ({ time, by, community, action, detail, glossary }) => h("li",
    h("p", h("b", by), " ", PHRASES.get(action)?.(detail) ?? `${action} ${detail}`),
    h("span.quiet.small", community || "everywhere", glossary && glossary !== community && ` · glossary ${glossary}`, " · ", when(time)),
  );
  const draw = (found) => [
    list(found.slice(0, limit).map(row), empty("No changes yet", "Verdicts, mutes, meanings and settings are all recorded here.")),
    found.length > limit && h("button.older", { onclick: older, "data-key": "older" }, "Show older"),
  ];
  const body = redrawn(() => get("changes", { community, limit: limit + 1 }), draw, signal);
  return h("div.stack.narrow", heading("Changes", "Who changed what, here, in chat or on the command line. Newest first."), body);
}
