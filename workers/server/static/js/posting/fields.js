// The controls for a community's settings. Each shows, and changes, a Draft.
import { h } from "../dom.js";
import { field } from "../form.js";
import { percent } from "../format.js";
import { sharingNote } from "../glossary/sharing.js";
import { canChange, status } from "../status.js";

const MODES = [
  ["watch", "Watch", "Posts nothing, and logs what it would have said."],
  ["digest", "Digest", "Sends moderators a summary now and then."],
  ["summoned", "Summoned", "Answers when a reader asks."],
  ["auto", "Auto", "Also explains the hardest expressions unasked."],
];
const NUMBERS = {
  daily_cap: "Unasked posts a day",
  thread_cap: "Expressions in one thread",
  cooldown_hours: "Hours before a repeat",
  daily_answer_cap: "Answers a day",
  thread_answer_cap: "Answers in one thread",
  digest_hours: "Hours between digests",
};
const LISTS = {
  channels: ["Chat channels for unasked posts", "Ids, separated by commas. Empty means all that the bot reads."],
  excluded_flairs: ["Flairs to stay out of", "Separated by commas."],
  excluded_threads: ["Threads to stay out of", "Ids or links of threads or chat channels, separated by commas."],
};
const NAMES = {
  moderators_channel: ["Moderators’ chat channel", "Its id. Digests and alerts go there."],
  glossary: ["Glossary", "Communities that give the same name share their entries."],
};

export const labelOf = (name) =>
  NUMBERS[name] ?? (LISTS[name] ?? NAMES[name])?.[0] ?? { mode: "Mode", threshold: "Threshold", paused: "Paused" }[name];

export function inWords(name, value) {
  if (name === "mode") return MODES.find(([mode]) => mode === value)[1];
  if (name === "threshold") return value ? percent(value) : "Not set";
  if (name === "paused") return value ? "Yes" : "No";
  return Array.isArray(value) ? value.join(", ") || "None" : `${value ?? "Not set"}`;
}

export function modeCard(draft, signal) {
  const option = ([value, name, about]) => {
    const disabled = !status.persistent && value !== "watch";
    const radio = h("input", { type: "radio", name: "mode", disabled, onchange: () => draft.set("mode", value) });
    draft.watch("mode", (mode) => (radio.checked = mode === value), signal);
    return h("label", radio, name, h("small", about));
  };
  const paused = h("input", { type: "checkbox", onchange: () => draft.set("paused", paused.checked) });
  draft.watch("paused", (value) => (paused.checked = value), signal);
  return h("fieldset.card.stack", { disabled: !canChange(), "aria-label": "Mode" },
    h("h2", "Mode"),
    h("div.modes", MODES.map(option)),
    !status.persistent && h("p.quiet.small", "This run keeps nothing on disk, so the bot can only watch. To let it post, start it with ",
      h("code", "nativelike run --data-dir DIR"), "."),
    h("label.inline", paused, "Pause the bot in this community"),
  );
}

export function limitsCard(draft, signal) {
  function text(name, label, hint, parse, inputmode) {
    const input = h("input", { name, inputmode, autocomplete: "off", oninput: () => draft.set(name, parse(input.value.trim())) });
    draft.watch(name, (value) => (input.value = [value].flat().join(", ")), signal);
    return field(label, input, hint);
  }
  const items = (typed) => typed.split(",").map((item) => item.trim()).filter(Boolean);
  // What is no number goes as it was typed, so that the server says so. Empty is the default.
  const amount = (typed) => (typed === "" ? null : Number.isFinite(Number(typed)) ? Number(typed) : typed);
  const sharing = sharingNote(draft.saved.name);
  draft.addEventListener("glossary", () => sharing.show(draft.saved.name), { signal });
  return h("details.card", { open: Object.keys(draft.changes).some((name) => name in { ...NUMBERS, ...LISTS, ...NAMES }) },
    h("summary", "Caps, channels and exclusions"),
    h("div.stack", h("fieldset.fields", { disabled: !canChange() },
      Object.entries(NUMBERS).map(([name, label]) => text(name, label, null, amount, "decimal")),
      Object.entries(LISTS).map(([name, words]) => text(name, ...words, items)),
      Object.entries(NAMES).map(([name, words]) => text(name, ...words, (typed) => typed || null)),
    ), sharing),
  );
}
