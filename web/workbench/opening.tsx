/** The ways in for the user's data: a chosen file, a dropped file and pasted text. */

import { useState } from "preact/hooks";
import { Dialog } from "../controls/Dialog";
import { Icon } from "../controls/Icon";
import { Problem } from "../controls/Problem";
import { isTyping, useWindowEvent } from "../controls/useKeys";
import { adopt } from "../work/library";
import { WORK_FILE } from "../work/links";
import { goTo } from "../work/navigation";
import { notice } from "../work/notice";
import { isFitlensPage, savedIn } from "../work/savedPage";
import { store } from "../work/store";
import { startTyping } from "./table/DataTable";

// Python holds files to the same limit, but one far past it should not even be read.
const LARGEST_FILE_MB = 100;
const ANYWAY = "Open it anyway";

const start = (name: string, pasted: boolean, file: Uint8Array, anyway = false) =>
  store.change({ kind: "start", action: { id: "open", name, pasted, anyway }, file });

/** Data that are refused leave the work as it was, but may only need to be read another way. */
async function open(name: string, pasted: boolean, file: Uint8Array): Promise<void> {
  const refusal = await start(name, pasted, file);
  const act = () => start(name, pasted, file, true);
  if (refusal && file.length > 0) notice.show(refusal, { label: ANYWAY, act });
}

/** Each document in a saved page joins Recent work, and the first comes on screen. */
async function openSavedPage(file: File): Promise<void> {
  const sources = (await savedIn(file)).filter(({ route }) => route !== "home");
  if (sources.length === 0) {
    const remedy = "“Save offline copy” writes one with.";
    return notice.show(`${file.name} is a page of Fitlens with no work in it. ${remedy}`);
  }
  const documents = await Promise.all(sources.map(adopt));
  const problem = documents.find((document) => document.problem)?.problem;
  const first = documents.findIndex((document) => !document.problem);
  if (first >= 0) goTo(sources[first].route, documents[first]);
  if (problem) notice.show(problem);
  else if (sources.length > 1)
    notice.tell(`The rest of the work in ${file.name} is in Recent work.`);
}

/** The message for a file that is over the limit. */
export function whyTooLarge({ name, size }: File): string | undefined {
  if (size <= LARGEST_FILE_MB * 1e6) return undefined;
  const remedy = "Save only the rows and columns that you need.";
  return `${name} is over the limit of ${LARGEST_FILE_MB} MB. ${remedy}`;
}

/** Homework that was handed in, or has come back, ends with a link to itself. */
async function openWork(file: File): Promise<void> {
  const text = await file.slice(0, 2e6).text();
  location.hash = `#/workbench?${text.slice(text.lastIndexOf("?") + 1).trim()}`;
}

async function openFile(file: File): Promise<void> {
  try {
    if (await isFitlensPage(file)) return await openSavedPage(file);
    if ((await file.slice(0, WORK_FILE.length).text()) === WORK_FILE) return await openWork(file);
    const refusal = whyTooLarge(file);
    if (refusal) return notice.show(refusal);
    const content = new Uint8Array(await file.arrayBuffer());
    goTo("workbench");
    open(file.name, false, content);
  } catch (error) {
    notice.show(`${file.name} could not be read. ${(error as Error).message}`);
  }
}

const PASTED = "Pasted data";
const asBytes = (text: string) => new TextEncoder().encode(text);

export function OpenButton() {
  return (
    <label class="button primary">
      <Icon name="open" />
      Open data
      <input
        type="file"
        class="visually-hidden"
        onChange={async ({ currentTarget }) => {
          if (currentTarget.files?.[0]) await openFile(currentTarget.files[0]);
          currentTarget.value = "";
        }}
      />
    </label>
  );
}

interface PasteProps {
  text: string;
  setText: (text: string) => void;
  onClose: () => void;
}

function PasteDialog({ text, setText, onClose }: PasteProps) {
  const [problem, setProblem] = useState("");
  const submit = async (anyway: boolean) => {
    const refusal = await start(PASTED, true, asBytes(text), anyway);
    if (!refusal) {
      setText("");
      return onClose();
    }
    notice.dismiss();
    setProblem(refusal);
  };
  const startEmptyTable = () => {
    startTyping();
    store.change({ kind: "start", action: { id: "blank" } });
    onClose();
  };
  return (
    <Dialog title="Paste or type your data" onClose={onClose}>
      <label class="stack">
        Two or more columns, from a spreadsheet or a text file. Names go in the first row.
        <textarea
          rows={10}
          wrap="off"
          autofocus
          spellcheck={false}
          placeholder={"Hours\tScore\n2\t61\n5\t74\n9\t88"}
          value={text}
          onInput={({ currentTarget }) => {
            setText(currentTarget.value);
            setProblem("");
          }}
        />
      </label>
      <Problem text={problem} />
      <div class="dialog-actions">
        <button type="button" class="primary" onClick={() => submit(false)}>
          Fit these data
        </button>
        {problem && text && (
          <button type="button" onClick={() => submit(true)}>
            {ANYWAY}
          </button>
        )}
        <button type="button" onClick={startEmptyTable}>
          Start an empty table
        </button>
      </div>
    </Dialog>
  );
}

export function PasteButton() {
  const [isOpen, setOpen] = useState(false);
  // What was typed outlasts the dialog, which one key can close.
  const [text, setText] = useState("");
  useWindowEvent("paste", (event) => {
    const isTaken = event.defaultPrevented || isTyping(event) || !store.shows("opening");
    if (isTaken || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    const pasted = event.clipboardData?.getData("text/plain") ?? "";
    const file = event.clipboardData?.files[0];
    if (file && !pasted) openFile(file);
    else open(PASTED, true, asBytes(pasted));
  });
  return (
    <>
      <button type="button" onClick={() => setOpen(true)}>
        Paste or type
      </button>
      {isOpen && <PasteDialog text={text} setText={setText} onClose={() => setOpen(false)} />}
    </>
  );
}

/** A file can be dropped anywhere, on any page. It is fitted, unless the page has its own use. */
export function DropZone({
  words = "Drop the file to fit it",
  take = ({ files }: DataTransfer): unknown => openFile(files[0]),
}) {
  const [over, setOver] = useState(false);
  useWindowEvent("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    setOver(store.shows("opening"));
  });
  useWindowEvent("dragleave", (event) => event.relatedTarget || setOver(false));
  useWindowEvent("drop", (event) => {
    setOver(false);
    if (!event.dataTransfer?.files[0]) return;
    event.preventDefault();
    if (store.shows("opening")) take(event.dataTransfer);
  });
  return over ? <div class="drop-zone">{words}</div> : null;
}
