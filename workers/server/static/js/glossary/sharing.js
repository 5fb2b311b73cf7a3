// Saying that a glossary is shared, wherever it can be changed.
import { get, latestOnly } from "../api.js";
import { fill, h } from "../dom.js";
import { listed, number } from "../format.js";

const NAMED = 6;

export function sharedWith({ glossary, communities, unseen }) {
  const more = unseen + communities.slice(NAMED).length;
  const others = [...communities.slice(0, NAMED), more && `${number(more)} other ${more === 1 ? "community" : "communities"}`].filter(Boolean);
  return others.length > 0 &&
    h("p.notice", h("b", `The glossary “${glossary}” is shared.`), ` A change to its entries also applies in ${listed(others)}.`);
}

/** An element that is empty unless the community shares its glossary. Its `show(community)` looks again. */
export function sharingNote(community) {
  const element = h("div.stack");
  const read = latestOnly((name) => get("glossary/sharing", { community: name }));
  element.show = (name) => read(name).then((sharing) => fill(element, sharedWith(sharing)), () => fill(element));
  element.show(community);
  return element;
}
