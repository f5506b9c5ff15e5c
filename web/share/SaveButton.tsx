import { useRef } from "preact/hooks";
import { Icon } from "../controls/Icon";
import { useWindowEvent } from "../controls/useKeys";
import { DownloadButton } from "../export/deliver";
import { offlineCopy } from "./offlineCopy";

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
      <DownloadButton class="quiet" file={() => offlineCopy()}>
        <Icon name="save" />
        <span class="roomy">Save offline copy</span>
      </DownloadButton>
    </div>
  );
}
