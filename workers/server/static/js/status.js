// The server's status, polled. Events: "status" after each poll, "change" when anyone has changed a community,
// and "back" when the server answers again.
import { get } from "./api.js";

const PATIENCE_SECONDS = 6;
export const status = { communities: [], problem: null };
const events = new EventTarget();
let polling = false, askedMeanwhile = false;

export const on = (name, listener, signal) => events.addEventListener(name, () => listener(), { signal });
export const canChange = () => status.role === "moderator";
/** The community that a view is about: the chosen one, or else the only one. */
export const orTheOnly = (community) => community || (status.communities.length === 1 ? status.communities[0] : "");

/** One at a time, so that a server that hangs is noticed. */
export async function poll() {
  askedMeanwhile = polling;
  if (polling) return;
  polling = true;
  const before = { ...status };
  try {
    Object.assign(status, await get("status", {}, PATIENCE_SECONDS), { problem: null });
  } catch (error) {
    status.problem = error.message;
  }
  polling = false;
  if (before.problem && !status.problem) events.dispatchEvent(new Event("back"));
  if (before.revision !== status.revision) events.dispatchEvent(new Event("change"));
  events.dispatchEvent(new Event("status"));
  if (askedMeanwhile) poll();
}

/** After a change that was made here. */
export function changed() {
  events.dispatchEvent(new Event("change"));
  poll();
}
