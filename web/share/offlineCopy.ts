/** Copies of this page with work in them: the saved page, and an embed's preview. */
import { homeAddress, manifest, storedAsset, textOf } from "../engine/assets";
import { hashOf } from "../engine/routes";
import type { View } from "../engine/view";
import { encode } from "../engine/wire";
import { assemblePage, type PackedDocument, type PageParts } from "../export/html";
import { fileName } from "../export/Report";
import { staticHtml } from "../export/staticView";
import { type Contents, pack, unpacked } from "../work/contents";
import type { WorkDocument } from "../work/document";
import { inThisFile } from "../work/library";
import { visitTo } from "../work/navigation";
import { notice } from "../work/notice";
import { present } from "../work/present";
import { nameOf } from "../work/record";
import { LARGEST_SAVED_MB } from "../work/savedPage";
import { store } from "../work/store";
import { type Choice, isSettingAssignment, outgoing } from "./outgoing";

/** A view with more numbers than this is left out, and waits for Python. */
const MOST_VIEW_NUMBERS = 20_000;
/** Python holds one file at a time, and going back to a larger one than this would be felt. */
const LIGHT_FILE_BYTES = 1e6;

type Parts = Pick<PageParts, "title" | "staticHtml" | "assets">;

function copyOfThisPage(documents: PackedDocument[], view: View | null, parts: Parts): Blob {
  return assemblePage({
    ...parts,
    policy: document.querySelector<HTMLMetaElement>("meta[http-equiv]")?.content ?? "",
    style: textOf("style"),
    program: textOf("program"),
    manifest: textOf("manifest"),
    home: homeAddress,
    saved: { documents, view: JSON.stringify(view && encode(view, MOST_VIEW_NUMBERS)) },
  });
}

/** The view that the receiver will get. The one on screen may tell of parts that do not go. */
async function viewOf(route: string, { snapshot }: Contents): Promise<View | null> {
  const { state, file } = store.snapshot;
  if (snapshot.state === state && !file) return store.whole;
  if ((file?.length ?? 0) > LIGHT_FILE_BYTES) return null;
  const reply = await store.queue.engine.step(route, snapshot);
  return "view" in reply ? reply.view : null;
}

/** The notes on screen can quote the file's skipped lines. */
function withoutNotes(view: View): View {
  const sentences = view.scene.sentences.filter(({ tone }) => tone === "equation");
  return { ...view, scene: { ...view.scene, sentences } };
}

/** An embed as a document for `srcdoc`, which needs no server and no leave from the policy. */
export async function previewPage(route: string, contents: Contents): Promise<string> {
  const embed = { address: `${hashOf(route)}?embed`, name: "", packed: await pack(contents) };
  const view = await viewOf(route, contents).catch(() => null);
  return copyOfThisPage([embed], view, { title: "", staticHtml: "", assets: [] }).text();
}

/** The document on screen and those that this file held; from the home page, every page's. */
async function documentsToSave(): Promise<WorkDocument[]> {
  const lessons = manifest.lessons.map(({ name, steps }) => `lessons/${name}/${steps[0]}`);
  const visits = (store.route === "home" ? ["workbench", ...lessons] : []).map(visitTo);
  await Promise.all(visits.map(({ found }) => found));
  const begun = visits.map((visit) => visit.document).filter(({ present }) => present.state);
  const others = [...begun, ...(await inThisFile())].filter(({ isOfClass }) => !isOfClass);
  return [...new Set([store.document, ...others])];
}

async function toSave(one: WorkDocument, columns: Choice["columns"]) {
  const answers = !isSettingAssignment(one);
  const { contents, table } = await outgoing(one, { columns, answers }, LARGEST_SAVED_MB);
  const name = one.page === "marking" ? "Marking" : nameOf(one);
  if (!contents || unpacked(contents).size > LARGEST_SAVED_MB * 1e6) {
    throw new Error(`“${name}” is over a saved page’s limit of ${LARGEST_SAVED_MB} MB of data.`);
  }
  const isLesson = one.page !== "workbench";
  const progress = answers && contents.snapshot.state ? "with your answers" : "without answers";
  const detail = one.page === "marking" ? "without the class" : isLesson ? progress : table?.size;
  return {
    ...{ name, contents, packed: await pack(contents) },
    address: hashOf(one === store.document ? store.route : one.route),
    description: one.page === "home" ? "" : `“${name}”${detail ? ` (${detail})` : ""}`,
  };
}

/** One file that holds the product and the work. A notice says what work that is. */
export async function offlineCopy(columns: Choice["columns"] = "all"): Promise<File> {
  // Ctrl+S can come while a cell is being typed in, which counts only once it loses the focus.
  const focused = document.activeElement as HTMLElement;
  focused.blur();
  focused.focus({ preventScroll: true });
  await store.settled();
  const { route, whole } = store;
  // In place of a link, it holds what the link would.
  const documents = columns === "all" ? await documentsToSave() : [store.document];
  const leftOut: string[] = [];
  const saving = documents.map((one) =>
    toSave(one, columns).catch((error: Error) => {
      if (one === store.document) throw error;
      leftOut.push(`“${nameOf(one)}” is left out. ${error.message}`);
      return [];
    }),
  );
  const saved = (await Promise.all(saving)).flat();
  const [{ name: title, contents }] = saved;
  const view = await viewOf(route, contents);
  const { hidden, instructions } = contents.presentation;
  const shown = view ?? (whole && withoutNotes(whole));
  const stored = async (name: string): Promise<[string, Uint8Array]> => [
    name,
    await storedAsset(name),
  ];
  const page = copyOfThisPage(saved, view, {
    title,
    staticHtml: staticHtml(
      title,
      shown ? present(shown, hidden, []).scene : undefined,
      instructions,
    ),
    assets: await Promise.all(Object.keys(manifest.assets).map(stored)),
  });
  const held = ["Fitlens", ...saved.flatMap(({ description }) => description || [])];
  const list = new Intl.ListFormat("en-GB").format(held);
  const report = [`The saved page holds ${list}, and no other work.`, ...leftOut].join(" ");
  if (leftOut.length > 0) notice.show(report);
  else notice.tell(report);
  const name = fileName(route === "home" ? title : `Fitlens ${title}`);
  return new File([page], `${name}.html`, { type: "text/html" });
}
