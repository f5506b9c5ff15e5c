/** Runs a lesson on two columns of a file or a workbench document, as a document of its own. */

import { useEffect, useRef, useState } from "preact/hooks";
import { Dialog } from "../controls/Dialog";
import { Icon } from "../controls/Icon";
import { Problem } from "../controls/Problem";
import type { Snapshot } from "../engine/engine";
import { stepsOf } from "../engine/routes";
import type { ColumnChoice, LessonData, LessonView } from "../engine/view";
import { byId, recent } from "../work/library";
import { isEmbed } from "../work/mode";
import { goTo, ownDocument } from "../work/navigation";
import { type DocumentRecord, nameOf } from "../work/record";
import { store } from "../work/store";
import { whyTooLarge } from "../workbench/opening";
import { lessonOn, setTrail } from "./carrying";
import { lessonAt } from "./course";

/** A table as the workbench has it, and what a lesson would take from it. */
interface Table {
  name: string;
  /** The document that it is, if it is not a file just opened. */
  id?: string;
  snapshot: Snapshot;
  data: LessonData;
}

async function withColumns(table: Omit<Table, "data">, choice: ColumnChoice = {}): Promise<Table> {
  const query = { id: "lesson_data", ...choice } as const;
  return { ...table, data: await store.queue.engine.ask("workbench", table.snapshot, query) };
}

/** The workbench reads the file, but no document is made of it. */
async function fromFile(chosen: File): Promise<Table> {
  const refusal = whyTooLarge(chosen);
  if (refusal) throw new Error(refusal);
  const { name } = chosen;
  const file = new Uint8Array(await chosen.arrayBuffer());
  const action = { id: "open", name, pasted: false } as const;
  const reply = await store.queue.engine.step("workbench", { state: null, file }, action);
  if ("error" in reply) throw new Error(reply.error);
  return withColumns({ name, snapshot: { state: reply.state, file } });
}

async function fromDocument(id: string): Promise<Table> {
  const document = await byId("workbench", id);
  if (!document) throw new Error("That work is no longer in this browser.");
  return withColumns({ name: nameOf(document), id, snapshot: document.present });
}

function begin({ name, data: { state } }: Table): void {
  const [route] = stepsOf(store.route);
  if (state) goTo(route, lessonOn(route, { name, state }));
}

interface MenuProps {
  label: string;
  value: string;
  options: [string, string][];
  onChange: (value: string) => void;
}

function Menu({ label, value, options, onChange }: MenuProps) {
  return (
    <div class="control">
      <label for={label}>{label}</label>
      <select id={label} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {options.map(([option, text]) => (
          <option key={option} value={option} disabled={!option}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}

function Chooser({ onClose }: { onClose: () => void }) {
  const [records, setRecords] = useState<DocumentRecord[]>([]);
  const [table, setTable] = useState<Table>();
  const [problem, setProblem] = useState("");
  const [isReading, setReading] = useState(false);
  const latest = useRef<Promise<Table>>(null);
  const take = async (reading: Promise<Table>) => {
    latest.current = reading;
    setReading(true);
    const found = await reading.catch((error: Error) => error);
    if (latest.current !== reading) return;
    setTable(found instanceof Error ? undefined : found);
    setProblem(found instanceof Error ? found.message : found.data.state ? "" : found.data.remark);
    setReading(false);
  };
  useEffect(() => {
    recent().then((all) => setRecords(all.filter(({ page }) => page === "workbench")));
  }, []);
  const leave = (go: () => void) => () => {
    setTrail({});
    go();
    onClose();
  };
  const menu = (table: Table, axis: "x" | "y") => (
    <Menu
      label={`${axis.toUpperCase()} variable`}
      value={table.data[axis]}
      options={table.data.columns}
      onChange={(column) =>
        take(withColumns(table, { x: table.data.x, y: table.data.y, [axis]: column }))
      }
    />
  );

  return (
    <Dialog title="Use your own data" onClose={onClose}>
      <p>
        The lesson takes two columns, and they stay on this device. Your progress on the example is
        kept apart.
      </p>
      <div class="controls">
        <label class="button">
          <Icon name="open" />
          Open data
          <input
            type="file"
            class="visually-hidden"
            onChange={async ({ currentTarget }) => {
              if (currentTarget.files?.[0]) await take(fromFile(currentTarget.files[0]));
              currentTarget.value = "";
            }}
          />
        </label>
        {records.length > 0 && (
          <Menu
            label="From the workbench"
            value={table?.id ?? ""}
            options={[
              ["", "Choose your work"],
              ...records.map((one): [string, string] => [one.id, nameOf(one)]),
            ]}
            onChange={(id) => take(fromDocument(id))}
          />
        )}
      </div>
      {table && (
        <div class="controls">
          {menu(table, "x")}
          {menu(table, "y")}
        </div>
      )}
      <p class="sentence note" role="status">
        {isReading ? "Reading…" : table?.data.state && `${table.name}. ${table.data.remark}`}
      </p>
      <Problem text={problem} />
      <div class="dialog-actions">
        <button
          type="button"
          class="primary"
          disabled={isReading || !table?.data.state}
          onClick={table && leave(() => begin(table))}
        >
          Start the lesson
        </button>
        {(store.view as LessonView | null)?.own_title && (
          <button type="button" onClick={leave(() => goTo(store.route, ownDocument(store.route)))}>
            Back to the example
          </button>
        )}
      </div>
    </Dialog>
  );
}

export function OwnDataButton() {
  const [isOpen, setOpen] = useState(false);
  if (!lessonAt(store.route)?.takes_data || isEmbed) return null;
  return (
    <>
      <button type="button" class="quiet" onClick={() => setOpen(true)}>
        Use your data
      </button>
      {isOpen && <Chooser onClose={() => setOpen(false)} />}
    </>
  );
}
