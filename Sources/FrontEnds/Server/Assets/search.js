// Search that follows each key, from any page. The server renders the hits, and the address holds the state.

import { focusOn } from "./items.js";
import { watchMoreLinks } from "./lists.js";
import { showUnseenChanges } from "./marks.js";
import { announceHits, showNarrowing, suspendNarrowing } from "./narrowing.js";
import { element, parse, say } from "./page.js";

/** Safari refuses more than a hundred changes of the address in ten seconds. */
const ADDRESS_MILLISECONDS = 120;
/** After so long without a key, provisional hits give way to the whole answer. */
const PAUSE_MILLISECONDS = 200;
const form = document.getElementById("search");
export const box = form.elements.q;
/** The page that the search has covered, and where it was scrolled to. */
let covered = null;
let scrollBeforeTyping = 0;
let running = null;
let addressTimer;

const main = () => document.getElementById("main");
const results = () => document.getElementById("results");
const listed = (answer) => [...answer.querySelectorAll(".row, .notice")].map((part) => part.id).join();

function address(isTyping) {
  const fields = new URLSearchParams([...new FormData(form)].filter(([, value]) => value !== ""));
  if (isTyping && box.value !== "") fields.set("prefix", "1");
  return `/search?${fields}`;
}

function showAddress(url) {
  clearTimeout(addressTimer);
  if (results() || covered) {
    addressTimer = setTimeout(() => history.replaceState(history.state, "", url), ADDRESS_MILLISECONDS);
  } else {
    const tab = document.querySelector(".top [aria-current]");
    covered = { main: main(), title: document.title, scroll: scrollBeforeTyping, tab };
    tab?.removeAttribute("aria-current");
    history.pushState({ isSearch: true }, "", url);
  }
}

async function ask(url, pass, signal) {
  const response = await fetch(url, { headers: { "X-Search-Pass": pass }, signal });
  const answer = parse(await response.text()).getElementById("main");
  signal.throwIfAborted();
  if (!answer) throw new Error(response.statusText);
  return answer;
}

function show(answer, url) {
  const shown = results();
  if (shown) {
    const fresh = answer.querySelector("#results");
    shown.replaceWith(fresh ?? asResults(...answer.childNodes));
  } else {
    main().replaceWith(answer);
    suspendNarrowing();
    scrollTo(0, 0);
  }
  document.title = answer.dataset.title;
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(history.state, "", url), 0);
  watchMoreLinks();
}

const asResults = (...nodes) => element("div", { id: "results" }, ...nodes);
const pause = () => new Promise((resolve) => setTimeout(resolve, PAUSE_MILLISECONDS));

function showOutage() {
  const message = element("p", { className: "empty" }, "The server does not answer. Enter tries again.");
  if (results()) results().replaceWith(asResults(message));
  else say("Searching needs the server, which does not answer.");
}

/** Counting is asked for only once typing has paused, and the next key stops it. */
async function narrow(url, signal) {
  const answer = await ask(url, "narrowing", signal).catch(() => null);
  if (signal.aborted) return;
  showNarrowing(answer);
  announceHits();
}

/** The hit that the user has moved to meanwhile keeps the focus. */
async function followUp(url, quickRows, signal) {
  const answer = await ask(url, "helpful", signal);
  // Most often nothing is new, and the user may have scrolled on or bookmarked a hit.
  if (listed(answer) === quickRows) return;
  const chosen = document.activeElement.closest("#results .row");
  show(answer, url);
  const again = chosen && (document.getElementById(chosen.id) ?? document.querySelector("#results .row"));
  if (again) focusOn(again);
}

/** A newer search aborts this one, so an answer is shown only if it is for what the box holds. */
async function search(isTyping) {
  running?.abort();
  running = new AbortController();
  const { signal } = running;
  const url = address(isTyping);
  showAddress(url);
  main().setAttribute("aria-busy", "true");
  suspendNarrowing();
  try {
    const quick = await ask(url, isTyping ? "exact" : "helpful", signal);
    const quickRows = listed(quick);
    const hasMoreHelp = quick.querySelector("[data-has-more-help]");
    const isProvisional = quick.querySelector("[data-is-provisional]");
    if (!hasMoreHelp || quick.querySelector(".row")) show(quick, url);
    if (hasMoreHelp) show(await ask(url, "helpful", signal), url);
    main().removeAttribute("aria-busy");
    if (isTyping) await pause();
    if (isProvisional && !hasMoreHelp) await followUp(url, quickRows, signal);
    await narrow(url, signal);
  } catch {
    if (signal.aborted) return;
    showOutage();
    main().removeAttribute("aria-busy");
  }
}

export function focusBox() {
  const scroll = scrollY;
  box.focus();
  box.select();
  scrollBeforeTyping = scroll;
}

box.addEventListener("focus", () => {
  scrollBeforeTyping = scrollY;
});

document.addEventListener("input", (event) => {
  if (event.target.form !== form) return;
  search(event.target === box || new URLSearchParams(location.search).has("prefix"));
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  search(false);
  if (matchMedia("(hover: none)").matches) box.blur();
});

addEventListener("popstate", (event) => {
  const isSearch = location.pathname === "/search";
  if (covered && !event.state?.isSearch) {
    running?.abort();
    clearTimeout(addressTimer);
    covered.main.removeAttribute("aria-busy");
    main().replaceWith(covered.main);
    document.title = covered.title;
    covered.tab?.setAttribute("aria-current", "page");
    showUnseenChanges(true);
    // The browser's own attempt comes after this event, and knows only where typing began.
    const { scroll } = covered;
    setTimeout(() => scrollTo(0, scroll));
    covered = null;
    box.value = "";
    watchMoreLinks();
  } else if (isSearch !== Boolean(results())) {
    location.reload();
  }
});

// A link such as "Search the thread" leaves the box for the user to go on in.
if (results() && box.value.endsWith(" ")) {
  box.focus();
  box.setSelectionRange(box.value.length, box.value.length);
}

if (results() && location.search) {
  running = new AbortController();
  suspendNarrowing();
  narrow(location.href, running.signal);
}
