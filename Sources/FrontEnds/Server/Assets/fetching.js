// Follows a fetch's progress. Once it has ended, a reload leads on or says what went wrong.

import { parse } from "./page.js";

const LOOK_MILLISECONDS = 500;

async function look() {
  const response = await fetch(location.href, { redirect: "manual" }).catch(() => null);
  const progress = response?.ok && parse(await response.text()).getElementById("progress");
  if (!progress) return location.reload();
  document.getElementById("progress").replaceWith(progress);
  setTimeout(look, LOOK_MILLISECONDS);
}

document.addEventListener("submit", ({ target }) => {
  if (target.getAttribute("action") === "/fetch") target.querySelector("button").textContent = "Fetching…";
});

if (document.getElementById("progress")) setTimeout(look, LOOK_MILLISECONDS);
