// Scan any text: its flags, its plain-English version and the heat map.
import { latestOnly, post } from "../api.js";
import { debounce, fill, h } from "../dom.js";
import { explanation } from "../feed/card.js";
import { highlight } from "../highlight.js";
import { heading } from "../parts.js";

const HOTTEST = { default: 5, cd: 5, paper: 1 };
const METHODS = { default: "Glossary and model", cd: "CD search alone", paper: "The paper’s rule" };
let draft = "Can you give me a ballpark figure? The last agent fobbed us off, and we don’t want to pay through the nose.";

export default function tryIt({ community }) {
  const box = h("textarea", { "aria-label": "Text to scan", placeholder: "Type or paste a comment", oninput: debounce(scan, 300) }, draft);
  const method = h("select", { "aria-label": "Method", onchange: scan }, Object.entries(METHODS).map(([value, name]) => new Option(name, value)));
  const strict = h("input", { type: "checkbox", onchange: scan });
  const output = h("div.stack");
  const ask = latestOnly((request) => post("scan", request));

  async function scan() {
    draft = box.value;
    strict.disabled = method.value === "paper";
    const request = { text: draft, method: method.value, strict: strict.checked && !strict.disabled, explain: true, community: community || null };
    output.classList.add("stale");
    try {
      const result = await ask(request);
      fill(output, request.text.trim() && show(request, result));
    } catch (error) {
      fill(output, h("p.banner.bad", { role: "alert" }, error.message));
    }
    output.classList.remove("stale");
  }

  scan();
  return h("div.stack.narrow.try",
    heading("Try it", `See what would be flagged${community ? ` in ${community}` : ""}. Nothing that you type here is kept.`),
    box,
    h("div.row", h("label.inline", strict, "Strict, as for unasked posts"), h("span.end"), method),
    output,
  );
}

function show({ text, method }, { flags, plain, heat }) {
  const cell = (word, { score }) => h("span", { "--share": Math.max(0, Math.min(1, score / HOTTEST[method])), title: `CD score ${score}` }, word);
  return [
    h("section.card.stack", h("h2", "Flags"),
      highlight(text, flags, (words) => h("mark", words)),
      flags.length ? h("ul.flags", flags.map((flag) => h("li.flag", explanation(flag)))) : h("p.quiet", "Nothing here looks hard."),
    ),
    plain !== text && h("section.card.stack", h("h2", "In plain English"), h("p.text", { id: "plain" }, plain)),
    h("section.card.stack",
      h("div.row", h("h2", "Heat map"), h("span.heat-key", "plain", h("i"), "hard")),
      h("div.heat", highlight(text, heat, cell)),
      h("p.quiet.small", "Each word’s score by contextual decomposition (CD), before the glossary is consulted. Quotes, code and links are skipped."),
    ),
  ];
}
