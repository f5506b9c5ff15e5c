/** The ways in for the user's data: a chosen file, a dropped file and pasted text. */
import { useState } from "preact/hooks";
import { Dialog } from "../controls/Dialog";
import { Icon } from "../controls/Icon";
import { isTyping, useWindowEvent } from "../controls/useKeys";
import type { Action } from "../engine/view";
import { openedSavedPage } from "../share/Save";
import { goTo } from "../work/navigation";
import { store } from "../work/store";

// Python holds files to the same limit, but one far past it should not even be read.
const LARGEST_FILE_MB = 100;
const ANYWAY = "Open it anyway";

const openAnyway = (action: Action, file: Uint8Array) =>
  store.dispatch({ ...action, anyway: true }, { file });

/** Data that are refused leave the work as it was, but may only need to be read another way. */
async function open(name: string, pasted: boolean, file: Uint8Array): Promise<string | null> {
  const action = { id: "open", name, pasted };
  const message = await store.dispatch(action, { file });
  const act = () => openAnyway(action, file);
  store.set({ remedy: message && file.length > 0 ? { message, label: ANYWAY, act } : undefined });
  return message;
}

async function openFile(file: File): Promise<void> {
  if (await openedSavedPage(file)) return;
  if (file.size > LARGEST_FILE_MB * 1e6) {
    const remedy = "Save only the rows and columns that you need.";
    store.set({ message: `${file.name} is over the limit of ${LARGEST_FILE_MB} MB. ${remedy}` });
    return;
  }
  try {
    const content = new Uint8Array(await file.arrayBuffer());
    goTo("workbench");
    open(file.name, false, content);
  } catch (error) {
    store.set({ message: `${file.name} could not be read. ${(error as Error).message}` });
  }
}

const openText = (text: string) => open("Pasted data", true, new TextEncoder().encode(text));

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

function PasteDialog({ onClose }: { onClose: () => void }) {
  const [text, setText] = useState("");
  const [problem, setProblem] = useState("");
  const submit = async () => {
    const refusal = await openText(text);
    if (!refusal) return onClose();
    store.set({ message: "" });
    setProblem(refusal);
  };
  const insist = () => {
    store.remedy?.act();
    onClose();
  };
  const startTyping = () => {
    store.dispatch({ id: "blank" });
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
      {problem && (
        <p class="sentence warning" role="alert">
          {problem}
        </p>
      )}
      <div class="dialog-actions">
        <button type="button" onClick={startTyping}>
          Start an empty table
        </button>
        {problem && store.remedy?.message === problem && (
          <button type="button" onClick={insist}>
            {ANYWAY}
          </button>
        )}
        <button type="button" class="primary" onClick={submit}>
          Fit these data
        </button>
      </div>
    </Dialog>
  );
}

export function PasteButton() {
  const [isOpen, setOpen] = useState(false);
  useWindowEvent("paste", (event) => {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    const blockIntoGrid = /\n./.test(text) && (event.target as Element).closest?.(".grid");
    if (document.querySelector("dialog[open]") || (isTyping(event) && !blockIntoGrid)) return;
    event.preventDefault();
    const file = event.clipboardData?.files[0];
    if (file && !text) openFile(file);
    else openText(text);
  });
  return (
    <>
      <button type="button" onClick={() => setOpen(true)}>
        Paste or type
      </button>
      {isOpen && <PasteDialog onClose={() => setOpen(false)} />}
    </>
  );
}

/** A file can be dropped anywhere, on any page. */
export function DropZone() {
  const [over, setOver] = useState(false);
  useWindowEvent("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    setOver(true);
  });
  useWindowEvent("dragleave", (event) => event.relatedTarget || setOver(false));
  useWindowEvent("drop", (event) => {
    setOver(false);
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    openFile(file);
  });
  return over ? <div class="drop-zone">Drop the file to fit it</div> : null;
}
