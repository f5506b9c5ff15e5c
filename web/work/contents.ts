/** A document's contents, and their form as compressed bytes. `docs/state-format.md` gives the format. */
import type { Snapshot } from "../engine/engine";
import type { View } from "../engine/view";
import { checkedPresentation, PLAIN, type Presentation } from "./presentation";

export interface Contents {
  snapshot: Snapshot;
  presentation: Presentation;
}

/** What a document can begin from: a link, a saved page, or a lesson's step. */
export interface Source {
  route: string;
  /** The same whenever this source is opened, so that its document is resumed. */
  origin: string;
  /** Rejects with a message for the reader. */
  open: () => Promise<Contents>;
  title?: string;
  /** A link's query, which stays in the address. */
  link?: string;
  /** The view of the contents at the route, to show before Python runs. */
  view?: View;
}

export const BLANK: Contents = { snapshot: { state: null, file: null }, presentation: PLAIN };

export const sameFile = (a: Uint8Array | null, b: Uint8Array | null): boolean =>
  a === b || (!!a && a.length === b?.length && a.every((byte, i) => byte === b[i]));

export class TooLarge extends Error {}

/** Deflate can grow a thousandfold, so it is fed in pieces, and stops soon after the limit. */
const PIECE_BYTES = 4096;
const NEWLINE = 10;

export function unpacked({ snapshot, presentation }: Contents): Blob {
  const given = Object.entries(presentation).filter(([, value]) => value.length > 0);
  const lines = `${JSON.stringify(Object.fromEntries(given))}\n${snapshot.state ?? ""}\n`;
  return new Blob([lines, (snapshot.file as BlobPart | null) ?? ""]);
}

export async function pack(contents: Contents): Promise<Uint8Array> {
  const stream = unpacked(contents).stream().pipeThrough(new CompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

async function inflate(packed: Uint8Array<ArrayBuffer>, limit: number): Promise<Uint8Array> {
  let [read, written] = [0, 0];
  const pieces = new ReadableStream<BufferSource>({
    pull(controller) {
      if (read >= packed.length) return controller.close();
      controller.enqueue(packed.subarray(read, read + PIECE_BYTES));
      read += PIECE_BYTES;
    },
  });
  const limiter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      written += chunk.length;
      if (written > limit) controller.error();
      else controller.enqueue(chunk);
    },
  });
  const stream = pieces.pipeThrough(new DecompressionStream("deflate")).pipeThrough(limiter);
  try {
    return new Uint8Array(await new Response(stream).arrayBuffer());
  } catch (error) {
    throw written > limit ? new TooLarge() : error;
  }
}

/** Throws if the bytes are cut, altered or too many. The state is left for Python to check. */
export async function unpack(packed: Uint8Array<ArrayBuffer>, limit: number): Promise<Contents> {
  const bytes = await inflate(packed, limit);
  const first = bytes.indexOf(NEWLINE);
  const second = bytes.indexOf(NEWLINE, first + 1);
  if (second < 0) throw new TypeError("Not a document.");
  const text = (from: number, to: number) => new TextDecoder().decode(bytes.subarray(from, to));
  const file = second + 1 < bytes.length ? bytes.slice(second + 1) : null;
  return {
    snapshot: { state: text(first + 1, second) || null, file },
    presentation: checkedPresentation(JSON.parse(text(0, first))),
  };
}
