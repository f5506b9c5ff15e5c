/** What differs between the browsers that Fitlens meets. */

export const TOO_OLD =
  "This browser is too old for Fitlens, or has WebAssembly turned off. " +
  "It needs Chrome or Edge 111, Safari 16.4 or Firefox 121, or later.";

/**
 * Before version 26, iOS can crash the tab when Pyodide uses wasm-gc. An iPad calls itself a Mac,
 * and only the page can see its touch screen. Only Safari gives the true version.
 */
export function crashesWithWasmGc({ userAgent, maxTouchPoints }: Navigator): boolean {
  const isIos =
    /iPhone|iPad|iPod/.test(userAgent) || (/Macintosh/.test(userAgent) && maxTouchPoints > 1);
  return isIos && Number(userAgent.match(/Version\/(\d+)/)?.[1] ?? 0) < 26;
}
