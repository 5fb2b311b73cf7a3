// The address holds the view, the community and the view's filters: #/feed?community=bakers&score=70.

export function route() {
  const [path, query] = location.hash.split("?");
  return { community: "", ...Object.fromEntries(new URLSearchParams(query)), view: path.slice(2) || "feed" };
}

export function address({ view, ...query }) {
  const given = Object.entries(query).filter(([, value]) => value);
  return `#/${view}${given.length ? `?${new URLSearchParams(given)}` : ""}`;
}

export const link = (view, community = route().community) => address({ view, community });

/** Puts filters in the address, with no redraw and no step in the browser's history. */
export const remember = (filters) => history.replaceState(null, "", address({ ...route(), ...filters }));
