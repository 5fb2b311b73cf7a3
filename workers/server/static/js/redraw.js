// Keeping an element in step with the server.
import { latestOnly } from "./api.js";
import { every, fill, h, twinOf } from "./dom.js";
import { on } from "./status.js";

/** An element that shows `draw(await read())`, and again when that changes. Its `refresh()` looks at once. */
export function redrawn(read, draw, signal, seconds = 5) {
  const element = h("div.stack");
  const latest = latestOnly(read);
  let shown, reading = false;
  element.refresh = async () => {
    reading = true;
    try {
      const data = await latest();
      if (shown === (shown = JSON.stringify(data))) return;
      keepingFocus(element, () => fill(element, draw(data)));
    } catch (error) {
      // What is on show is still the best there is, and the banner says that the server is away.
      if (shown === undefined) fill(element, h("p.error", error.message));
    }
    reading = false;
  };
  on("change", element.refresh, signal);
  on("back", element.refresh, signal);
  // Asking again would overtake a slow answer, and so none would ever be shown.
  every(seconds * 1000, () => reading || element.refresh(), signal);
  element.refresh();
  return element;
}

/** Focus returns to the control of the same name, or else to the element, never to a neighbour that Enter would press. */
function keepingFocus(element, change) {
  const focused = element.contains(document.activeElement) && document.activeElement;
  change();
  if (!focused) return;
  const twin = twinOf(focused, element);
  if (!twin) element.tabIndex = -1;
  (twin ?? element).focus({ preventScroll: true });
}
