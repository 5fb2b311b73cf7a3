// Requests to the server. A refusal becomes an Error whose message can be shown.

export function url(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== "");
  return `/v1/${path}${given.length ? `?${new URLSearchParams(given)}` : ""}`;
}

async function request(method, address, body) {
  const headers = { "X-Requested-With": "dashboard", "Content-Type": "application/json" };
  const signal = AbortSignal.timeout(60_000);
  const response = await fetch(address, { method, headers, signal, body: JSON.stringify(body) }).catch(() => {
    throw new Error("The server is not answering.");
  });
  if (response.status === 401) location.replace(`/sign-in${location.hash}`);
  if (response.ok) return response.status === 204 ? null : response.json();
  const { detail } = await response.json().catch(() => ({ detail: `the server answered ${response.status}` }));
  throw new Error(`${detail[0].toUpperCase()}${detail.slice(1)}.`);
}

export const get = (path, query) => request("GET", url(path, query));
export const remove = (path, query) => request("DELETE", url(path, query));
export const post = (path, body) => request("POST", url(path), body);
export const put = (path, body) => request("PUT", url(path), body);
export const patch = (path, body) => request("PATCH", url(path), body);

/** Wraps an async function so that an answer overtaken by a later call never settles. */
export function latestOnly(action) {
  let calls = 0;
  return (...args) => {
    const mine = ++calls;
    const ifLatest = (settle) => (value) => mine === calls && settle(value);
    return new Promise((resolve, reject) => action(...args).then(ifLatest(resolve), ifLatest(reject)));
  };
}
