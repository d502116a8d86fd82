// A thread for a thumb: the bar that stays, folding by a tap, and the place to come back to.

import { beyond, choose, chosen, focusOn, foldOf, isShown, parentOf, reveal, scrollToItem, topOf } from "./items.js";
import { lastList } from "./lists.js";
import { submit, unseenChanges } from "./outbox.js";
import { all, arrival, element, keptAt, mayWrite, say, session } from "./page.js";

const SAVE_MILLISECONDS = 700;
/** An item that starts within this of the screen's top is the one at the top. */
const SLACK_PIXELS = 20;
const thread = document.querySelector(".thread");
const story = document.querySelector(".story");
const bar = document.querySelector(".thumb");
let savedPlace = null;
let saveTimer;
let touchedX = 0;

/** The row before or after this one, in the list that it was opened from. */
export function neighbour(offset) {
  const stories = lastList()?.stories ?? [];
  const place = stories.findIndex(([id]) => id === new URLSearchParams(location.search).get("id"));
  const [id, title] = (place >= 0 && stories[place + offset]) || [];
  return id && { id, title };
}

/** The comment at the top of the screen, or else the story. */
function itemAtTop() {
  const hasBegun = (comment) => topOf(comment) <= SLACK_PIXELS;
  const branch = all(":scope > .comment", thread).findLast(hasBegun);
  return branch ? (all(".comment", branch).filter(isShown).findLast(hasBegun) ?? branch) : story;
}

/** Near the end of a page, the chosen item cannot be scrolled to the top. */
function currentItem() {
  const top = chosen() && topOf(chosen());
  return chosen() && top >= -SLACK_PIXELS && top < innerHeight ? chosen() : itemAtTop();
}

function goTo(item) {
  reveal(item);
  focusOn(item);
  scrollToItem(item, item === story ? topOf(story) + scrollY : 0);
}

const moves = {
  parent: (from) => (from && parentOf(from)) ?? story,
  branch: (from) => following(from, ".thread > .comment")[0] ?? document.getElementById("next-story"),
  new: (from) => following(from, ".comment:has(> header .new)")[0] ?? thread.querySelector(".comment:has(> header .new)"),
};

const following = (from, selector) => (from ? beyond(from, all(selector), true) : all(selector));

function setUpBar() {
  const newCount = all("header .new", thread).length;
  const newButton = bar.querySelector("[value=new]");
  newButton.disabled = newCount === 0;
  if (newCount > 0) newButton.append(` ${newCount}`);
  // A button that took the focus would lose the chosen comment.
  bar.addEventListener("mousedown", (event) => event.preventDefault());
  bar.addEventListener("click", (event) => {
    const target = moves[event.target.value]?.(currentItem());
    if (target) goTo(target);
  });
  if (!neighbour(0)) return;
  bar.querySelector("a").href = lastList().address;
  const next = neighbour(1);
  const link = document.getElementById("next-story");
  link.href = next ? `/item?id=${next.id}` : lastList().address;
  link.toggleAttribute("data-returns", !next);
  link.replaceChildren(...(next ? [element("small", {}, "Next story"), next.title] : ["Back to the list"]));
}

/** The comment whose rail is there. Rails lie so close that the target of a tap may be a neighbour. */
function ownerOfRail(x, innermost) {
  let comment = innermost;
  while (parentOf(comment) && x < foldOf(comment).getBoundingClientRect().left) comment = parentOf(comment);
  const text = foldOf(comment).querySelector(".text");
  const textStart = text.getBoundingClientRect().left + Number.parseFloat(getComputedStyle(text).paddingLeft);
  return x < textStart ? comment : null;
}

/** A comment's header folds it, and so does the rail beside its text and its replies. */
function foldByTap({ target, clientX, pointerType }) {
  const innermost = target.closest(".comment");
  if (!innermost || target.closest("a, button, summary")) return;
  const x = pointerType === "touch" ? touchedX : clientX;
  const isOnHeader = target.closest("header") && x >= innermost.getBoundingClientRect().left;
  const comment = isOnHeader ? innermost : ownerOfRail(x, innermost);
  if (!comment) return;
  const fold = foldOf(comment);
  fold.open = !fold.open;
  if (topOf(comment) < 0) scrollToItem(comment);
}

function noteTouch(event) {
  touchedX = event.touches[0].clientX;
}

function savePlace() {
  clearTimeout(saveTimer);
  const top = itemAtTop();
  const folded = all(".comment > details:not([open])").map((fold) => fold.parentElement.id);
  const place = thread.dataset.place ? { top: top.id, folded: folded.join(" ") } : {};
  session.set(`offset ${story.id}`, [top.id, topOf(top)]);
  if (!mayWrite || JSON.stringify(place) === savedPlace) return;
  savedPlace = JSON.stringify(place);
  const name = `${thread.dataset.place ? "place" : "visit"} ${story.id}`;
  submit("/place", { id: story.id, newest: thread.dataset.newest, ...place }, name);
}

function saveSoon() {
  clearTimeout(saveTimer);
  saveTimer = setTimeout(savePlace, SAVE_MILLISECONDS);
}

/** The server has folded the page as it knew it, which may be older than what this device knows. */
function restorePlace() {
  const changes = unseenChanges(keptAt > 0 || arrival === "back_forward");
  const later = changes.findLast((change) => change.name === `place ${story.id}`)?.fields;
  const folded = new Set(later?.folded.split(" "));
  for (const comment of later ? all(".comment") : []) foldOf(comment).open = !folded.has(comment.id);
  const top = document.getElementById(later?.top ?? thread.dataset.place);
  history.scrollRestoration = "manual";
  if (!top || (location.hash && arrival === "navigate")) return;
  const [id, offset] = session.get(`offset ${story.id}`) ?? [];
  if (top !== story || (id === top.id && arrival !== "navigate")) scrollToItem(top, id === top.id ? offset : 0);
  if (top === story || arrival !== "navigate") return;
  say("This is where you left off.", element("button", { type: "button", onclick: () => goTo(story) }, "To the top"));
}

if (thread) {
  setUpBar();
  thread.addEventListener("click", foldByTap);
  thread.addEventListener("touchstart", noteTouch, { passive: true });
  if (thread.dataset.place) restorePlace();
  const named = document.getElementById(location.hash.slice(1));
  if (named?.matches(".comment") && arrival === "navigate") goTo(named);
  else if (!location.hash) choose(document.querySelector(".comment.focus"));
}

if (thread?.dataset.newest) {
  requestAnimationFrame(savePlace);
  addEventListener("scroll", saveSoon, { passive: true });
  addEventListener("pagehide", savePlace);
  thread.addEventListener("toggle", saveSoon, true);
}
