// Text with marked spans. The server's offsets count code points, where JavaScript's count UTF-16 units.
import { h } from "./dom.js";

const CONTEXT = 160;

/** `wrap(text, span)` makes each span's element. With `fold`, long stretches between spans hide behind a button. */
export function highlight(text, spans, wrap, { fold = false } = {}) {
  const points = Array.from(text);
  const between = (start, end) => (fold ? folded(points.slice(start, end)) : points.slice(start, end).join(""));
  const parts = [];
  let at = 0;
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    if (span.start < at) continue;
    parts.push(between(at, span.start), wrap(points.slice(span.start, span.end).join(""), span));
    at = span.end;
  }
  return h("p.text", parts, between(at, points.length));
}

function folded(points) {
  if (points.length < 3 * CONTEXT) return points.join("");
  const unfold = () => more.replaceWith(points.slice(CONTEXT, -CONTEXT).join(""));
  const more = h("button.link", { onclick: unfold, "aria-label": "Show the rest of the comment" }, "[…]");
  return [points.slice(0, CONTEXT).join(""), more, points.slice(-CONTEXT).join("")];
}
