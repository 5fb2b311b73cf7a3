// One passing message at the foot of the page.
import { fill, h } from "./dom.js";

const place = document.querySelector("#toast");
let timer;

function show(message, seconds) {
  clearTimeout(timer);
  fill(place, message);
  timer = setTimeout(() => fill(place), seconds * 1000);
}

export const complain = (error) => show(h("p.bad", error.message), 8);
export const say = (words, undo) => show(h("p", words, undo && h("button.link", { onclick: undo }, "Undo")), undo ? 8 : 5);
