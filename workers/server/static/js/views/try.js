// Scan any text: its flags, what a reader who asks would get, its plain-English version and the heat map.
import { get, latestOnly, post } from "../api.js";
import { debounce, fill, h } from "../dom.js";
import { explanation } from "../feed/card.js";
import { field, menu } from "../form.js";
import { highlight } from "../highlight.js";
import { badges, heading } from "../parts.js";
import { orTheOnly } from "../status.js";

const HOTTEST = { default: 5, cd: 5, paper: 1 };
const METHODS = { default: "Glossary and model", cd: "CD search alone", paper: "The paper’s rule" };
let draft = "Can you give me a ballpark figure? The last agent fobbed us off, and we don’t want to pay through the nose.";

export default function tryIt({ community: chosen, signal }) {
  const community = orTheOnly(chosen) || null;
  const box = h("textarea", { "aria-label": "Text to scan", placeholder: "Type or paste a comment", oninput: debounce(scan, 300, signal) }, draft);
  const method = menu({ onchange: scan }, Object.entries(METHODS));
  const [markup, language] = [menu({ onchange: scan }, []), menu({ onchange: scan }, [["off", "English only"]])];
  const strict = h("input", { type: "checkbox", onchange: scan });
  const output = h("div.stack");

  async function offerChoices() {
    const choices = await get("reading", { community });
    if (markup.length) return;
    markup.append(...choices.markups.map((name) => new Option(name, name, false, name === choices.markup)));
    language.append(...Object.entries(choices.languages).map(([code, name]) => new Option(name, code)));
  }

  const ask = latestOnly(async (text, options) => {
    if (!markup.length) await offerChoices();
    const common = { text, community, markup: markup.value };
    return Promise.all([
      post("scan", { ...common, ...options, explain: true }),
      post("explain", { ...common, preview: true }, { language: language.value }),
    ]);
  });

  async function scan() {
    const text = (draft = box.value);
    strict.disabled = method.value === "paper";
    const options = { method: method.value, strict: strict.checked && !strict.disabled };
    output.classList.add("stale");
    try {
      const [result, answer] = await ask(text, options);
      fill(output, text.trim() && show(text, options.method, result, answer));
    } catch (error) {
      fill(output, h("p.banner.bad", { role: "alert" }, error.message));
    }
    output.classList.remove("stale");
  }

  scan();
  return h("div.stack.narrow.try",
    heading("Try it", `See what would be flagged${community ? ` in ${community}` : ""}. Nothing that you type here is kept or counted.`),
    box,
    h("div.fields", field("Markup", markup), field("Reader’s language", language), field("Method", method)),
    h("label.inline", strict, "Strict, as for unasked posts"),
    output,
  );
}

function gloss({ words, senses, unsure }) {
  const sense = ({ meaning, translation, example, regions, tags }, n) => [
    h("p", n ? h("i.quiet", "or: ") : [h("b", words), " ", unsure && h("i.quiet", "may mean ")], meaning,
      regions.map((region) => [" ", h("span.badge", region.toUpperCase())]), badges(tags)),
    translation && h("p", translation),
    example && h("p.quiet.small", example),
  ];
  return h("li", h("div", senses.length ? senses.map(sense) : h("p", h("b", words), " ", h("i.quiet", "looks hard, but has no meaning in the glossary"))));
}

function show(text, method, { flags, plain, heat }, { glosses, related }) {
  const cell = (word, { score }) => h("span", { "--share": Math.max(0, Math.min(1, score / HOTTEST[method])), title: `CD score ${score}` }, word);
  return [
    h("section.card.stack", h("h2", "Flags"),
      highlight(text, flags, (words) => h("mark", words)),
      flags.length ? h("ul.flags", flags.map((flag) => h("li.flag", explanation(flag)))) : h("p.quiet", "Nothing here looks hard."),
    ),
    h("section.card.stack", { id: "answer" }, h("h2", "What a reader who asks would get"),
      glosses.length ? h("ul.list.bare", glosses.map(gloss)) : h("p.quiet", "They would be told that nothing here looks hard."),
      related.length > 0 && h("p.quiet.small", `With an offer to define: ${related.join(", ")}.`),
    ),
    plain !== text && h("section.card.stack", h("h2", "In plain English"), h("p.text", { id: "plain" }, plain)),
    h("section.card.stack",
      h("div.row", h("h2", "Heat map"), h("span.heat-key", "plain", h("i"), "hard")),
      h("div.heat", highlight(text, heat, cell)),
      h("p.quiet.small", "Each word’s score by contextual decomposition (CD), before the glossary is consulted. Quotes, code and links are skipped."),
    ),
  ];
}
