// The stories and comments of a page. The chosen one is the one with the focus.

import { all } from "./page.js";

export const ITEMS = ".row, .story, .comment, .reading";

export const chosen = () => document.activeElement.closest(ITEMS);
export const isShown = (item) => !item.closest("details:not([open])");
export const foldOf = (comment) => comment.querySelector(":scope > details");
export const parentOf = (item) => item.parentElement.closest(".comment");
export const topOf = (item) => item.getBoundingClientRect().top;
/** An item's own element, not one of its replies'. */
export const own = (item, selector) => all(selector, item).find((found) => found.closest(ITEMS) === item);

export function reveal(item) {
  for (let above = parentOf(item); above; above = parentOf(above)) foldOf(above).open = true;
}

export function focusOn(item) {
  item.tabIndex = -1;
  item.focus({ preventScroll: true });
}

/** Puts an item's start so far below the top of the screen. */
export function scrollToItem(item, offset = 0) {
  const settle = () => scrollBy(0, topOf(item) - offset);
  settle();
  // A long thread is laid out only once it is near the screen, which moves it.
  requestAnimationFrame(() => requestAnimationFrame(settle));
}

export function choose(item) {
  if (!item) return;
  reveal(item);
  focusOn(item);
  const text = own(item, ".text") ?? item;
  const isInView = topOf(item) >= 0 && text.getBoundingClientRect().bottom <= innerHeight;
  if (!isInView) item.scrollIntoView({ block: item.matches(".row") ? "nearest" : "start" });
}

/** Those of the candidates that come after an item, or before it. */
export function beyond(item, candidates, isForward) {
  const side = isForward ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  return candidates.filter((candidate) => item.compareDocumentPosition(candidate) & side);
}
