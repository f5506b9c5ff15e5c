/** Handing work in: as a link, as a report or, if it has questions, as a small file. */
import { useState } from "preact/hooks";
import { Dialog } from "../controls/Dialog";
import { homeAddress } from "../engine/assets";
import type { HomeworkSheet } from "../engine/view";
import { CopyButton, DownloadButton } from "../export/deliver";
import { fileName, openReport } from "../export/Report";
import { optionsOf, sheetOnScreen } from "../homework/Sheet";
import { linkHash, WORK_FILE } from "../work/links";
import { store } from "../work/store";
import { Selectable } from "./fields";
import { LinkBox, whenMade } from "./LinkBox";
import { type Choice, outgoing, useLink, useOutgoing } from "./outgoing";

/** The instructor chose an assignment's columns, and gets them all back. */
const choice = (): Choice => ({ columns: store.document.assigned ? "all" : [], answers: true });

/** A few lines for people, and then the link, which is all that the marker reads. */
async function workFile({ name, student_id }: HomeworkSheet): Promise<File> {
  const { contents } = await outgoing(store.document, choice());
  const hash = contents && (await linkHash("workbench", contents));
  if (!hash) throw new Error("These data are too large to hand in as a file. Hand in the report.");
  const { title } = store.presentation;
  const lines = [WORK_FILE, title, `Name: ${name}`, `Student ID: ${student_id}`, "", homeAddress];
  const called = [title, student_id || name].map(fileName).join("-");
  return new File([lines.join("\n"), hash, "\n"], `${called}.txt`, { type: "text/plain" });
}

function Contents({ sheet, data }: { sheet: HomeworkSheet; data?: string }) {
  return (
    <>
      {sheet.gaps.length > 0 && <p class="sentence warning">{sheet.gaps.join(" ")}</p>}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <section class="handed-in" aria-label="What you hand in" tabIndex={0}>
        <b>{[sheet.name, sheet.student_id].filter(Boolean).join(" · ")}</b>
        <ol>
          {sheet.questions.map((one) => (
            <li key={one.id}>
              {one.prompt}{" "}
              <b>
                {(one.answer && optionsOf(one)[Number(one.answer)]) ||
                  one.in_words.trim() ||
                  "No answer"}
              </b>
            </li>
          ))}
        </ol>
        <p class="sentence note">Your analysis goes too, as it is on screen. {data}</p>
      </section>
    </>
  );
}

function HandIn() {
  const going = useOutgoing(choice());
  const link = useLink(going);
  const sheet = sheetOnScreen();
  return (
    <div class="stack sharing">
      {sheet && <Contents sheet={sheet} data={going.table?.summary} />}
      <p>
        {sheet ? "The file or the" : "This"} link holds your work as it is now. Hand it in on your
        course site: Fitlens sends nothing.
      </p>
      {sheet ? (
        <div class="take">
          <DownloadButton class="primary" file={() => workFile(sheet)}>
            Download my work
          </DownloadButton>
          {homeAddress && !link.tooLarge && (
            <>
              <Selectable label="Link" text={link.address} rows={2} />
              <CopyButton clip={() => whenMade(link.address)}>Copy link</CopyButton>
            </>
          )}
        </div>
      ) : (
        <LinkBox link={link} rows={3} />
      )}
      {store.route === "workbench" && (
        <div class="dialog-actions">
          <p>Or hand in a report, on paper or as a PDF.</p>
          <button type="button" onClick={openReport}>
            Open the report
          </button>
        </div>
      )}
    </div>
  );
}

export function HandInButton({ primary }: { primary?: boolean }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" class={primary ? "primary" : undefined} onClick={() => setOpen(true)}>
        Hand in
      </button>
      {open && (
        <Dialog title="Hand in your work" onClose={() => setOpen(false)}>
          {store.busy ? <p class="waiting">Waiting for Python…</p> : <HandIn />}
        </Dialog>
      )}
    </>
  );
}
