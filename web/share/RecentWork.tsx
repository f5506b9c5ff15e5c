/** The documents that this browser keeps, to reopen, rename or delete. */

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Dialog } from "../controls/Dialog";
import { Icon, IconButton } from "../controls/Icon";
import { Problem } from "../controls/Problem";
import { resolveRoute } from "../engine/routes";
import * as library from "../work/library";
import { isFramed } from "../work/mode";
import { goTo } from "../work/navigation";
import { LONGEST } from "../work/presentation";
import { type DocumentRecord, nameOf } from "../work/record";
import { store } from "../work/store";

const KINDS: Record<string, string> = { workbench: "Workbench", marking: "Marking" };

function about({ id, page, assigned, edited }: DocumentRecord): string {
  const kind = assigned ? "Assignment" : (KINDS[page] ?? "Lesson");
  const style = { dateStyle: "medium", timeStyle: "short" } as const;
  const when = edited
    ? new Date(edited).toLocaleString(undefined, style)
    : "not in the browser’s storage";
  return [kind, when, id === store.document.id && "open now"].filter(Boolean).join(" · ");
}

interface RowProps {
  record: DocumentRecord;
  onOpen: () => void;
  onChange: (change: Promise<void>) => void;
}

function Row({ record, onOpen, onChange }: RowProps) {
  const [doing, setDoing] = useState<"renaming" | "deleting" | null>(null);
  const row = useRef<HTMLLIElement>(null);
  const name = nameOf(record);
  const done = () => {
    setDoing(null);
    queueMicrotask(() => row.current?.querySelector("button")?.focus());
  };
  useLayoutEffect(() => {
    row.current?.querySelector<HTMLElement>("[data-first]")?.focus();
    row.current?.querySelector("input")?.select();
  }, [doing]);
  const rename = (event: SubmitEvent) => {
    event.preventDefault();
    onChange(library.rename(record.id, row.current?.querySelector("input")?.value.trim() ?? ""));
    done();
  };
  // Cancel takes the place of the button that was pressed, so that a double click deletes nothing.
  return (
    <li ref={row}>
      {doing === "renaming" && (
        <form onSubmit={rename}>
          <input
            type="text"
            aria-label="Name"
            data-first
            maxLength={LONGEST.title}
            defaultValue={name}
          />
          <button type="submit" class="primary">
            Save
          </button>
          <button type="button" onClick={done}>
            Cancel
          </button>
        </form>
      )}
      {doing === "deleting" && (
        <>
          <p>Delete “{name}” for good?</p>
          <button type="button" onClick={() => onChange(library.remove(record.id))}>
            Yes, delete
          </button>
          <button type="button" data-first onClick={done}>
            Cancel
          </button>
        </>
      )}
      {!doing && (
        <>
          <button type="button" class="quiet reopen" onClick={onOpen}>
            <b>{name}</b> <span>{about(record)}</span>
          </button>
          <IconButton icon="rename" label="Rename" onClick={() => setDoing("renaming")} />
          <IconButton icon="delete" label="Delete" onClick={() => setDoing("deleting")} />
        </>
      )}
    </li>
  );
}

function List({ onClose }: { onClose: () => void }) {
  const [records, setRecords] = useState<DocumentRecord[]>();
  const [problem, setProblem] = useState("");
  const [forgetting, setForgetting] = useState(false);
  const status = useRef<HTMLParagraphElement>(null);
  const listAfter = async (change?: Promise<void>) => {
    setProblem("");
    await change?.catch(() => setProblem("The browser would not store that change. Try again."));
    setRecords(await library.recent());
    setForgetting(false);
    // The button that had the focus may have gone with its row.
    queueMicrotask(() => document.activeElement === document.body && status.current?.focus());
  };
  useEffect(() => void listAfter(), []);
  const open = ({ id, page, route }: DocumentRecord) => {
    const step = resolveRoute(route);
    goTo(
      step,
      library.byId(page, id).then((found) => found ?? library.missing(step)),
    );
    onClose();
  };
  if (!records) return null;
  return (
    <>
      <p role="status" tabIndex={-1} ref={status}>
        {records.length > 0
          ? "This is kept in this browser only. On a shared computer, forget it when you leave."
          : "No work is kept in this browser."}
      </p>
      <Problem text={problem} />
      <ul class="recent">
        {records.map((record) => (
          <Row key={record.id} record={record} onOpen={() => open(record)} onChange={listAfter} />
        ))}
      </ul>
      {records.length > 0 && !isFramed && (
        <div class="group">
          <button type="button" onClick={() => setForgetting(!forgetting)}>
            {forgetting ? "No, keep it" : "Forget all"}
          </button>
          {forgetting && (
            <button type="button" onClick={() => listAfter(library.remove())}>
              Yes, forget it all for good
            </button>
          )}
        </div>
      )}
    </>
  );
}

export function RecentWork() {
  const [isOpen, setOpen] = useState(false);
  const close = () => setOpen(false);
  return (
    <>
      <button type="button" class="quiet" onClick={() => setOpen(true)}>
        <Icon name="recent" />
        <span class="roomy">Recent work</span>
      </button>
      {isOpen && (
        <Dialog title="Recent work" onClose={close}>
          <List onClose={close} />
        </Dialog>
      )}
    </>
  );
}
