// A comment is read once its start and its end have both been on screen.

import { markSeen } from "./marks.js";
import { sendAtOnce } from "./outbox.js";
import { mayWrite } from "./page.js";

/** What only flies past, as on the way to the end, is not on screen for this long. */
const LOOK_MILLISECONDS = 300;
/** Top-level comments. What is inside one is not laid out, and cannot be observed, until it comes near. */
const onScreen = new Set();
const seenStarts = new WeakSet();
const seenEnds = new WeakSet();
/** What the user has marked as unread, which being on screen must not undo. */
export const keptUnread = new WeakSet();
let isLookDue = false;

function unreadTexts(branch) {
  const texts = [...branch.querySelectorAll(".comment:not(.read) > details > .text")];
  return texts.filter((text) => !text.closest("details:not([open])") && !keptUnread.has(text.closest(".comment")));
}

function look() {
  if (document.hidden) return;
  const read = [];
  for (const text of [...onScreen].flatMap(unreadTexts)) {
    const { top, bottom } = text.getBoundingClientRect();
    if (bottom < 0 || top > innerHeight) continue;
    if (top >= 0) seenStarts.add(text);
    if (bottom <= innerHeight) seenEnds.add(text);
    if (seenStarts.has(text) && seenEnds.has(text)) read.push(text.closest(".comment"));
  }
  markSeen(read);
}

function lookSoon() {
  if (isLookDue) return;
  isLookDue = true;
  setTimeout(() => {
    isLookDue = false;
    look();
  }, LOOK_MILLISECONDS);
}

function follow() {
  const observer = new IntersectionObserver((entries) => {
    for (const entry of entries) entry.isIntersecting ? onScreen.add(entry.target) : onScreen.delete(entry.target);
    lookSoon();
  });
  for (const branch of document.querySelectorAll(".thread > .comment")) observer.observe(branch);
  addEventListener("scroll", lookSoon, { passive: true });
  addEventListener("pagehide", () => {
    look();
    sendAtOnce();
  });
  document.addEventListener("visibilitychange", lookSoon);
  document.addEventListener("toggle", lookSoon, true);
  // A comment's page shows its story only by the way.
  if (!document.querySelector(".comment.focus")) markSeen([...document.querySelectorAll(".story:not(.read)")]);
}

if (mayWrite && document.querySelector(".thread")) follow();
