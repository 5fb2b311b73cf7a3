// Line icons on a grid of 24.
const RING = "M12 3a9 9 0 1 0 0 18a9 9 0 0 0 0-18";
const PATHS = {
  feed: "M4 5h16v11H10l-4 4v-4H4zM8 9h8M8 12h5",
  try: "M9 3h6M10 3v6l-5 10q-1 2 1 2h12q2 0 1-2L14 9V3M7.5 15h9",
  suggestions: `${RING}M9.5 9.5a2.5 2.5 0 1 1 3.7 2.2Q12 12.3 12 13.5M12 17v.1`,
  glossary: "M12 6Q8 3.5 3 5v14q5-1.5 9 1q4-2.5 9-1V5q-5-1.5-9 1v14",
  posting: "M4 7h9M19 7h1M4 17h1M11 17h9M16 4.5a2.5 2.5 0 1 0 .01 0M8 14.5a2.5 2.5 0 1 0 .01 0",
  log: "M5 8h14v11H5zM12 8V4M9.5 13v1M14.5 13v1M2 12v3M22 12v3",
  charts: "M4 4v16h16M9 16v-4M13.5 16V7M18 16v-6",
  dead: "M3 6h18v13H3zM3 7l9 7l9-7",
  changes: `${RING}M12 7v5l3 2`,
  right: "M5 13l4.5 4.5L19 7",
  wrong: "M6 6l12 12M18 6L6 18",
  mute: `${RING}M5.7 5.7l12.6 12.6`,
  edit: "M4 20l1-4.5L16.5 4L20 7.5L8.5 19z",
  add: "M12 5v14M5 12h14",
  source: "M7 17L17 7M9 7h8v8",
  pause: "M9 5v14M15 5v14",
  resume: "M7 5l12 7l-12 7z",
  up: "M12 19V5M6 11l6-6l6 6",
  download: "M12 4v11M7 11l5 5l5-5M5 20h14",
};

export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", PATHS[name]);
  svg.append(path);
  return svg;
}
