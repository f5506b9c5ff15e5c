/** The one way out of the page: copy, download and print, each with a fallback for strict frames. */
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Dialog } from "../controls/Dialog";

/** `html` is for programs that keep formatting. It must be ours, with users' text escaped. */
export interface Clip {
  text: string;
  html?: string;
}

interface ButtonProps {
  children: ComponentChildren;
  class?: string;
  /** The button's accessible name, where its text alone does not say enough. */
  label?: string;
}

const CONFIRMATION_MS = 2000;
const LARGEST_SELECTABLE_BYTES = 2e6;
const OWN_TAB = "Open Fitlens in a tab of its own, and try again there.";

const flavours = ({ text, html }: Clip) =>
  Object.entries(html ? { "text/plain": text, "text/html": html } : { "text/plain": text });

/** Frames that refuse the Clipboard API mostly still allow the older command. */
function copyByCommand(clip: Clip): boolean {
  let copied = false;
  const fill = (event: ClipboardEvent) => {
    event.preventDefault();
    for (const [type, content] of flavours(clip)) event.clipboardData?.setData(type, content);
    copied = true;
  };
  document.addEventListener("copy", fill);
  document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return copied;
}

async function copy(clip: Clip): Promise<boolean> {
  try {
    const blobs = flavours(clip).map(([type, content]) => [type, new Blob([content], { type })]);
    await navigator.clipboard.write([new ClipboardItem(Object.fromEntries(blobs))]);
    return true;
  } catch {
    return copyByCommand(clip);
  }
}

function download(file: File): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Content that is already selected, for the user's own Copy command. */
function Selected({ clip }: { clip: Clip }) {
  const box = useRef<HTMLTextAreaElement & HTMLDivElement>(null);
  useEffect(() => {
    box.current?.focus();
    if (clip.html) getSelection()?.selectAllChildren(box.current as Node);
    else box.current?.select();
  }, [clip]);
  return clip.html ? (
    <div ref={box} class="selected" tabIndex={-1} dangerouslySetInnerHTML={{ __html: clip.html }} />
  ) : (
    <textarea ref={box} aria-label="Text to copy" rows={8} readOnly value={clip.text} />
  );
}

function FileInstead({ file }: { file: File }) {
  const [content, setContent] = useState("");
  const isPicture = file.type === "image/png";
  const fits = isPicture || file.size <= LARGEST_SELECTABLE_BYTES;
  useLayoutEffect(() => {
    const reader = new FileReader();
    reader.onload = () => setContent(reader.result as string);
    if (isPicture) reader.readAsDataURL(file);
    else if (fits) reader.readAsText(file);
  }, [file, isPicture, fits]);
  const remedy = isPicture
    ? "Right-click the picture, or touch and hold it, to copy or save it."
    : `Copy the text below into a text editor, and save it as ${file.name}.`;
  return (
    <>
      <p>The site around Fitlens may be blocking downloads. {fits ? remedy : OWN_TAB}</p>
      {content && isPicture && <img class="selected" src={content} alt={file.name} />}
      {content && !isPicture && <Selected clip={{ text: content }} />}
    </>
  );
}

/** Runs a click's work once at a time, and keeps the message of a failure. */
function useAttempt(work: () => Promise<void>) {
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState("");
  const onClick = async () => {
    if (busy) return;
    setBusy(true);
    setProblem("");
    await work().catch((error: Error) => setProblem(error.message));
    setBusy(false);
  };
  const alert = problem && (
    <span class="sentence warning delivery-note" role="alert">
      {problem}
    </span>
  );
  return { attributes: { onClick, "aria-busy": busy }, alert };
}

export function CopyButton(props: ButtonProps & { clip: () => Clip | Promise<Clip> }) {
  const [copied, setCopied] = useState(false);
  const [refused, setRefused] = useState<Clip | null>(null);
  const { attributes, alert } = useAttempt(async () => {
    const clip = await props.clip();
    if (!(await copy(clip))) return setRefused(clip);
    setCopied(true);
    setTimeout(() => setCopied(false), CONFIRMATION_MS);
  });
  return (
    <>
      <button
        type="button"
        class={`copy ${props.class ?? ""}`}
        aria-label={props.label}
        data-copied={copied || undefined}
        {...attributes}
      >
        <span>{props.children}</span>
        <span aria-hidden="true">Copied</span>
      </button>
      <span class="visually-hidden" aria-live="polite">
        {copied && "Copied"}
      </span>
      {alert}
      {refused && (
        <Dialog title="Copy it from here" onClose={() => setRefused(null)}>
          <p>The clipboard is blocked here. Press Ctrl+C or ⌘C, or touch and hold.</p>
          <Selected clip={refused} />
        </Dialog>
      )}
    </>
  );
}

/** A frame refuses a download in silence, so in a frame every download offers another way. */
export function DownloadButton(props: ButtonProps & { file: () => File | Promise<File> }) {
  const [sent, setSent] = useState<File | null>(null);
  const [helping, setHelping] = useState(false);
  const { attributes, alert } = useAttempt(async () => {
    const file = await props.file();
    download(file);
    if (window.self !== window.top) setSent(file);
  });
  return (
    <>
      <button type="button" class={props.class} aria-label={props.label} {...attributes}>
        {props.children}
      </button>
      {alert}
      {sent && (
        <span class="delivery-note" aria-live="polite">
          Look for {sent.name} in your downloads.{" "}
          <button type="button" onClick={() => setHelping(true)}>
            Nothing arrived?
          </button>
        </span>
      )}
      {sent && helping && (
        <Dialog title={sent.name} onClose={() => setHelping(false)}>
          <FileInstead file={sent} />
        </Dialog>
      )}
    </>
  );
}

/** Prints the page. A frame that forbids printing never announces it with `beforeprint`. */
export function PrintButton(props: ButtonProps & { instead: string }) {
  const { attributes, alert } = useAttempt(
    () =>
      new Promise((resolve, reject) => {
        addEventListener("beforeprint", () => resolve(), { once: true });
        print();
        const refusal = `The site around Fitlens seems to block printing. ${props.instead}`;
        setTimeout(() => reject(new Error(refusal)), CONFIRMATION_MS / 2);
      }),
  );
  return (
    <>
      <button type="button" class={props.class} aria-label={props.label} {...attributes}>
        {props.children}
      </button>
      {alert}
    </>
  );
}
