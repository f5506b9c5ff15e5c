/** The hosted site's copies of its files on this device, and the service worker that hands them out. */

/** An embed's preview borrows the assets of the page that shows it. */
export const holder = window.frameElement?.matches(".embed-preview > *")
  ? parent.document
  : document;

/** Whether the assets are files on a server, and not parts of the page. */
export const isHosted =
  location.protocol.startsWith("http") && holder.getElementById("program")?.dataset.assets === "0";

const SERVICE_WORKER = "offline.js";
export const canInstall = isHosted && window.self === window.top;

/** Even naming a storage throws where it is refused. */
export function ifAllowed<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** Undefined where the browser allows no copies. */
export const deviceCache: Promise<Cache | undefined> = (async () =>
  isHosted ? caches.open(`fitlens ${new URL(".", document.baseURI)}`) : undefined)().catch(
  () => undefined,
);

// Where it is refused, all works as it would without it.
if (canInstall) {
  deviceCache
    .then((cache) => cache && navigator.serviceWorker.register(SERVICE_WORKER))
    .catch(() => {});
}

/** Whether this visit is known to be the first. It is not where no note of it can be left. */
function isFirstVisit(): boolean {
  const note = "fitlens.keeps-copies";
  if (localStorage.getItem(note)) return false;
  localStorage.setItem(note, "yes");
  return !navigator.serviceWorker?.controller;
}

// The cache opens only after the first draw. A first visit has no copies, so it need not wait.
let isWorthLooking = !(isHosted && ifAllowed(isFirstVisit));
deviceCache.then(() => {
  isWorthLooking = true;
});

export async function keptCopy(key: string): Promise<Response | undefined> {
  if (!isWorthLooking) return;
  return (await deviceCache)?.match(key).catch(() => undefined);
}

/** The same by way of the service worker: Chromium keeps machine code only for wasm that is fetched. */
export async function servedCopy(key: string): Promise<Response | undefined> {
  if (!canInstall || !(await deviceCache)) return;
  const ours = new URL(SERVICE_WORKER, document.baseURI).href;
  if (navigator.serviceWorker?.controller?.scriptURL === ours)
    return fetch(key).catch(() => undefined);
}
