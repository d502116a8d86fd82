// The panel beside a search's hits, which arrives after them.

import { all, announce, counting } from "./page.js";

const hasRoom = matchMedia("(min-width: 48rem)");
const panel = () => document.getElementById("narrowing");

/** Its links are for the last query, so they must not be followed until the next are here. */
export function suspendNarrowing() {
  if (!panel()) return;
  panel().open ||= hasRoom.matches;
  panel().classList.add("outdated");
  panel().lastElementChild.inert = true;
}

/** Without an answer, it is left with no count. */
export function showNarrowing(answer) {
  const fresh = answer?.querySelector("#narrowing");
  if (!panel()) return;
  const [summary, body] = panel().children;
  summary.replaceChildren(...(fresh?.firstElementChild.childNodes ?? ["Narrow"]));
  body.replaceChildren(...(fresh?.lastElementChild.childNodes ?? []));
  body.inert = false;
  panel().classList.remove("outdated");
}

export function announceHits() {
  const rows = all("#results .row");
  const count = panel()?.querySelector("summary b")?.textContent;
  const first = rows[0]?.querySelector(".title a, .on")?.textContent;
  const trouble = document.querySelector("#results :is(.empty, .notice p)")?.textContent ?? "";
  const shown = `${counting(rows.length, "hit")} shown. The first: ${first}`;
  announce(rows.length === 0 ? trouble : [count, shown].filter(Boolean).join(", "));
}
