/** "Save offline copy", and opening such a copy as a file. */
import { useRef } from "preact/hooks";
import { Icon } from "../controls/Icon";
import { useWindowEvent } from "../controls/useKeys";
import { DownloadButton } from "../export/deliver";
import { fileName } from "../export/Report";
import { still } from "../export/staticView";
import { currentParcel, currentTitle } from "../work/current";
import { visit } from "../work/navigation";
import { present } from "../work/present";
import { isFitlensPage, readSavedPage, savedPage } from "../work/saved";
import { store } from "../work/store";

export async function offlineCopy(): Promise<File> {
  // Ctrl+S can come while a cell is being typed in, which counts only once it loses the focus.
  const focused = document.activeElement as HTMLElement;
  focused.blur();
  focused.focus({ preventScroll: true });
  await store.desk.loaded;
  await store.settled();
  const { route, whole: view } = store;
  const [title, parcel] = [currentTitle(), currentParcel()];
  const { hidden, instructions } = parcel.presentation;
  const scene = view ? present(view, hidden, []).scene : undefined;
  const page = await savedPage(route, {
    title,
    parcel,
    view,
    still: still(title, scene, instructions),
  });
  const name = fileName(route === "home" ? title : `Fitlens ${title}`);
  return new File([page], `${name}.html`, { type: "text/html" });
}

export function SaveButton() {
  const holder = useRef<HTMLDivElement>(null);
  useWindowEvent("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || event.shiftKey) return;
    if (event.key.toLowerCase() !== "s") return;
    event.preventDefault();
    if (!event.repeat) holder.current?.querySelector("button")?.click();
  });
  return (
    <div class="save" ref={holder}>
      <DownloadButton class="quiet" file={offlineCopy}>
        <Icon name="save" />
        <span class="roomy">Save offline copy</span>
      </DownloadButton>
    </div>
  );
}

/** Whether the file was a page of Fitlens. If so, its work is open, or a message says why not. */
export async function openedSavedPage(file: File): Promise<boolean> {
  if (!(await isFitlensPage(file).catch(() => false))) return false;
  try {
    const { route, parcel } = await readSavedPage(file);
    visit(route, parcel);
  } catch (error) {
    store.set({ message: (error as Error).message });
  }
  return true;
}
