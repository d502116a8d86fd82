// Read marks and bookmarks, without a reload.

import { ITEMS } from "./items.js";
import { forgetUndone, noteAsSent, obstacle, submit, unseenChanges } from "./outbox.js";
import { all, arrival, element, here, keptAt, mayWrite, say, undoForm } from "./page.js";

const WAITS = "It is saved on this device until the server takes it.";

function tellOutcome(response, ...controls) {
  const step = response?.headers.get("Undo-Step");
  if (step) say(decodeURIComponent(response.headers.get("Outcome")), ...controls, undoForm(step));
  else if (!response && obstacle === "" && !document.getElementById("warning")) say(WAITS);
}

function showRead(ids, isRead) {
  for (const id of ids) document.getElementById(id)?.classList.toggle("read", isRead);
  document.getElementById("unread-count")?.replaceChildren(all(".row:not(.read)").length.toLocaleString("en"));
}

function showStar(id, isOn) {
  for (const star of all(`button.star[value="${id}"]`)) star.setAttribute("aria-pressed", String(isOn));
}

function showMarks({ read, starred }) {
  for (const item of all(ITEMS)) item.classList.toggle("read", read.includes(item.id));
  for (const star of all("button.star")) star.setAttribute("aria-pressed", String(starred.includes(star.value)));
}

/** This page's kept copy is then as marked as this one, wherever the marks were made. */
async function noteMarks() {
  const read = all(`:is(${ITEMS}).read`).map((item) => item.id);
  const starred = all("button.star[aria-pressed=true]").map((star) => star.value);
  if (await caches.match(here())) noteAsSent("/shown", { read, starred }, `shown ${here()}`);
}

/** A page that was kept, or that Back has led to, does not know what has been marked since it was made. */
export function showUnseenChanges(isOld) {
  for (const { name, path, fields } of unseenChanges(isOld)) {
    if (name === `shown ${here()}`) showMarks(fields);
    if (["/read", "/seen", "/unread"].includes(path)) showRead(fields.id.split(" "), path !== "/unread");
    if (path.startsWith("/bookmarks/")) showStar(fields.id, path === "/bookmarks/add");
  }
}

export async function mark(ids, isRead) {
  if (!mayWrite || ids.length === 0) return;
  showRead(ids, isRead);
  tellOutcome(await submit(isRead ? "/read" : "/unread", { id: ids.join(" ") }));
}

/** For what was opened or scrolled past, which is nothing to undo. */
export function markSeen(items) {
  if (!mayWrite || items.length === 0) return;
  const ids = items.map((item) => item.id);
  showRead(ids, true);
  submit("/seen", { id: ids.join(" ") });
}

async function toggleBookmark(button) {
  const id = button.value;
  const isOn = button.getAttribute("aria-pressed") !== "true";
  showStar(id, isOn);
  const response = await submit(isOn ? "/bookmarks/add" : "/bookmarks/remove", { id });
  const editor = `/bookmarks/edit?${new URLSearchParams({ id, back: here() })}`;
  if (!response?.redirected) return tellOutcome(response, isOn ? element("a", { href: editor }, "Tag") : "");
  // It has tags or a note, which the editor shows before it is removed.
  showStar(id, true);
  location.assign(editor);
}

const idsIn = (form, name) => new FormData(form).getAll(name).join(" ").split(" ").filter(Boolean);

function toggleDay(form) {
  const isRead = form.getAttribute("action") === "/read";
  mark(idsIn(form, "id"), isRead);
  form.setAttribute("action", isRead ? "/unread" : "/read");
  form.querySelector("button").textContent = isRead ? "Mark unread" : "Mark read";
}

function markThread(form) {
  mark(idsIn(form, "id"), true);
  form.remove();
}

/** Returns whether the script has done the form's work. */
function takeOver(form, submitter) {
  const action = form.getAttribute("action");
  if (submitter?.matches(".star")) toggleBookmark(submitter);
  else if (form.closest(".day") && (action === "/read" || action === "/unread")) toggleDay(form);
  else if (form.closest(".comments") && action === "/read") markThread(form);
  else if (keptAt && action === "/read") mark(idsIn(form, "id"), true);
  else if (keptAt && action === "/catchup/done") mark(idsIn(form, "read"), true);
  else return false;
  return true;
}

function noteOpening(event) {
  const row = event.target.closest("a.link, a.open, a.saved, a.excerpt, .row .title a:not(.site)")?.closest(".row");
  if (row && event.button < 2) markSeen([row]);
}

document.addEventListener("auxclick", noteOpening);
document.addEventListener("click", noteOpening);
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (takeOver(form, event.submitter)) event.preventDefault();
  if (form.getAttribute("action") === "/undo") forgetUndone(form.elements.step?.value);
});

addEventListener("pageshow", (event) => {
  if (event.persisted) showUnseenChanges(true);
});
showUnseenChanges(keptAt > 0 || arrival === "back_forward");
if (!keptAt && localStorage.getItem("kept since")) noteMarks();
