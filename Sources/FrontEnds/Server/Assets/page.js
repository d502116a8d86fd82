// What every page does better with a script: marks without a reload, and lists that go on as you scroll.

const FAR_AHEAD = "0px 0px 1200px 0px";
const TOAST_MILLISECONDS = 4000;
const OFFER_MILLISECONDS = 12000;
export const mayWrite = "writable" in document.body.dataset;
let toastTimer;

const toast = document.getElementById("toast");

function hideToastLater(milliseconds) {
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => toast.replaceChildren(), milliseconds);
}

export function say(text) {
  toast.textContent = text;
  hideToastLater(TOAST_MILLISECONDS);
}

/** Without a step, it takes back whichever is the newest. */
export function undoForm(step) {
  const form = Object.assign(document.createElement("form"), { method: "post", action: "/undo", className: "inline" });
  const fields = step ? { back: here(), step } : { back: here() };
  for (const [name, value] of Object.entries(fields)) {
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  }
  form.append(Object.assign(document.createElement("button"), { textContent: "Undo" }));
  return form;
}

function offerUndo(response) {
  const step = response.headers.get("Undo-Step");
  if (!step) return;
  toast.replaceChildren(decodeURIComponent(response.headers.get("Outcome")), undoForm(step));
  hideToastLater(OFFER_MILLISECONDS);
}

export function parse(html) {
  return new DOMParser().parseFromString(html, "text/html");
}

/** Posts a form's fields. Returns the response, or null once the user has been told why that failed. */
export async function post(path, fields) {
  try {
    const response = await fetch(path, { method: "POST", body: new URLSearchParams(fields), keepalive: true });
    if (response.ok) {
      offerUndo(response);
      return response;
    }
    const reason = parse(await response.text()).querySelector("main p");
    say(`Not saved. ${reason?.textContent ?? response.statusText}`);
  } catch {
    say("Not saved: the server does not answer.");
  }
  return null;
}

/** Takes the elements of items. Returns whether the marks were saved. */
export async function mark(items, isRead, path = isRead ? "/read" : "/unread") {
  if (!mayWrite || items.length === 0) return false;
  const show = (state) => {
    for (const item of items) item.classList.toggle("read", state);
  };
  show(isRead);
  const response = await post(path, { id: items.map((item) => item.id).join(" ") });
  if (response) remember("read", items, isRead);
  else show(!isRead);
  return Boolean(response);
}

/** For what was opened or scrolled past, which is nothing to undo. */
export const markSeen = (items) => mark(items, true, "/seen");

export function here() {
  return location.pathname + location.search;
}

async function toggleBookmark(button) {
  const isOn = button.getAttribute("aria-pressed") === "true";
  const response = await post(isOn ? "/bookmarks/remove" : "/bookmarks/add", { id: button.value });
  if (!response) return;
  if (response.redirected) {
    // It has tags or a note, which the editor shows before it is removed.
    location.assign(`${response.url}&${new URLSearchParams({ back: here() })}`);
    return;
  }
  button.setAttribute("aria-pressed", String(!isOn));
  remember("starred", [{ id: button.value }], !isOn);
}

/** The browser shows an earlier page as it was left, so it is told what has been marked since. */
function remember(kind, items, state) {
  const changes = JSON.parse(sessionStorage.getItem(kind) ?? "{}");
  for (const item of items) changes[item.id] = state;
  sessionStorage.setItem(kind, JSON.stringify(changes));
}

export function showRemembered() {
  const read = JSON.parse(sessionStorage.getItem("read") ?? "{}");
  const starred = JSON.parse(sessionStorage.getItem("starred") ?? "{}");
  for (const row of document.querySelectorAll(".row")) {
    if (row.id in read) row.classList.toggle("read", read[row.id]);
  }
  for (const star of document.querySelectorAll("button.star")) {
    if (star.value in starred) star.setAttribute("aria-pressed", String(starred[star.value]));
  }
}

addEventListener("pageshow", (event) => {
  if (event.persisted || performance.getEntriesByType("navigation")[0]?.type === "back_forward") showRemembered();
});

async function toggleDay(form) {
  const rows = [...form.closest(".day").querySelectorAll(".row")];
  const isRead = form.getAttribute("action") === "/read";
  if (!(await mark(rows, isRead))) return;
  form.setAttribute("action", isRead ? "/unread" : "/read");
  form.querySelector("button").textContent = isRead ? "Mark unread" : "Mark read";
}

const moreLinks = new IntersectionObserver(
  (entries) => {
    for (const entry of entries) if (entry.isIntersecting) loadMore(entry.target);
  },
  { rootMargin: FAR_AHEAD },
);

/** If this fails, the link stays, and leads to a page that says why. */
async function loadMore(link) {
  moreLinks.unobserve(link);
  const response = await fetch(link.href).catch(() => null);
  if (!response?.ok) return;
  const list = parse(await response.text()).getElementById("list");
  if (!list || !link.isConnected) return;
  for (const emptyState of list.querySelectorAll(".empty")) emptyState.remove();
  // A server that has been restarted no longer knows what this list has shown.
  for (const row of list.querySelectorAll(".row")) if (document.getElementById(row.id)) row.remove();
  link.replaceWith(...list.childNodes);
  watchMoreLinks();
}

export function watchMoreLinks() {
  moreLinks.disconnect();
  for (const link of document.querySelectorAll("a.more")) moreLinks.observe(link);
}

function noteOpening(event) {
  const row = event.target.closest("a.link, a.open, a.excerpt, .row .title a:not(.site)")?.closest(".row");
  if (row && event.button < 2) markSeen([row]);
}

document.addEventListener("auxclick", noteOpening);
document.addEventListener("click", (event) => {
  noteOpening(event);
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(event.target);
  const threshold = event.target.closest(".bar:has(.picker) .tabs a");
  if (threshold) {
    const points = new URL(threshold.href).searchParams.get("min_points") ?? "";
    // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs HTTPS, which a home network lacks
    document.cookie = `min_points=${points}; Path=/; Max-Age=31536000; SameSite=Lax`;
  }
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  const action = form.getAttribute("action");
  if (event.submitter?.matches(".star")) {
    event.preventDefault();
    toggleBookmark(event.submitter);
  } else if (form.closest(".day") && (action === "/read" || action === "/unread")) {
    event.preventDefault();
    toggleDay(form);
  } else if (action === "/undo") {
    sessionStorage.removeItem("read");
    sessionStorage.removeItem("starred");
  } else if (action === "/fetch") {
    form.querySelector("button").textContent = "Fetching…";
  }
});

watchMoreLinks();
if (toast.hasChildNodes()) hideToastLater(OFFER_MILLISECONDS);
