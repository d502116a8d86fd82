// The stories and comments of a page. The chosen one is the one with the focus.

import { all } from "./page.js";

export const ITEMS = ".row, .story, .comment, .reading";

const SETTLING_FRAMES = 10;
/** Only the latest call of `scrollToItem` goes on. */
let scrollTurn = 0;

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

/** Puts an item's start so far below the top of the screen. It is done once the page has stopped moving. */
export async function scrollToItem(item, offset = 0) {
  // A long thread is laid out only once it is near the screen, which moves the item.
  item.closest(".thread > .comment")?.style.setProperty("content-visibility", "visible");
  const turn = ++scrollTurn;
  for (let frame = 0; frame < SETTLING_FRAMES && turn === scrollTurn; frame++) {
    scrollBy(0, topOf(item) - offset);
    const [top, scroll] = [topOf(item), scrollY];
    await new Promise(requestAnimationFrame);
    const isScrolledByUser = scrollY !== scroll && Math.abs(topOf(item) + scrollY - top - scroll) < 1;
    if (isScrolledByUser) return;
  }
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
