// The feed's filters. The address keeps them, and the CSV follows them.
import { url } from "../api.js";
import { debounce, h } from "../dom.js";
import { menu } from "../form.js";
import { icon } from "../icons.js";
import { remember } from "../route.js";

const SCORES = [30, 40, 50, 60, 70, 80, 90];

/** As the server decides it, for a flag that comes by the stream. */
export function passes({ expression, reviewed, min_score: least }, flag) {
  const tidy = (words) => words.toLowerCase().replaceAll("’", "'").replace(/\s+/g, " ");
  const named = [flag.expression, flag.text].some((wording) => tidy(wording).includes(tidy(expression)));
  return named && flag.score >= least && (reviewed === "" || reviewed === `${flag.verdict !== null}`);
}

/** `onChange` is called when they change, and `values()` gives them as the API takes them. */
export function filterBar({ community, q = "", reviewed, score, signal }, onChange) {
  const changed = () => {
    remember({ q: search.value.trim(), reviewed: which.value, score: least.value });
    download.href = url("flags.csv", values());
    onChange();
  };
  const search = h("input", { type: "search", value: q.slice(0, 120), placeholder: "Search", "aria-label": "Find an expression", maxlength: 120, oninput: debounce(changed, 250, signal) });
  const which = menu({ "aria-label": "Which flags", onchange: changed }, [["", "All"], ["false", "To review"], ["true", "Reviewed"]], reviewed);
  const scores = [...new Set([...SCORES, Number(score)])].filter((each) => each > 0 && each <= 100).sort((a, b) => a - b);
  const least = menu({ "aria-label": "Least score", onchange: changed }, [["", "Any score"], ...scores.map((each) => [each, `From ${each}%`])], score);
  const values = () => ({ community, expression: search.value.trim(), reviewed: which.value, min_score: least.value / 100 });
  const download = h("a.button", { href: url("flags.csv", values()), download: "flags.csv", title: "Download these comments’ flags" }, icon("download"), "CSV");
  return { element: h("div.row.filters", search, which, least, download), values };
}
