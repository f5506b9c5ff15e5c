/** Answers with the page that was kept, if the server does not, and with unpacked copies of assets. */

interface FetchEvent extends Event {
  request: Request;
  respondWith(response: Promise<Response>): void;
}

declare const clients: { claim(): Promise<void> };

const PATIENCE_MS = 4000;
const folder = new URL(".", location.href);
const keptCopy = (key: URL) =>
  caches.match(key, { cacheName: `fitlens ${folder}` }).catch(() => undefined);

/** The server comes first, so that a new release arrives at the next load. */
async function newestPage(request: Request): Promise<Response> {
  const fresh = fetch(request, { cache: "no-cache" });
  const kept = await keptCopy(folder);
  if (!kept) return fresh;
  return Promise.race([
    fresh.then((response) => (response.status < 500 ? response : kept)).catch(() => kept),
    new Promise<Response>((resolve) => setTimeout(resolve, PATIENCE_MS, kept)),
  ]);
}

addEventListener("activate", () => clients.claim());

addEventListener("fetch", (event) => {
  const { request } = event as FetchEvent;
  const url = new URL(request.url);
  const isPage = url.pathname.replace(/index\.html$/, "") === folder.pathname;
  if (request.mode === "navigate" && isPage) {
    (event as FetchEvent).respondWith(newestPage(request));
  } else if (url.search === "?unpacked") {
    (event as FetchEvent).respondWith(keptCopy(url).then((copy) => copy ?? Response.error()));
  }
});
