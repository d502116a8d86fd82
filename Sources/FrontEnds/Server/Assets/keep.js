// "Keep on this device". Each kept list is a cache of its own, with all that its pages need, which worker.js reads.

import { waiting } from "./outbox.js";
import { ageOf, all, counting, element, here, keptAt, parse, say, warn } from "./page.js";

const PREFIX = "kept ";
const RECORD = "/kept.json";
const REQUESTS_AT_ONCE = 3;
export const canKeep = "serviceWorker" in navigator && "caches" in window;
let isKeeping = false;

/** Newest first. */
export async function keptLists() {
  const names = (await caches.keys()).filter((name) => name.startsWith(PREFIX)).reverse();
  const read = async (name) => ({ name, ...(await (await caches.match(RECORD, { cacheName: name }))?.json()) });
  return Promise.all(names.map(read));
}

/** With the last list goes the service worker. */
export async function removeLists(lists) {
  for (const { name } of lists) await caches.delete(name);
  const oldest = (await keptLists()).at(-1);
  if (oldest) return localStorage.setItem("kept since", oldest.name.slice(PREFIX.length));
  localStorage.removeItem("kept since");
  await (await navigator.serviceWorker.getRegistration())?.unregister();
}

/** Stores one list's pages. */
class Keeper {
  record = { address: here(), time: Date.now(), threads: 0, articles: 0, lacking: 0, bytes: 0, isWhole: false };
  name = PREFIX + this.record.time;
  found = new Set([this.record.address]);

  async run() {
    this.cache = await caches.open(this.name);
    const shell = await this.store("/kept");
    await this.cache.addAll(shell.getElementById("kept").dataset.files.split(" "));
    const list = await this.store(this.record.address);
    this.record.title = list.title.replace(/ · hnarchive$/, "");
    this.count(this.record.address, list);
    await this.saveRecord();
    const queue = this.linksOn(list);
    const outcomes = await Promise.allSettled(Array.from({ length: REQUESTS_AT_ONCE }, () => this.work(queue)));
    for (const { reason } of outcomes) if (reason) throw reason;
    this.record.isWhole = true;
    await this.saveRecord();
  }

  async work(queue) {
    try {
      for (let address = queue.shift(); address; address = queue.shift()) {
        const page = await this.store(address);
        this.count(address, page);
        queue.push(...this.linksOn(page));
        say(`Keeping: ${this.found.size - queue.length} of ${counting(this.found.size, "page")}…`);
      }
    } finally {
      queue.length = 0;
    }
  }

  /** A page that says what the archive lacks is worth keeping too. */
  async store(address) {
    const response = await fetch(address, { headers: { "X-Keeping": "1" } });
    if (!response.ok && response.status !== 404) throw new Error(`The server answered ${response.status}.`);
    const html = await response.text();
    const body = new Blob([html.replace("<body", `<body data-kept="${this.record.time}"`)]);
    const headers = [...response.headers].filter(([name]) => !/^(content-(length|encoding)|vary)$/.test(name));
    await this.cache.put(address, new Response(body, { status: response.status, headers }));
    this.record.bytes += body.size;
    return parse(html);
  }

  count(address, page) {
    if (address.startsWith("/article?")) this.record.articles += 1;
    if (!address.startsWith("/item?")) return;
    const isLacking = !page.querySelector(".comment") && page.querySelector(".advice");
    this.record[isLacking ? "lacking" : "threads"] += 1;
  }

  linksOn(page) {
    const addresses = all("a[data-keep], main .tabs a[aria-current]", page).map((link) => link.getAttribute("href").split("#")[0]);
    return addresses.filter((address) => !this.found.has(address) && this.found.add(address));
  }

  saveRecord() {
    return this.cache.put(RECORD, new Response(JSON.stringify(this.record)));
  }
}

export function contentsOf({ threads, articles, lacking }) {
  const lack = lacking > 0 ? ` The archive lacks ${counting(lacking, "thread")} of the list.` : "";
  return `${counting(threads, "thread")} and ${counting(articles, "article")}.${lack}`;
}

function reasonFor(error) {
  if (error.name === "QuotaExceededError") return "This device is full. Remove a kept list, or keep a shorter one.";
  return error instanceof TypeError ? "The server does not answer." : error.message;
}

/** An earlier copy of the list goes only once the new one is whole. */
async function keep() {
  const keeper = new Keeper();
  isKeeping = true;
  say("Keeping…");
  try {
    await keeper.run();
    await navigator.serviceWorker.register("/worker.js");
    await navigator.serviceWorker.ready;
    // Else the browser may drop it all when the device runs low.
    navigator.storage?.persist?.();
    const isReplaced = (list) => list.name !== keeper.name && list.address === keeper.record.address;
    await removeLists((await keptLists()).filter(isReplaced));
    say(`Kept ${contentsOf(keeper.record)}`, element("a", { href: "/kept" }, "Show"));
  } catch (error) {
    say("");
    warn(`The list was not kept. ${reasonFor(error)}`, element("a", { href: "/kept" }, "Show what is kept"));
    await removeLists([keeper]);
  } finally {
    isKeeping = false;
  }
}

function showAge() {
  const count = waiting().length;
  const changes = count > 0 ? ` ${counting(count, "change")} to send.` : "";
  const text = `Offline copy, kept ${ageOf(keptAt)}.${changes}`;
  const banner = document.getElementById("age") ?? element("a", { id: "age", href: "/kept" });
  banner.textContent = text;
  document.querySelector(".top").after(banner);
}

document.documentElement.classList.add(canKeep ? "can-keep" : "cannot-keep");
document.addEventListener("click", (event) => {
  if (event.target.matches(".keep") && !isKeeping) keep();
});
addEventListener("beforeunload", (event) => {
  if (isKeeping) event.preventDefault();
});

if (keptAt && !document.getElementById("kept")) {
  showAge();
  addEventListener("outboxchange", showAge);
}
