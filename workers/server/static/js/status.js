// The server's status, polled. Events: "status" after each poll, "change" when anyone has changed a community,
// and "back" when the server answers again.
import { get, latestOnly } from "./api.js";

export const status = { communities: [], problem: null };
const events = new EventTarget();
const read = latestOnly(() => get("status"));

export const on = (name, listener, signal) => events.addEventListener(name, () => listener(), { signal });
export const canChange = () => status.role === "moderator";

export async function poll() {
  const before = { ...status };
  try {
    Object.assign(status, await read(), { problem: null });
  } catch (error) {
    status.problem = error.message;
  }
  if (before.problem && !status.problem) events.dispatchEvent(new Event("back"));
  if (before.revision !== status.revision) events.dispatchEvent(new Event("change"));
  events.dispatchEvent(new Event("status"));
}
