// Lists go on as you scroll, and are where you left them when you come back.

import { chosen, focusOn, scrollToItem, topOf } from "./items.js";
import { all, arrival, here, parse, session } from "./page.js";

const FAR_AHEAD = "0px 0px 1200px 0px";
/** A row may be gone by then, so those after it are noted too. */
const ANCHOR_COUNT = 8;

const moreLinks = new IntersectionObserver(
  (entries) => {
    for (const entry of entries) if (entry.isIntersecting) goOn(entry.target);
  },
  { rootMargin: FAR_AHEAD },
);

/** Returns whether it did. If not, the link stays, and leads to a page that says why. */
async function loadMore(link) {
  const response = await fetch(link.href).catch(() => null);
  if (!response?.ok) return false;
  const list = parse(await response.text()).getElementById("list");
  if (!list || !link.isConnected) return false;
  for (const emptyState of all(".empty", list)) emptyState.remove();
  // A server that has been restarted no longer knows what this list has shown.
  for (const row of all(".row", list)) if (document.getElementById(row.id)) row.remove();
  link.replaceWith(...list.childNodes);
  return true;
}

async function goOn(link) {
  moreLinks.unobserve(link);
  if (await loadMore(link)) watchMoreLinks();
}

export function watchMoreLinks() {
  moreLinks.disconnect();
  for (const link of all("a.more")) moreLinks.observe(link);
}

/** The list that was last left: its address, and each row's id and title. */
export const lastList = () => session.get("last list");

function savePlace() {
  const rows = all(".row");
  if (rows.length === 0) return;
  const visible = rows.filter((row) => row.getBoundingClientRect().bottom > 0).slice(0, ANCHOR_COUNT);
  const anchors = scrollY > 0 ? visible.map((row) => [row.id, topOf(row)]) : [];
  const stories = rows.map((row) => [row.id, row.querySelector(".title a, .on .open")?.textContent]);
  session.set(`place ${here()}`, { anchors, rowCount: rows.length, chosenId: chosen()?.id });
  session.set("last list", { address: here(), path: location.pathname, stories });
  history.scrollRestoration = "manual";
}

/** A form leads back to the list's address as the server spells it, which need not be the one that was left. */
function placeToRestore() {
  const isReturning = session.get("is returning") && lastList()?.path === location.pathname;
  session.set("is returning", false);
  if (arrival !== "navigate") return session.get(`place ${here()}`);
  return isReturning ? session.get(`place ${lastList().address}`) : null;
}

async function restorePlace({ anchors, rowCount, chosenId }) {
  while (anchors.length > 0 && all(".row").length < rowCount && !document.getElementById(anchors.at(-1)[0])) {
    const link = document.querySelector("a.more");
    if (!link || !(await loadMore(link))) break;
  }
  const anchor = anchors.find(([id]) => document.getElementById(id));
  if (anchor) scrollToItem(document.getElementById(anchor[0]), anchor[1]);
  const chosenRow = document.getElementById(chosenId);
  if (chosenRow) focusOn(chosenRow);
}

document.addEventListener("click", (event) => {
  if (event.target.closest("[data-returns]")) session.set("is returning", true);
  const threshold = event.target.closest(".bar:has(.picker) .tabs a");
  if (threshold) {
    const points = new URL(threshold.href).searchParams.get("min_points") ?? "";
    // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs HTTPS, which a home network lacks
    document.cookie = `min_points=${points}; Path=/; Max-Age=31536000; SameSite=Lax`;
  }
});

addEventListener("submit", (event) => {
  if (event.target.method === "post" && !event.defaultPrevented) session.set("is returning", true);
});

addEventListener("pagehide", savePlace);

const place = document.querySelector(".row") && placeToRestore();
if (place) restorePlace(place).then(watchMoreLinks);
else watchMoreLinks();
