/** The page's large parts, from the server or, in the one-file page, from the page itself. */
import { XzReadableStream } from "xz-decompress";
import { fromDense } from "./base116";
import { canInstall, deviceCache, holder, isHosted, keptCopy, servedCopy } from "./device";
import type { LessonCard, PageContent } from "./view";

interface Manifest {
  assets: Record<string, { file: string; size: number; compression: "gzip" | "xz" }>;
  pages: Record<string, PageContent>;
  lessons: LessonCard[];
}

export const textOf = (id: string): string => document.getElementById(id)?.textContent ?? "";

export const manifest: Manifest = JSON.parse(textOf("manifest"));

export const isLocal = (address: string): boolean =>
  /^https?:\/\/(localhost|127\.0\.0\.1|\[::1\])[:/]/.test(address);

// Written into the document, so that even the browser's own copy of it knows where it came from.
// A saved page keeps its first home, as a course site serves files at addresses that expire.
const home = document.querySelector("meta[name=fitlens-home]") as HTMLMetaElement;
if (location.protocol.startsWith("http") && (!home.content || isLocal(home.content))) {
  home.content = location.href.split(/[?#]/)[0];
}

/** The address of Fitlens on the web. Empty in a file that never came from there. */
export const homeAddress = /^https?:/.test(home.content) ? home.content : "";

/** Assets in the page come after the program, which draws the first plot without waiting for them. */
const parsed =
  document.readyState === "loading" &&
  new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));

const STALL_SECONDS = 45;
/** Assets that failed to be read, whose copies in any cache are not to be trusted. */
const spoiled = new Set<string>();
/** Each file's latest download. Chromium does not tell its reader why it was given up. */
const stalls = new Map<string, AbortSignal>();

export class AssetError extends Error {}

/** A slow download may take as long as it needs, but one that has stopped must not hang the page. */
async function fetchUnlessStalled(file: string, cache: RequestCache): Promise<Response> {
  const stall = new AbortController();
  stalls.set(file, stall.signal);
  const reason = new AssetError(`Nothing has arrived for ${STALL_SECONDS} seconds from ${file}.`);
  let timer: ReturnType<typeof setTimeout> | undefined;
  const wait = () => {
    clearTimeout(timer);
    timer = setTimeout(() => stall.abort(reason), 1000 * STALL_SECONDS);
  };
  wait();
  const response = await fetch(file, { cache, signal: stall.signal });
  const watch = new TransformStream({
    transform(chunk, controller) {
      wait();
      controller.enqueue(chunk);
    },
    flush: () => clearTimeout(timer),
  });
  return response.ok ? new Response(response.body?.pipeThrough(watch)) : response;
}

/** A file's name changes with its content, so a cached copy is right, but a 404 is not. */
async function download(name: string, file: string): Promise<Response> {
  if (!spoiled.has(name)) {
    const response = await fetchUnlessStalled(file, "force-cache");
    if (response.ok) return response;
  }
  return fetchUnlessStalled(file, "reload");
}

/** An asset as it is stored: compressed. */
async function fetchAsset(name: string): Promise<Response> {
  if (parsed && !isHosted) await parsed;
  const inline = holder.querySelector(`script[data-asset="${name}"]`);
  if (inline) return new Response(fromDense(inline.textContent));
  if (location.protocol === "file:") {
    throw new AssetError(
      "This copy of the page does not contain Python. For one that works, open " +
        `${homeAddress || "Fitlens on the web"} and choose “Save offline copy”.`,
    );
  }
  const { file } = manifest.assets[name];
  const response = (!spoiled.has(name) && (await keptCopy(file))) || (await download(name, file));
  if (response.ok) return response;
  const missing = " If a new release was published since this page was opened, reload the page.";
  throw new AssetError(
    `The server answered ${response.status} for ${file}.${response.status === 404 ? missing : ""}`,
  );
}

async function unpacked(name: string, onBytes: (count: number) => void): Promise<Response> {
  const { file, size, compression } = manifest.assets[name];
  const key = `${file}?unpacked`;
  const isWasm = name === "wasm";
  const copy = compression === "xz" && !spoiled.has(name) && (await keptCopy(key));
  if (copy) {
    onBytes(size);
    return (isWasm && (await servedCopy(key))) || copy;
  }
  const count: Transformer<Uint8Array<ArrayBuffer>, Uint8Array<ArrayBuffer>> = {
    transform(chunk, controller) {
      onBytes(chunk.length);
      controller.enqueue(chunk);
    },
  };
  // Bytes count as they arrive, however far behind the unpacking is.
  const counter = new TransformStream(count, undefined, { highWaterMark: Infinity });
  const stored = ((await fetchAsset(name)).body as ReadableStream).pipeThrough(counter);
  if (compression === "gzip") {
    return new Response(stored.pipeThrough(new DecompressionStream("gzip")));
  }
  // Only the wasm compiler looks at the type.
  const headers = { "Content-Type": "application/wasm" };
  const content = new Response(new XzReadableStream(stored), { headers });
  // xz is small to send but slow to undo, so the next visit is spared that.
  const keeping = (await deviceCache)?.put(key, content.clone()).then(
    () => true,
    () => false,
  );
  return (isWasm && canInstall && (await keeping) && (await servedCopy(key))) || content;
}

/** Read an asset while it arrives. A failure is explained in words. */
export async function readAsset<T>(
  name: string,
  read: (content: Response) => Promise<T>,
  onBytes: (count: number) => void = () => {},
): Promise<T> {
  try {
    return await read(await unpacked(name, onBytes));
  } catch (error) {
    throw explained(name, error as Error);
  }
}

/** The whole of an asset as it is stored, for a saved page or for use offline. */
export async function storedAsset(name: string): Promise<Uint8Array<ArrayBuffer>> {
  try {
    const content = new Uint8Array(await (await fetchAsset(name)).arrayBuffer());
    if (content.length !== manifest.assets[name].size) throw new Error("Its size is wrong.");
    return content;
  } catch (error) {
    throw explained(name, error as Error);
  }
}

function explained(name: string, error: Error): AssetError {
  spoiled.add(name);
  if (error instanceof AssetError) return error;
  const stall = stalls.get(manifest.assets[name]?.file);
  if (stall?.aborted) return stall.reason;
  const cause =
    isHosted && origin === "null"
      ? "This page is in a sandbox, which may forbid that. There, use the one-file page, fitlens.html."
      : "The connection may have dropped, or a filter may have blocked it.";
  return new AssetError(
    `A part of Fitlens (“${name}”) did not arrive whole. ${cause} (${error.message})`,
  );
}
