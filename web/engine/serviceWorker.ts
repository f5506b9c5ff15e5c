/** Answers with the page that `offline.ts` kept when the server does not. It handles nothing else. */

interface FetchEvent extends Event {
  request: Request;
  respondWith(response: Promise<Response>): void;
}

const PATIENCE_MS = 4000;
const folder = new URL(".", location.href);

/** The server comes first, so that a new release arrives at the next load. */
async function newestPage(request: Request): Promise<Response> {
  const fresh = fetch(request, { cache: "no-cache" });
  const kept = await caches.match(folder, { cacheName: `fitlens ${folder}` });
  if (!kept) return fresh;
  return Promise.race([
    fresh.then((response) => (response.status < 500 ? response : kept)).catch(() => kept),
    new Promise<Response>((resolve) => setTimeout(resolve, PATIENCE_MS, kept)),
  ]);
}

addEventListener("fetch", (event) => {
  const { request } = event as FetchEvent;
  const path = new URL(request.url).pathname.replace(/index\.html$/, "");
  if (request.mode === "navigate" && path === folder.pathname) {
    (event as FetchEvent).respondWith(newestPage(request));
  }
});
