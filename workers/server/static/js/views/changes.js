// Who changed what.
import { get } from "../api.js";
import { h } from "../dom.js";
import { empty, heading, list, when } from "../parts.js";
import { redrawn } from "../redraw.js";

const PHRASES = new Map(Object.entries({
  right: (what) => `marked “${what}” as right`,
  wrong: (what) => `marked “${what}” as wrong`,
  undo: (what) => `took back a verdict on “${what}”`,
  mute: (what) => `muted “${what}”`,
  unmute: (what) => `unmuted “${what}”`,
  define: (what) => `defined ${what}`,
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
  const row = ({ time, by, community, action, detail }) => h("li",
    h("p", h("b", by), " ", PHRASES.get(action)?.(detail) ?? `${action} ${detail}`),
    h("span.quiet.small", community || "everywhere", " · ", when(time)),
  );
  const draw = (found) => list(found.map(row), empty("No changes yet", "Verdicts, mutes, meanings and settings are all recorded here."));
  return h("div.stack.narrow",
    heading("Changes", "Who changed what, newest first."),
    redrawn(() => get("changes", { community, limit: 500 }), draw, signal),
  );
}
