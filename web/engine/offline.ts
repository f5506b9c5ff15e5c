/** Lets the hosted site open with the network off, and be installed, after one visit. */
import { manifest, storedAsset, textOf } from "./assets";
import { canInstall, deviceCache } from "./device";

const FOLDER = "./";

function offerToInstall(): void {
  const links = { manifest: "manifest.json", "apple-touch-icon": "icon-192.png" };
  for (const [rel, href] of Object.entries(links)) {
    if (document.querySelector(`link[rel=${rel}]`)) continue;
    document.head.append(Object.assign(document.createElement("link"), { rel, href }));
  }
}

const keptPage = async (cache: Cache) => (await (await cache.match(FOLDER))?.text()) ?? "";

/** Delete every asset, and its unpacked copy, that some text does not name. */
async function keepOnly(cache: Cache, inUse: string): Promise<void> {
  for (const request of await cache.keys()) {
    const file = new URL(request.url).pathname.split("/").pop() ?? "";
    if (!inUse.includes(file)) await cache.delete(request);
  }
}

/** Tabs may still be running the release that was kept before, so its files stay until the next one. */
async function dropOldReleases(cache: Cache): Promise<void> {
  const kept = await keptPage(cache);
  if (!kept.includes(textOf("manifest"))) await keepOnly(cache, textOf("manifest") + kept);
}

/** The page goes in last, so that the one kept always has all of its own release's assets. */
async function keepThisRelease(cache: Cache): Promise<void> {
  for (const [name, { file }] of Object.entries(manifest.assets)) {
    if (!(await cache.match(file))) await cache.put(file, new Response(await storedAsset(name)));
  }
  const page = await (await fetch(location.pathname, { cache: "no-cache" })).text();
  if (!page.includes(textOf("manifest"))) return;
  await cache.put(FOLDER, new Response(page, { headers: { "Content-Type": "text/html" } }));
}

/** If this fails or is refused, the site works as it would without it, and tries at the next visit. */
export async function keepForOffline(): Promise<void> {
  if (canInstall) offerToInstall();
  const cache = await deviceCache;
  if (cache) await dropOldReleases(cache);
  if (!cache || !canInstall || !navigator.serviceWorker) return;
  await keepThisRelease(cache).catch(async (error: Error) => {
    // A part is of no use offline, and the user's documents need the room.
    if (error.name === "QuotaExceededError") await keepOnly(cache, await keptPage(cache));
  });
}
