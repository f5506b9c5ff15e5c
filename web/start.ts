/** Starts Fitlens, unless the browser is too old for it, which then keeps the static page. */
import { TOO_OLD } from "./engine/browsers";

// The last features to arrive in each of the oldest browsers supported.
const isSupported =
  "WebAssembly" in window &&
  "DecompressionStream" in window &&
  "toSorted" in [] &&
  CSS.supports("selector(:has(a))") &&
  CSS.supports("color", "color-mix(in srgb, red, red)");

if (isSupported) {
  import("./main");
} else {
  const notice = Object.assign(document.createElement("p"), { textContent: TOO_OLD });
  notice.setAttribute("role", "alert");
  notice.className = "sentence warning";
  document.querySelector("#app h1")?.after(notice);
  document.documentElement.dataset.engine = "failed";
}
