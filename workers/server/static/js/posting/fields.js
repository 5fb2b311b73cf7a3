// The controls for a community's settings. Each calls `set(name, value)` when it is changed.
import { h } from "../dom.js";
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
  excluded_threads: ["Threads to stay out of", "Ids of threads or chat channels, separated by commas."],
};
const NAMES = {
  moderators_channel: ["Moderators’ chat channel", "Its id. Digests and alerts go there."],
  glossary: ["Glossary", "Communities that give the same name share their entries."],
};

export function modeCard(settings, set) {
  const option = ([value, name, about]) => {
    const disabled = !status.persistent && value !== "watch";
    const radio = { type: "radio", name: "mode", checked: settings.mode === value, disabled, onchange: () => set("mode", value) };
    return h("label", h("input", radio), name, h("small", about));
  };
  const paused = h("input", { type: "checkbox", checked: settings.paused, onchange: () => set("paused", paused.checked) });
  return h("fieldset.card.stack", { disabled: !canChange(), "aria-label": "Mode" },
    h("h2", "Mode"),
    h("div.modes", MODES.map(option)),
    !status.persistent && h("p.quiet.small", "This run keeps nothing on disk, so the bot can only watch. To let it post, start it with ",
      h("code", "nativelike run --data-dir DIR"), "."),
    h("label.inline", paused, "Pause the bot in this community"),
  );
}

export function limitsCard(settings, set) {
  const field = (name, label, hint, parse, attributes) =>
    h("label", label, h("input", { ...attributes, oninput: ({ target }) => set(name, parse(target.value.trim())) }), hint && h("small", hint));
  const items = (text) => text.split(",").map((item) => item.trim()).filter(Boolean);
  const amount = (text) => (text === "" ? null : Number(text));
  return h("details.card", h("summary", "Caps, channels and exclusions"),
    h("fieldset.fields", { disabled: !canChange() },
      Object.entries(NUMBERS).map(([name, label]) =>
        field(name, label, null, amount, { type: "number", min: 0, step: name.endsWith("hours") && "any", value: settings[name] })),
      Object.entries(LISTS).map(([name, words]) => field(name, ...words, items, { value: settings[name].join(", ") })),
      Object.entries(NAMES).map(([name, words]) => field(name, ...words, (text) => text || null, { value: settings[name] })),
    ),
  );
}
