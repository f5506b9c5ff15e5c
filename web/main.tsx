import { options, render } from "preact";
import { App } from "./App";
import { Guard } from "./controls/Guard";
import { startEmbed } from "./share/Embed";
import { isEmbed, mode } from "./work/mode";
import { startNavigation } from "./work/navigation";
import { checkStorage, isSaving, saveChanges } from "./work/saving";
import { store } from "./work/store";
import "./styles/index.css";

// Draw each reply in the task that brought it, which can save a frame.
options.debounceRendering = queueMicrotask;

store.subscribe(() => {
  if (!store.dragging) saveChanges();
  const html = document.documentElement;
  const marks = {
    engine: store.status,
    mode: mode(),
    omit: store.omitted.join(" "),
  };
  for (const [name, value] of Object.entries(marks)) {
    if (html.dataset[name] !== value) html.dataset[name] = value;
  }
  html.toggleAttribute("data-busy", store.busy || isSaving());
});
startNavigation();
checkStorage();
if (isEmbed) startEmbed();

const root = document.getElementById("app") as HTMLElement;
root.replaceChildren();
render(
  <Guard subscribe={store.subscribe} undo={() => store.travel("undo")}>
    <App />
  </Guard>,
  root,
);
