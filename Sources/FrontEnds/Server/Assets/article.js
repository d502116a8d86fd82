// A saved article opens where it was left on this device.

import { arrival, remember } from "./page.js";

const KEY = "article places";
const MOST_PLACES = 100;
const article = document.querySelector(".reading");
/** Each article's id, and the share of it that was scrolled past. The newest is last. */
const places = () => new Map(JSON.parse(localStorage.getItem(KEY)));

function savePlace() {
  const others = [...places()].filter(([id]) => id !== article.id).slice(1 - MOST_PLACES);
  remember(KEY, JSON.stringify([...others, [article.id, scrollY / article.offsetHeight]]));
}

if (article) {
  if (arrival === "navigate") scrollTo(0, (places().get(article.id) ?? 0) * article.offsetHeight);
  addEventListener("pagehide", savePlace);
}
