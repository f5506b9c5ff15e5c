/** Names for documents, and for what they began from. */

const inLetters = (words: Uint32Array) => Array.from(words, (word) => word.toString(36)).join("");

export const newId = (): string => inLetters(crypto.getRandomValues(new Uint32Array(2)));

/** A short name that the same text always gets: two multiplicative hashes, in the way of FNV-1a. */
export function fingerprint(text: string): string {
  const words = Uint32Array.of(0x811c9dc5, text.length);
  for (let i = 0; i < text.length; i++) {
    words[0] = Math.imul(words[0] ^ text.charCodeAt(i), 0x01000193);
    words[1] = Math.imul(words[1] ^ words[0], 0x5bd1e995);
  }
  return inLetters(words);
}

/** Packed text ends in its checksum, so its end and its length make a name for it. */
export const packedName = (packed: string): string => `${packed.length} ${packed.slice(-24)}`;
