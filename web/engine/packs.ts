/** Where Python's files live in the page, and how a pack is unpacked there. */

export const LIBRARY = "/lib/python3.14";

/** The packs that may follow start-up, in the order in which a missing module asks for them. */
export const LATER_PACKS = ["extra", "rest", "workbooks"] as const;
export type PackName = "numpy" | "core" | (typeof LATER_PACKS)[number];

interface Files {
  mkdirTree(path: string): void;
  writeFile(path: string, data: Uint8Array, options: object): void;
}

/** A pack is one line of JSON giving each file's size, then the files end to end. */
export function unpack(files: Files, pack: Uint8Array): string[] {
  let offset = pack.indexOf("\n".charCodeAt(0)) + 1;
  const sizes: Record<string, number> = JSON.parse(
    new TextDecoder().decode(pack.subarray(0, offset)),
  );
  const folders = new Set<string>();
  return Object.entries(sizes).map(([name, size]) => {
    const path = `${LIBRARY}/${name}`;
    const folder = path.slice(0, path.lastIndexOf("/"));
    if (!folders.has(folder)) files.mkdirTree(folder);
    folders.add(folder);
    files.writeFile(path, pack.subarray(offset, offset + size), { canOwn: true });
    offset += size;
    return path;
  });
}
