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
const foldedIds = () => new Set(all(".comment > details:not([open])").map((fold) => fold.parentElement.id));
const foldedByServer = foldedIds();
/** The comments that were folded or opened here. Only those are sent, so that another device's folds stay. */
const toggledIds = new Set();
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
  const nowFolded = foldedIds();
  for (const id of nowFolded.symmetricDifference(foldedByServer)) toggledIds.add(id);
  const folded = [...toggledIds.intersection(nowFolded)].join(" ");
  const opened = [...toggledIds.difference(nowFolded)].join(" ");
  const place = thread.dataset.place ? { top: top.id, folded, opened } : {};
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

function setFolds(ids, isOpen) {
  for (const comment of (ids ?? "").split(" ").flatMap((id) => document.getElementById(id) ?? [])) {
    foldOf(comment).open = isOpen;
    toggledIds.add(comment.id);
  }
}

/** A kept page has no page for each comment, but the comment itself. */
function stayInPage(event) {
  const id = event.target.closest(".comment a")?.getAttribute("href").match(/^\/item\?id=(\d+)$/)?.[1];
  if (!document.getElementById(id)) return;
  event.preventDefault();
  goTo(document.getElementById(id));
}

/** The server has folded the page as it knew it, which may be older than what this device knows. */
async function restorePlace() {
  const changes = unseenChanges(keptAt > 0 || arrival === "back_forward");
  const later = changes.findLast((change) => change.name === `place ${story.id}`)?.fields;
  setFolds(later?.folded, false);
  setFolds(later?.opened, true);
  const top = document.getElementById(later?.top ?? thread.dataset.place);
  history.scrollRestoration = "manual";
  if (!top || (location.hash && arrival === "navigate")) return;
  const [id, offset] = session.get(`offset ${story.id}`) ?? [];
  if (top !== story && arrival === "navigate") {
    say("This is where you left off.", element("button", { type: "button", onclick: () => goTo(story) }, "To the top"));
  }
  if (top !== story || (id === top.id && arrival !== "navigate")) await scrollToItem(top, id === top.id ? offset : 0);
}

function rememberPlace() {
  requestAnimationFrame(savePlace);
  addEventListener("scroll", saveSoon, { passive: true });
  addEventListener("pagehide", savePlace);
  thread.addEventListener("toggle", saveSoon, true);
}

if (thread) {
  setUpBar();
  thread.addEventListener("click", foldByTap);
  thread.addEventListener("touchstart", noteTouch, { passive: true });
  if (keptAt) thread.addEventListener("click", stayInPage);
  const restored = thread.dataset.place ? restorePlace() : Promise.resolve();
  if (thread.dataset.newest) restored.then(rememberPlace);
  const named = document.getElementById(location.hash.slice(1));
  if (named?.matches(".comment") && arrival === "navigate") goTo(named);
  else if (!location.hash) choose(document.querySelector(".comment.focus"));
}
