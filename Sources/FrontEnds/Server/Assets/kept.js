// The page that lists what this device keeps, and what waits to be sent.

import { canKeep, contentsOf, keptLists, removeLists } from "./keep.js";
import { discard, flush, obstacle, waiting } from "./outbox.js";
import { ageOf, counting, element } from "./page.js";

const part = (id) => document.getElementById(id);
const button = (label, onclick) => element("button", { type: "button", onclick }, label);

function listRow(list) {
  const facts = list.isWhole
    ? `${contentsOf(list)} ${(list.bytes / 1e6).toFixed(1)} MB, kept ${ageOf(list.time)}.`
    : "Keeping it was not finished.";
  const title = element("a", { href: list.address ?? "/" }, list.title ?? "A list");
  const remove = button("Remove", () => removeLists([list]).then(showLists));
  return element("li", {}, element("div", {}, title, element("p", { className: "facts" }, facts)), remove);
}

async function showLists() {
  const lists = await keptLists();
  part("lists").hidden = lists.length === 0;
  part("nothing-kept").hidden = lists.length > 0;
  part("lists").querySelector("ul").replaceChildren(...lists.map(listRow));
}

async function removeAll() {
  if (!confirm("Remove every kept list from this device? Marks that wait for the server stay.")) return;
  await removeLists(await keptLists());
  showLists();
}

const KINDS = {
  "/seen": "Read marks",
  "/read": "Read marks",
  "/unread": "Unread marks",
  "/place": "Places in threads",
  "/bookmarks/add": "New bookmarks",
  "/bookmarks/remove": "Removed bookmarks",
};

function waitingRow([kind, changes]) {
  const ids = new Set(changes.flatMap((change) => change.fields.id.split(" ")));
  const discardAll = () => {
    if (!confirm(`${kind} of ${counting(ids.size, "item")} will never reach the server. Discard them?`)) return;
    changes.forEach(discard);
    showWaiting();
  };
  return element("li", {}, element("span", {}, `${kind}: ${ids.size}`), button("Discard", discardAll));
}

function showWaiting() {
  const kinds = [...Map.groupBy(waiting(), (change) => KINDS[change.path])];
  const reason = obstacle ? `The server refuses them. ${obstacle}` : "The server does not answer.";
  part("waiting").hidden = kinds.length === 0;
  part("waiting").querySelector("p").textContent = obstacle === null ? "Sending…" : reason;
  part("waiting").querySelector("ul").replaceChildren(...kinds.map(waitingRow));
}

if (part("kept")) {
  const standsIn = location.pathname !== "/kept";
  part("out-of-reach").hidden = !standsIn;
  part("about-keeping").hidden = standsIn;
  part("cannot-keep").hidden = canKeep;
  part("lists").querySelector("button").onclick = removeAll;
  part("waiting").querySelector("button").onclick = flush;
  addEventListener("outboxchange", showWaiting);
  showWaiting();
  if (canKeep) showLists();
}
