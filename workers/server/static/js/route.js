// The address holds the view and the community: #/charts?community=bakers.

export function route() {
  const [path, query] = location.hash.split("?");
  return { view: path.slice(2) || "feed", community: new URLSearchParams(query).get("community") ?? "" };
}

export const link = (view, community = route().community) =>
  `#/${view}${community ? `?${new URLSearchParams({ community })}` : ""}`;
