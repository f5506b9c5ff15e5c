/** The work that this browser keeps: from other tabs, and from links visited before. */
import { useState } from "preact/hooks";
import { Dialog } from "../controls/Dialog";
import { resolveRoute } from "../engine/routes";
import { isFramed } from "../work/desk";
import { visit } from "../work/navigation";
import { forgetAll, type Kept, parcelOf, recall } from "../work/storage";

/** Tabs that took up the same work each have a record of it. */
function distinct(records: Kept[]): Kept[] {
  const keys = records.map(({ page, state, fileId, title }) => [page, state, fileId, title].join());
  return records.filter((_, place) => keys.indexOf(keys[place]) === place);
}

const when = (time: number) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export function KeptWork() {
  const [records, setRecords] = useState<Kept[] | null>(null);
  const [sure, setSure] = useState(false);
  const list = async () => {
    setSure(false);
    setRecords(distinct(await recall().catch(() => [])));
  };
  const open = async (record: Kept) => visit(resolveRoute(record.route), await parcelOf(record));
  if (isFramed) return null;
  return (
    <>
      <button type="button" class="quiet" onClick={list}>
        Recent work
      </button>
      {records && (
        <Dialog title="Recent work" onClose={() => setRecords(null)}>
          <p>
            {records.length > 0
              ? "This is kept in this browser only. On a shared computer, forget it when you leave."
              : "No work is kept in this browser."}
          </p>
          <ul class="kept">
            {records.map((record) => (
              <li key={[record.page, record.source, record.writer].join()}>
                <button type="button" onClick={() => open(record)}>
                  <b>{record.title}</b> <span>{when(record.time)}</span>
                </button>
              </li>
            ))}
          </ul>
          {records.length > 0 && (
            <button type="button" onClick={() => (sure ? forgetAll().then(list) : setSure(true))}>
              {sure ? "Yes, forget it all for good" : "Forget all"}
            </button>
          )}
        </Dialog>
      )}
    </>
  );
}
