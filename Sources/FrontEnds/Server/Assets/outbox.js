// Every mark is written down on the device before it is sent, and stays until the server has taken it. Its stamp lets
// the server merge it however late, and however often, it comes. Each has a key of its own, so tabs cannot clash.

import { counting, element, keptAt, madeAt, parse, remember, warn } from "./page.js";

const WAITING = "waiting ";
/** These are still needed, to bring pages that were made earlier up to date. */
const SENT = "sent ";
const MOST_SENT = 3000;
const DAY_MILLISECONDS = 86400000;
const PATIENCE_MILLISECONDS = 15000;
const RETRY_MILLISECONDS = 4000;

/** The changes for which the device has no room, by name. */
const unstored = new Map();
/** For each change that this page waits for, by its time, the server's response. */
const responses = new Map();
const device = localStorage.getItem("device") ?? Math.random().toString(36).slice(2);
let lastTime = 0;
let sending = null;
let retryTimer;
const headers = {};

/** Why the server did not take the last change: "" if it does not answer, and null if all is well. */
export let obstacle = null;

const byTime = (first, second) => first.fields.at - second.fields.at;
const keysOf = (state) => Object.keys(localStorage).filter((key) => key.startsWith(state));
const stored = (state) => keysOf(state).flatMap((key) => JSON.parse(localStorage.getItem(key)) ?? []);

export const waiting = () => [...stored(WAITING), ...unstored.values()].sort(byTime);

/** In order: what has not been sent, and with `includesSent` all that is newer than this page. */
export function unseenChanges(includesSent) {
  const sent = includesSent ? stored(SENT).filter((change) => change.fields.at > madeAt) : [];
  return [...sent, ...waiting()].sort(byTime);
}

function forgetSent(isNeedless) {
  const newestFirst = stored(SENT).sort(byTime).reverse();
  for (const change of newestFirst.filter(isNeedless)) localStorage.removeItem(SENT + change.name);
}

/** For a change that the server has made itself. */
export function noteAsSent(path, fields, name) {
  remember(SENT + name, JSON.stringify({ name, path, fields: { ...fields, at: madeAt } }));
}

function hold(change) {
  const write = () => remember(WAITING + change.name, JSON.stringify(change));
  remember("device", device);
  remember("last change", change.fields.at);
  if (write()) return;
  forgetSent(() => true);
  if (!write()) unstored.set(change.name, change);
}

export function discard(change) {
  const isIt = (held) => held?.fields.at === change.fields.at;
  if (isIt(JSON.parse(localStorage.getItem(WAITING + change.name)))) localStorage.removeItem(WAITING + change.name);
  if (isIt(unstored.get(change.name))) unstored.delete(change.name);
}

/** Without a step, it is the newest that can be undone. */
export function forgetUndone(step) {
  const undone = stored(SENT)
    .sort(byTime)
    .findLast((change) => change.step && (!step || change.step === step));
  if (undone) localStorage.removeItem(SENT + undone.name);
}

function post(change) {
  const body = new URLSearchParams(change.fields);
  // A browser refuses to keep a large request alive.
  const keepalive = body.toString().length < 8000;
  const signal = AbortSignal.timeout(PATIENCE_MILLISECONDS);
  return fetch(change.path, { method: "POST", headers, body, keepalive, signal });
}

async function reasonFor(response) {
  // A proxy says that our server does not answer.
  if (!response || response.status === 502 || response.status === 504) return "";
  return parse(await response.text()).querySelector("main p")?.textContent ?? `It says ${response.status}.`;
}

/** Returns whether the server has taken it. */
async function send(change) {
  const response = await post(change).catch(() => null);
  if (!response?.ok) {
    noteObstacle(await reasonFor(response));
    return false;
  }
  obstacle = null;
  discard(change);
  if (responses.has(change.fields.at)) responses.set(change.fields.at, response);
  else if (response.redirected) tellOfKeptBookmark(change.fields.id);
  const step = response.headers.get("Undo-Step");
  if (!response.redirected) remember(SENT + change.name, JSON.stringify({ ...change, step }));
  return true;
}

function tellOfKeptBookmark(id) {
  const link = element("a", { href: `/bookmarks/edit?id=${id}` }, "Show it");
  warn("A bookmark that you removed here is kept, since it has tags or a note, or was made again.", link);
}

function noteObstacle(reason) {
  const isNews = reason !== obstacle;
  obstacle = reason;
  if (unstored.size > 0) {
    warn("This device is full, and the server does not take your marks now. Keep this page open until it does.");
  } else if (reason && isNews) {
    const count = counting(waiting().length, "change");
    const link = element("a", { href: "/kept" }, "Show");
    warn(`The server refuses your marks. ${reason} This device keeps ${count} until it takes them.`, link);
  }
}

async function sendAll() {
  for (let changes = waiting(); changes.length > 0; changes = waiting()) {
    for (const change of changes) {
      if (await send(change)) continue;
      retryTimer = setTimeout(flush, RETRY_MILLISECONDS);
      return;
    }
  }
}

/** Sends what waits, in order, up to the first that the server does not take. */
export function flush() {
  clearTimeout(retryTimer);
  sending ??= sendAll().finally(() => {
    sending = null;
    dispatchEvent(new Event("outboxchange"));
  });
  return sending;
}

/** Returns the server's response, or null if the change has to wait. One with a `name` replaces the last of that name. */
export async function submit(path, given, name) {
  // A change is dated after all that it follows, whatever this device's clock says.
  const at = Math.max(Date.now(), madeAt + 1, lastTime + 1, Number(localStorage.getItem("last change")) + 1);
  lastTime = at;
  const fields = { ...given, device, at, ...(keptAt ? { seen: Math.floor(madeAt / 1000) } : {}) };
  responses.set(at, null);
  hold({ name: name ?? String(at), path, fields });
  await flush();
  const response = responses.get(at);
  responses.delete(at);
  return response;
}

/** For a page that is being left, and cannot wait for each answer. */
export function sendAtOnce() {
  if (obstacle !== null) return;
  for (const change of waiting().slice(-5)) post(change).catch(() => {});
}

/** A new token may lead to another address, which cannot see what waits at this one. */
async function sendBeforeSigningIn(event) {
  const form = event.target;
  if (form.elements.token?.type !== "password" || waiting().length === 0) return;
  event.preventDefault();
  await sending;
  headers.Authorization = `Bearer ${form.elements.token.value.trim()}`;
  await flush();
  form.submit();
}

document.addEventListener("submit", sendBeforeSigningIn);
addEventListener("online", flush);
addEventListener("pageshow", flush);
addEventListener("beforeunload", (event) => {
  if (unstored.size > 0) event.preventDefault();
});

const neededFrom = Math.min(Date.now() - DAY_MILLISECONDS, Number(localStorage.getItem("kept since") ?? Infinity));
forgetSent((change, place) => place >= MOST_SENT || change.fields.at < neededFrom);
