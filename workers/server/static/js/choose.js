// For views that are about one community.
import { get } from "./api.js";
import { h } from "./dom.js";
import { percent } from "./format.js";
import { empty, heading, list } from "./parts.js";
import { redrawn } from "./redraw.js";
import { address, route } from "./route.js";
import { orTheOnly } from "./status.js";

/** A view that is `view` once there is one community to show, and until then a list of them all. */
export const forOneCommunity = (title, about, view) => ({ signal, ...query }) => {
  const community = orTheOnly(query.community);
  if (community) return view({ ...query, community, signal });
  const row = ({ name, mode, threshold, paused }) => h("li",
    h("a", { href: address({ ...route(), community: name }), "aria-label": name }, h("b", name)),
    h("div.row",
      threshold > 0 && h("span.quiet.small", `from ${percent(threshold)}`),
      paused && h("span.badge.warn", "paused"),
      h("span.badge", { class: mode !== "watch" && "good" }, mode)),
  );
  const none = () => empty("No communities yet", "Each appears here once one of its comments has been scored.");
  return h("div.stack.narrow",
    heading(title, `${about} Choose one.`),
    redrawn(() => get("communities"), (all) => list(all.map(row), none()), signal),
  );
};
