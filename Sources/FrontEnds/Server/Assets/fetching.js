// Follows a fetch's progress. Once it has ended, a reload leads on or says what went wrong.

import { parse, say, session, warn } from "./page.js";

const LOOK_MILLISECONDS = 500;

async function look() {
  const response = await fetch(location.href, { redirect: "manual" }).catch(() => null);
  const progress = response?.ok && parse(await response.text()).getElementById("progress");
  if (!progress) return location.reload();
  document.getElementById("progress").replaceWith(progress);
  setTimeout(look, LOOK_MILLISECONDS);
}

/** What follows takes this page's place, so that Back still leads to where the user came from. */
async function start(form) {
  const button = form.querySelector("button");
  const label = button.textContent;
  button.textContent = "Fetching…";
  const body = new URLSearchParams(new FormData(form));
  const response = await fetch("/fetch", { method: "POST", body }).catch(() => null);
  button.textContent = label;
  if (!response) return warn("Fetching needs the server, which does not answer.");
  if (!response.ok) return warn(parse(await response.text()).querySelector("main p")?.textContent ?? response.statusText);
  session.set("has fetched", true);
  if (new URL(response.url).pathname === "/article") location.assign(response.url);
  else location.replace(response.url);
}

document.addEventListener("submit", (event) => {
  if (event.target.getAttribute("action") !== "/fetch") return;
  event.preventDefault();
  start(event.target);
});

if (document.getElementById("progress")) {
  setTimeout(look, LOOK_MILLISECONDS);
} else if (session.get("has fetched")) {
  session.set("has fetched", false);
  if (!document.querySelector(".message")) say("Fetched all that the site has.");
}
