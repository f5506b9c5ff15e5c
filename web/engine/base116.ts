/**
 * Bytes as text for a script element: six bytes in seven ASCII characters, where base64 takes eight.
 * The digits leave out what an HTML parser, a host or an editor may alter, drop or act on.
 */
const AVOIDED = "\0\t\n\v\f\r\x1a\x1b <&\x7f";
const DIGITS = Uint8Array.from({ length: 128 }, (_, code) => code).filter(
  (code) => !AVOIDED.includes(String.fromCharCode(code)),
);
const VALUES = Uint8Array.from({ length: 128 }, (_, code) => DIGITS.indexOf(code));
/** The least base in which seven digits hold 48 bits. */
const BASE = 116;
const PAIR = BASE * BASE;
const HALF = 2 ** 24;

/** The text comes as ASCII bytes. Its last digit counts the zeros that pad the last group. */
export function toDense(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
  const groups = Math.ceil(bytes.length / 6);
  const text = new Uint8Array(7 * groups + 1);
  // Past the end, a shift or an `|` reads undefined as zero.
  const three = (at: number) => (bytes[at] << 16) | (bytes[at + 1] << 8) | bytes[at + 2];
  for (let group = 0; group < groups; group++) {
    let value = three(6 * group) * HALF + three(6 * group + 3);
    for (let place = 6; place >= 0; place--) {
      const rest = Math.floor(value / BASE);
      text[7 * group + place] = DIGITS[value - rest * BASE];
      value = rest;
    }
  }
  text[7 * groups] = DIGITS[6 * groups - bytes.length];
  return text;
}

export function fromDense(text: string): Uint8Array<ArrayBuffer> {
  const size = 6 * Math.floor(text.length / 7);
  const bytes = new DataView(new ArrayBuffer(size));
  // This runs at every start of a saved page, so the digits are paired in small whole numbers.
  const values = VALUES;
  for (let from = 0, to = 0; to < size; from += 7, to += 6) {
    const first = values[text.charCodeAt(from)];
    const second = values[text.charCodeAt(from + 1)] * BASE + values[text.charCodeAt(from + 2)];
    const third = values[text.charCodeAt(from + 3)] * BASE + values[text.charCodeAt(from + 4)];
    const fourth = values[text.charCodeAt(from + 5)] * BASE + values[text.charCodeAt(from + 6)];
    const value = (first * PAIR + second) * (PAIR * PAIR) + (third * PAIR + fourth);
    bytes.setUint16(to, value / 2 ** 32);
    bytes.setUint32(to + 2, value);
  }
  return new Uint8Array(bytes.buffer, 0, size - values[text.charCodeAt(text.length - 1)]);
}
