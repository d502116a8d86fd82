// The service worker. The server is always asked first, and what keep.js has stored stands in when it is out of reach.

/** A server on a network that is gone does not refuse: it never answers. */
const PATIENCE_MILLISECONDS = 3000;
const SHORT_PATIENCE_MILLISECONDS = 600;
/** With no copy to show, it waits for as long as a query may take. */
const LONG_PATIENCE_MILLISECONDS = 15000;
let wasOutOfReach = false;

/** From the newest list that has it. */
async function keptCopy(address) {
  for (const cacheName of (await caches.keys()).reverse()) {
    const copy = await caches.match(address, { cacheName });
    if (copy) return copy;
  }
}

/** The whole thread stands in for another view of it. */
async function keptPage(url) {
  const copy = await keptCopy(url.pathname + url.search);
  const isOfItem = ["/item", "/article"].includes(url.pathname);
  return copy ?? (isOfItem ? keptCopy(`${url.pathname}?id=${url.searchParams.get("id")}`) : undefined);
}

async function pageOfOurs() {
  const page = await keptCopy("/kept");
  return page ? new Response(page.body, { status: 503, headers: page.headers }) : Response.error();
}

/** Null if the server is out of reach, or a proxy says so. */
async function ask(request) {
  const response = await fetch(request).catch(() => null);
  wasOutOfReach = !response || response.status === 502 || response.status === 504;
  return wasOutOfReach ? null : response;
}

async function navigate(request) {
  const url = new URL(request.url);
  const isRead = request.method === "GET";
  const copy = isRead ? await keptPage(url) : undefined;
  const usual = copy ? PATIENCE_MILLISECONDS : LONG_PATIENCE_MILLISECONDS;
  const patience = wasOutOfReach && copy ? SHORT_PATIENCE_MILLISECONDS : usual;
  const silence = new Promise((resolve) => setTimeout(resolve, patience, null));
  const response = await Promise.race(isRead ? [ask(request), silence] : [ask(request)]);
  wasOutOfReach = !response;
  return response ?? copy ?? pageOfOurs();
}

addEventListener("install", () => skipWaiting());
addEventListener("activate", (event) => event.waitUntil(clients.claim()));
addEventListener("fetch", (event) => {
  const { request } = event;
  const { pathname } = new URL(request.url);
  // A file may take any time to make.
  const isDownload = pathname === "/download" || pathname === "/bookmarks/export";
  if (request.mode === "navigate" && !isDownload) event.respondWith(navigate(request));
  // These never change, and a kept page needs those of its own time.
  if (pathname.startsWith("/static/")) event.respondWith(keptCopy(pathname).then((copy) => copy ?? fetch(request)));
});
