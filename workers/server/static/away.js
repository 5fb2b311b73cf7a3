// Waits until the page that was asked for can be served. It imports nothing, because the other scripts are behind the sign-in.
setInterval(async () => {
  const response = await fetch(location.href, { redirect: "manual", signal: AbortSignal.timeout(10_000) }).catch(() => null);
  if (response && response.status < 429) location.reload();
}, 3000);
