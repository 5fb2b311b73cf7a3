// Requests to the server. A refusal becomes an Error whose message can be shown, with its `status` and `fields`.

export function url(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== "");
  return `/v1/${path}${given.length ? `?${new URLSearchParams(given)}` : ""}`;
}

async function request(method, address, { body, version, seconds = 60 } = {}) {
  const headers = { "X-Requested-With": "dashboard", "Content-Type": "application/json", ...(version && { "If-Match": version }) };
  const silent = () => Promise.reject(new Error("The server is not answering."));
  const signal = AbortSignal.timeout(seconds * 1000);
  const response = await fetch(address, { method, headers, signal, body: JSON.stringify(body) }).catch(silent);
  if (response.status === 401) location.replace(`/sign-in${location.hash}`);
  if (response.status === 204) return null;
  if (response.ok) {
    const data = await response.json().catch(silent);
    return response.headers.has("ETag") ? { ...data, version: response.headers.get("ETag") } : data;
  }
  const { detail, fields = {} } = await response.json().catch(() => ({ detail: `the server answered ${response.status}` }));
  const message = Object.values(fields)[0] ?? `${detail[0].toUpperCase()}${detail.slice(1)}.`;
  throw Object.assign(new Error(message), { status: response.status, fields });
}

/** What has a `version` can be changed with it. If someone else has changed it first, the status is 412. */
export const get = (path, query, seconds) => request("GET", url(path, query), { seconds });
export const remove = (path, query, version) => request("DELETE", url(path, query), { version });
export const post = (path, body, query) => request("POST", url(path, query), { body });
export const put = (path, body, version) => request("PUT", url(path), { body, version });
export const patch = (path, body, version) => request("PATCH", url(path), { body, version });
export const settingsOf = (community) => `communities/${encodeURIComponent(community)}`;

/** Wraps an async function so that an answer overtaken by a later call never settles. */
export function latestOnly(action) {
  let calls = 0;
  return (...args) => {
    const mine = ++calls;
    const ifLatest = (settle) => (value) => mine === calls && settle(value);
    return new Promise((resolve, reject) => action(...args).then(ifLatest(resolve), ifLatest(reject)));
  };
}
