import { options, render } from "preact";
import { App } from "./App";
import { startEmbed } from "./share/Embed";
import { keepWork } from "./work/current";
import { isEmbed, startNavigation } from "./work/navigation";
import { store } from "./work/store";
import "./styles/index.css";

// Draw each reply in the task that brought it, which can save a frame.
options.debounceRendering = queueMicrotask;

store.subscribe(() => {
  const html = document.documentElement;
  const marks = {
    engine: store.status,
    mode: isEmbed ? "embed" : store.projector ? "projector" : "page",
    omit: store.omitted.join(" "),
  };
  for (const [name, value] of Object.entries(marks)) {
    if (html.dataset[name] !== value) html.dataset[name] = value;
  }
  html.toggleAttribute("data-busy", store.busy);
});
startNavigation();
keepWork();
if (isEmbed) startEmbed();

const root = document.getElementById("app") as HTMLElement;
root.replaceChildren();
render(<App />, root);
