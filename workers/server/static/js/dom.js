// Building elements. Strings only ever become text nodes, so nothing that a user wrote can be markup.

/** h("p.quiet", {title: "…", onclick}, "text", child). The attributes are optional; null and false are skipped. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  if (classes.length) element.classList.add(...classes);
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export function debounce(action, milliseconds, signal) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(() => signal?.aborted || action(), milliseconds);
  };
}

/** The element that has taken the place of one that was redrawn, known by its `data-key` or its label. */
export function twinOf(element, within = document) {
  const name = (node) => node.dataset.key ?? node.getAttribute("aria-label");
  return [...within.querySelectorAll("[data-key], [aria-label]")].find((other) => name(other) === name(element));
}

/** Calls `action` at intervals while the page can be seen, until `signal` aborts. */
export function every(milliseconds, action, signal) {
  const timer = setInterval(() => document.hidden || action(), milliseconds);
  signal?.addEventListener("abort", () => clearInterval(timer));
}
