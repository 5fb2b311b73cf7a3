// Trades a token for a session cookie. It imports nothing, because the other scripts are behind the sign-in.
const problem = document.querySelector("#problem");
if (location.search === "?expired") problem.textContent = "That link no longer works. Use the newest one, or a token.";

document.querySelector("form").addEventListener("submit", async (event) => {
  event.preventDefault();
  // A header carries bytes, not characters.
  const token = String.fromCharCode(...new TextEncoder().encode(document.querySelector("#token").value.trim()));
  try {
    const response = await fetch("/v1/session", { method: "POST", headers: { Authorization: `Bearer ${token}` } });
    if (response.ok) location.replace(`/${location.hash}`);
    else problem.textContent = response.status === 401 ? "That token is not valid." : (await response.json()).detail;
  } catch {
    problem.textContent = "The server is not answering.";
  }
});
