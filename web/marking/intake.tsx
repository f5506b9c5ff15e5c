/** The ways in for submissions: chosen files, dropped files or folders, and pasted links. */

import { useState } from "preact/hooks";
import { Dialog } from "../controls/Dialog";
import { Icon } from "../controls/Icon";
import { Problem } from "../controls/Problem";
import { isTyping, useWindowEvent } from "../controls/useKeys";
import type { MarkingView } from "../engine/view";
import { outgoing } from "../share/outgoing";
import { announce } from "../work/changes";
import { byId, recent } from "../work/library";
import { linkHash } from "../work/links";
import { notice } from "../work/notice";
import { store } from "../work/store";

const MOST_OWN_ASSIGNMENTS = 5;

type Named = [path: string, file: File];

/** How many deliveries are being read, before Python's queue has them. */
export let reading = 0;

/** Links to the latest assignments that were set in this browser, to mark against. */
async function ownAssignments(): Promise<string[]> {
  const records = (await recent()).filter(
    ({ page, state, assigned }) => page === "workbench" && state && !assigned,
  );
  const own = records.filter(({ origin }) => !/^(link|marking) /.test(origin));
  const places = await store.ask({ id: "setters", states: own.map(({ state }) => `${state}`) });
  const links = places.slice(0, MOST_OWN_ASSIGNMENTS).map(async (place) => {
    const document = await byId("workbench", own[place].id);
    const going = document && (await outgoing(document, { columns: [], answers: false }));
    return going?.contents && linkHash("workbench", going.contents);
  });
  const made = await Promise.all(links.map((link) => link.catch(() => null)));
  return made.flatMap((link) => link || []).reverse();
}

/** The document's file has a line for each entry, and one that it has already is not added. */
const withLines = (lines: string) => (file: Uint8Array | null) => {
  const text = new TextDecoder().decode(file ?? undefined) + lines;
  return new TextEncoder().encode([...new Set(text.split("\n"))].join("\n"));
};

/** Resolves to null, or to why nothing was taken in. */
async function receive(files: Named[], pasted = "", against = ""): Promise<string | null> {
  const { visit } = store;
  reading++;
  announce();
  try {
    await store.settled();
    const { most_bytes, limits } = store.view as MarkingView;
    const bytes = new Blob(files.map(([, file]) => file));
    if (bytes.size > most_bytes) throw new Error(`These files are over the limit. ${limits}`);
    const own = against ? [against] : await ownAssignments();
    const sizes = files.map(([path, { size }]): [string, number] => [path, size]);
    const lines = await store.queue.engine.ask(
      "marking",
      { state: null, file: new Uint8Array(await bytes.arrayBuffer()) },
      { id: "gather", files: sizes, pasted, own },
    );
    if (visit !== store.visit) throw new Error("You left before the submissions were read.");
    const { state } = store.snapshot;
    const action = { id: "receive", against } as const;
    const refusal = await store.change({ kind: "action", action, refile: withLines(lines) });
    if (!refusal && state === store.snapshot.state) notice.tell("All of that was here already.");
    return refusal;
  } catch (error) {
    notice.show((error as Error).message);
    return notice.text;
  } finally {
    reading--;
    announce();
  }
}

/** The oldest go first, since a student's last submission is the one that counts. */
const receiveFiles = (files: Named[]) =>
  receive(files.sort(([, a], [, b]) => a.lastModified - b.lastModified));

const named = (files: FileList) => Array.from(files, (file): Named => [file.name, file]);

/** Safari unpacks a course site's zip as it arrives, so what is dropped may be a folder. */
async function filesIn(entry: FileSystemEntry): Promise<Named[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((...ends) => (entry as FileSystemFileEntry).file(...ends));
    return [[entry.fullPath.slice(1), file]];
  }
  const [reader, found] = [(entry as FileSystemDirectoryEntry).createReader(), [] as Named[][]];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (some.length === 0) return found.flat();
    found.push(...(await Promise.all(some.map(filesIn))));
  }
}

export function receiveDropped({ items, files }: DataTransfer): void {
  const entries = Array.from(items).flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some(({ isDirectory }) => isDirectory)) return void receiveFiles(named(files));
  Promise.all(entries.map(filesIn)).then(
    (found) => receiveFiles(found.flat()),
    () => notice.show("That folder could not be read. Open its files, or a zip of it."),
  );
}

function PasteLinks() {
  const [isOpen, setOpen] = useState(false);
  const [text, setText] = useState("");
  const [problem, setProblem] = useState("");
  useWindowEvent("paste", (event) => {
    if (isTyping(event) || document.querySelector("dialog[open]")) return;
    const pasted = event.clipboardData?.getData("text/plain");
    if (pasted) receive([], pasted);
    else if (event.clipboardData?.files[0]) receiveFiles(named(event.clipboardData.files));
  });
  const submit = async (pasted: string, against: string) => {
    const refusal = text.trim() ? await receive([], pasted, against) : "Paste a link first.";
    setProblem(refusal ?? "");
    if (refusal) return notice.dismiss();
    setText("");
    setOpen(false);
  };
  return (
    <>
      <button type="button" onClick={() => setOpen(true)}>
        Paste links
      </button>
      {isOpen && (
        <Dialog title="Paste links" onClose={() => setOpen(false)}>
          <label class="stack">
            Students’ links, with any text around them; or the link to the assignment that you set.
            <textarea
              rows={8}
              wrap="off"
              autofocus
              value={text}
              onInput={({ currentTarget }) => setText(currentTarget.value)}
            />
          </label>
          <Problem text={problem} />
          <div class="dialog-actions">
            <button type="button" class="primary" onClick={() => submit(text, "")}>
              Mark these
            </button>
            <button type="button" onClick={() => submit("", text)}>
              This is my assignment
            </button>
          </div>
        </Dialog>
      )}
    </>
  );
}

export function Intake({ isFirst }: { isFirst: boolean }) {
  return (
    <>
      <label class={isFirst ? "button primary" : "button"}>
        <Icon name="open" />
        Open submissions
        <input
          type="file"
          multiple
          class="visually-hidden"
          onChange={async ({ currentTarget }) => {
            if (currentTarget.files?.[0]) await receiveFiles(named(currentTarget.files));
            currentTarget.value = "";
          }}
        />
      </label>
      <PasteLinks />
    </>
  );
}
