// What the other scripts share: facts about this page, and ways to tell the user something.

const TOAST_MILLISECONDS = 4000;
const OFFER_MILLISECONDS = 12000;
const toast = document.getElementById("toast");
let toastTimer;

export const mayWrite = "writable" in document.body.dataset;
/** When the server made this page, in milliseconds by its own clock. */
export const madeAt = Number(document.body.dataset.time);
/** When this copy was stored on the device, by the device's clock; 0 for a page from the server. */
export const keptAt = Number(document.body.dataset.kept ?? 0);
export const arrival = performance.getEntriesByType("navigation")[0]?.type;

export const all = (selector, within = document) => [...within.querySelectorAll(selector)];
export const here = () => location.pathname + location.search;
export const parse = (html) => new DOMParser().parseFromString(html, "text/html");
export const counting = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function ageOf(time) {
  const minutes = Math.floor((Date.now() - time) / 60000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${counting(minutes, "minute")} ago`;
  const hours = Math.floor(minutes / 60);
  return `${hours < 48 ? counting(hours, "hour") : counting(Math.floor(hours / 24), "day")} ago`;
}

/** What is only a convenience, and lasts as long as the tab. A full device does without it. */
export const session = {
  get: (key) => JSON.parse(sessionStorage.getItem(key)),
  set(key, value) {
    try {
      sessionStorage.setItem(key, JSON.stringify(value));
    } catch {
      sessionStorage.removeItem(key);
    }
  },
};

/** On the device. Returns false if that is full. */
export function remember(key, value) {
  try {
    localStorage.setItem(key, value);
    return true;
  } catch {
    return false;
  }
}

function hideToastLater(milliseconds) {
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => toast.replaceChildren(), milliseconds);
}

/** With something to press, it stays for longer. */
export function say(text, ...controls) {
  toast.replaceChildren(text, ...controls);
  hideToastLater(controls.length > 0 ? OFFER_MILLISECONDS : TOAST_MILLISECONDS);
}

/** It stays until it is closed, or another takes its place. */
export function warn(text, ...controls) {
  document.getElementById("warning")?.remove();
  const close = element("button", { type: "button", onclick: () => warning.remove() }, "Close");
  const warning = element("div", { id: "warning", role: "alert" }, element("p", {}, text), ...controls, close);
  document.body.append(warning);
}

/** For screen readers alone. */
export function announce(text) {
  document.getElementById("announcer").textContent = text;
}

/** Without a step, it takes back whichever is the newest. */
export function undoForm(step) {
  const fields = Object.entries(step ? { back: here(), step } : { back: here() });
  const inputs = fields.map(([name, value]) => element("input", { type: "hidden", name, value }));
  return element("form", { method: "post", action: "/undo" }, ...inputs, element("button", {}, "Undo"));
}

document.addEventListener("click", (event) => {
  for (const menu of all(".menu[open]")) menu.open = menu.contains(event.target);
});

if (toast.hasChildNodes()) hideToastLater(OFFER_MILLISECONDS);
