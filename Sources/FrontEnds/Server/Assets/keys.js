// The full-screen reader's keys.

import { beyond, choose, chosen, foldOf, ITEMS, isShown, own, parentOf, topOf } from "./items.js";
import { mark } from "./marks.js";
import { all, here, mayWrite, say, undoForm } from "./page.js";
import { keptUnread } from "./reading.js";
import { box, focusBox } from "./search.js";
import { neighbour } from "./thread.js";

const FEEDS = ["top", "new", "best", "ask", "show", "job", "active"].map((name) => `/feed/${name}`);
const PLACES_BY_DIGIT = ["/catchup", "/", ...FEEDS, "/bookmarks"];

const sitePage = (item) => `https://news.ycombinator.com/item?id=${item.id}`;
const storyLink = (item) => own(item, "a.link") ?? document.querySelector(".story a.link");

/** The next of the candidates from the chosen item, or without one, the first that is on screen. */
function next(candidates, isForward) {
  const from = chosen();
  if (!from) return candidates.find((item) => topOf(item) >= -1);
  return beyond(from, candidates, isForward).at(isForward ? 0 : -1);
}

const step = (selector, isForward) => () => choose(next(all(selector).filter(isShown), isForward));
const stepByHead = (isForward) => step(".thread > .comment, .day .row:first-child", isForward);
const go = (path) => () => location.assign(path);
const goWithId = (path) => (item) => location.assign(`${path}?${new URLSearchParams({ id: item.id, back: here() })}`);

function openOutside(url) {
  open(url, "_blank", "noopener,noreferrer");
}

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    say(`Copied ${text}`);
  } catch {
    say(`This browser does not let the page copy ${text}`);
  }
}

function toggleRead(item) {
  const isRead = !item.classList.contains("read");
  isRead ? keptUnread.delete(item) : keptUnread.add(item);
  mark([item.id], isRead);
}

function foldAll(selector, isFolded) {
  for (const comment of all(selector)) foldOf(comment).open = !isFolded;
}

/** Presses the page's own control for a key: the chosen item's day's, or else the first. */
function press(key) {
  const selector = `[data-key="${key}"]`;
  const control = chosen()?.closest(".day")?.querySelector(selector) ?? document.querySelector(selector);
  if (control?.checkVisibility() === false) control.closest("[popover]")?.showPopover();
  control?.matches("input") ? control.focus() : control?.click();
  return Boolean(control);
}

function stepThreshold() {
  const current = document.querySelector(".bar .tabs [aria-current]");
  (current?.nextElementSibling ?? document.querySelector(".bar .tabs a"))?.click();
}

function stepStory(offset) {
  const id = neighbour(offset)?.id;
  id ? location.replace(`/item?id=${id}`) : say("The list has no more stories");
}

const pageKeys = {
  j: step(ITEMS, true),
  k: step(ITEMS, false),
  g: () => choose(all(ITEMS).at(0)),
  G: () => choose(all(ITEMS).findLast(isShown)),
  n: stepByHead(true),
  N: stepByHead(false),
  J: stepByHead(true),
  K: stepByHead(false),
  H: () => foldAll(".thread > .comment > details > .comment", true),
  L: () => foldAll(".comment", false),
  s: focusBox,
  "/": () => press("/") || focusBox(),
  t: stepThreshold,
  q: () => history.back(),
  r: () => location.reload(),
  U: () => mayWrite && document.body.appendChild(undoForm()).requestSubmit(),
  W: go("/watches"),
  "?": go("/keys"),
  "]": () => stepStory(1),
  "[": () => stepStory(-1),
  ...Object.fromEntries(["d", "D", "F", "M"].map((key) => [key, () => press(key)])),
  ...Object.fromEntries(PLACES_BY_DIGIT.map((path, digit) => [digit, go(path)])),
};

const itemKeys = {
  o: (item) => {
    openOutside(storyLink(item)?.href ?? sitePage(item));
    if (item.matches(".row")) mark([item.id], true);
  },
  c: (item) => openOutside(sitePage(item)),
  a: goWithId("/article"),
  f: (item) => own(item, "button.star")?.click(),
  "#": goWithId("/bookmarks/edit"),
  e: goWithId("/bookmarks/edit"),
  u: toggleRead,
  m: goWithId("/mutes"),
  y: (item) => copy(sitePage(item)),
  Y: (item) => copy(storyLink(item)?.href ?? sitePage(item)),
  "@": (item) => own(item, "a.by")?.click(),
  R: goWithId("/related"),
  p: (item) => choose(parentOf(item) ?? document.querySelector(".story")),
  h: (item) => {
    if (!item.matches(".comment")) return;
    foldOf(item).open ? foldOf(item).removeAttribute("open") : choose(parentOf(item));
  },
  l: (item) => (item.matches(".comment") ? foldOf(item).setAttribute("open", "") : own(item, "a.open")?.click()),
};

/** Enter and Tab keep their usual meaning, unless an item itself has the focus. */
function takeOnItem(event, item) {
  if (event.key === "Enter") {
    item.matches(".comment") ? foldOf(item).toggleAttribute("open") : own(item, "a.open")?.click();
    return true;
  }
  if (event.key === "Escape") item.blur();
  const news = event.key === "Tab" && next(all(".comment:has(> header :is(.new, .unread))"), !event.shiftKey);
  choose(news);
  return Boolean(news);
}

function take(event) {
  const { target, key } = event;
  if (target.matches("input, textarea, select")) {
    if (key === "Escape") target.blur();
    const firstHit = target === box && key === "ArrowDown" && document.querySelector("#results .row");
    choose(firstHit);
    return Boolean(firstHit);
  }
  if (target.matches(ITEMS) && takeOnItem(event, target)) return true;
  if (target.matches(".row") && (key === "ArrowDown" || key === "ArrowUp")) {
    step(ITEMS, key === "ArrowDown")();
    return true;
  }
  const item = chosen() ?? document.querySelector(".story, .reading");
  if (item && Object.hasOwn(itemKeys, key)) itemKeys[key](item);
  else if (Object.hasOwn(pageKeys, key)) pageKeys[key]();
  else return false;
  return true;
}

document.addEventListener("keydown", (event) => {
  // Many keyboards need AltGr for @, # and the brackets.
  const isChord = event.metaKey || ((event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph"));
  if (!isChord && !event.isComposing && take(event)) event.preventDefault();
});
