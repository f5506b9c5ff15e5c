/** What leaves the device. Python builds it from what was chosen to go: never the user's file. */
import { useLayoutEffect, useState } from "preact/hooks";
import { homeAddress } from "../engine/assets";
import type { SharedTable } from "../engine/view";
import { BLANK, type Contents } from "../work/contents";
import type { WorkDocument } from "../work/document";
import { LARGEST_UNPACKED_MB, linkHash, type Mode } from "../work/links";
import { isAssignment } from "../work/presentation";
import { store } from "../work/store";

export interface Choice {
  /** The file's columns to send besides those in use. */
  columns: number[] | "all";
  /** Without answers, what goes is a starting point: no lesson's answers, and no earlier base. */
  answers: boolean;
  /** Whether to send a lesson as it first opens, with nothing of the sharer's but its data. */
  blank?: boolean;
}

export interface Outgoing {
  /** Absent while they are being made, or if they cannot be. */
  contents?: Contents;
  /** The rows and columns that go, and those that could, if the data are the user's. */
  table?: SharedTable | null;
  tooLarge?: boolean;
  problem?: string;
}

export interface Link extends Pick<Outgoing, "tooLarge" | "problem"> {
  /** Empty while it is being made. */
  address: string;
}

/** An instructor's own answers must not go out with the assignment. */
export const isSettingAssignment = ({ presentation, assigned }: WorkDocument): boolean =>
  isAssignment(presentation) && !assigned;

/**
 * A document as it is, but for a marking, which never leaves. What an embed left out comes back in
 * a link or saved page made from it.
 */
export const whole = ({ page, present, presentation }: WorkDocument): Contents => ({
  snapshot: page === "marking" ? BLANK.snapshot : present,
  presentation: { ...presentation, omitted: [] },
});

export async function outgoing(
  document: WorkDocument,
  { columns, answers, blank }: Choice,
  largestMb = LARGEST_UNPACKED_MB,
): Promise<Outgoing> {
  const { snapshot, presentation } = whole(document);
  const { engine } = store.queue;
  if (snapshot.state === null) return { contents: { ...BLANK, presentation } };
  if (document.page !== "workbench") {
    const id = blank ? "starting_point" : answers ? null : "without_answers";
    const state = id ? await engine.ask(document.route, snapshot, { id }) : snapshot.state;
    return { contents: { snapshot: { state, file: null }, presentation } };
  }
  const query = { id: "share", columns, base: answers, most_bytes: largestMb * 1e6 } as const;
  const { state, file, table } = await engine.ask("workbench", snapshot, query);
  if (state === null) return { table, tooLarge: true };
  const bytes = file === null ? null : new TextEncoder().encode(file);
  return { table, contents: { snapshot: { state, file: bytes }, presentation } };
}

/** The latest result of slow work, and whether it is for the present inputs. */
function useLatest<T>(work: () => Promise<T>, inputs: unknown[]): [T | undefined, boolean] {
  const [made, setMade] = useState<{ result: T; inputs: unknown[] }>();
  useLayoutEffect(() => {
    let wanted = true;
    work().then((result) => wanted && setMade({ result, inputs }));
    return () => {
      wanted = false;
    };
  }, inputs);
  return [made?.result, !!made?.inputs.every((input, i) => input === inputs[i])];
}

/** What would go of the document on screen. Contents made for an earlier choice are never given. */
export function useOutgoing(choice: Choice): Outgoing {
  const { document, snapshot } = store;
  const failed = (error: Error): Outgoing => ({ problem: error.message });
  const [made, isFresh] = useLatest(
    () => outgoing(document, choice).catch(failed),
    [snapshot, JSON.stringify(choice)],
  );
  if (!made || !isFresh) return { table: made?.table };
  const { presentation } = whole(document);
  return { ...made, contents: made.contents && { ...made.contents, presentation } };
}

export function useLink(
  { contents, tooLarge, problem }: Outgoing,
  mode?: Mode,
  base = homeAddress,
): Link {
  const { route } = store;
  const [hash, isFresh] = useLatest(
    async () => contents && linkHash(route, contents, mode),
    [route, mode, contents?.snapshot, JSON.stringify(contents?.presentation)],
  );
  const address = isFresh && hash ? base + hash : "";
  return { address, problem, tooLarge: tooLarge || (isFresh && hash === null) };
}
