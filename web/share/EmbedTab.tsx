import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Check } from "../controls/Check";
import { useWindowEvent } from "../controls/useKeys";
import type { LessonView, View, WorkbenchView } from "../engine/view";
import { CopyButton } from "../export/deliver";
import { escaped } from "../plot/svg";
import type { Contents } from "../work/contents";
import { isAssignment } from "../work/presentation";
import { nameOf } from "../work/record";
import { store } from "../work/store";
import { ColumnChoice } from "./ColumnChoice";
import { Selectable, withItem } from "./fields";
import { FileInstead, LocalCaution, whenMade, whyNoLink } from "./LinkBox";
import { useSharedContents } from "./LinkTab";
import { previewPage } from "./offlineCopy";
import { useLink } from "./outgoing";

/** About the width of a course page's text. The snippet's height is measured at this width. */
const PREVIEW_WIDTH = 760;
/** Beyond this, a course site's editor may not keep the whole snippet. */
const LONGEST_TRUSTED = 20_000;
const HEIGHT_SCRIPT =
  '<script>addEventListener("message",function(e){document.querySelectorAll("iframe")' +
  ".forEach(function(f){if(f.contentWindow===e.source&&e.data&&e.data.fitlensHeight>0)" +
  "f.height=Math.min(e.data.fitlensHeight,5000)})})</script>";

const GROUPS = { Show: /^[^.]*$/, Controls: /^control\./, Panels: /^panel\./ };

/** The parts that a view has, each with its name and whether an embed shows it at first. */
function partsOf(view: View): [id: string, label: string, shown: boolean][] {
  const { scene, panels, values } = view as View & Partial<WorkbenchView & LessonView>;
  const part = (has: unknown, id: string, label: string, shown = true) =>
    has ? [[id, label, shown] as [string, string, boolean]] : [];
  return [
    ...part(values, "words", "The lesson’s words"),
    ...part(values, "steps", "The other steps"),
    ...part(values, "workbench", "Open in the workbench"),
    ...part(panels, "opening", "Opening other data", false),
    ...part(panels, "export", "Export and report", isAssignment(store.presentation)),
    ...part(panels, "variables", "Choice of variables", false),
    ...part(panels || values, "undo", "Undo and Reset"),
    ...part(scene.figures.length > 1, "more-plots", panels ? "Residual plot" : "Further plots"),
    ...part(scene.stats.length, "stats", "Statistics"),
    ...part(scene.sentences.length, "sentences", panels ? "Equation and notes" : "Notes"),
    ...part(scene.tables.length, "tables", "Tables"),
    ...part(panels, "findings", "Findings", false),
    ...scene.controls.flatMap(({ id, label }) => part(true, `control.${id}`, label, !panels)),
    ...(panels ?? []).flatMap(({ id, title, part_of }) =>
      part(id === part_of, `panel.${id}`, title, false),
    ),
  ];
}

function snippet(embed: string, plain: string, title: string, height: number): string {
  // Quarto's self-contained pages would otherwise try to take the frame's content into themselves.
  return (
    `<iframe src="${escaped(embed)}" title="${escaped(title)}" width="100%" height="${height}" ` +
    'style="border:0" loading="lazy" allow="clipboard-write" data-external="1"></iframe>\n' +
    `<p><a href="${escaped(plain)}">Open “${escaped(title)}” in Fitlens</a></p>`
  ).replaceAll("&#38;", "&amp;");
}

interface PreviewProps {
  contents: Contents;
  height: number;
  onHeight: (height: number) => void;
}

/** The real embed, scaled to fit. */
function Preview({ contents, height, onHeight }: PreviewProps) {
  const holder = useRef<HTMLDivElement>(null);
  const [page, setPage] = useState("");
  const [scale, setScale] = useState(1);
  useEffect(() => {
    let wanted = true;
    previewPage(store.route, contents).then((text) => wanted && setPage(text));
    return () => {
      wanted = false;
    };
  }, [contents.snapshot, JSON.stringify(contents.presentation)]);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) =>
      setScale(contentRect.width / PREVIEW_WIDTH),
    );
    observer.observe(holder.current as Element);
    return () => observer.disconnect();
  }, []);
  useWindowEvent("message", ({ source, data }) => {
    const frame = holder.current?.querySelector("iframe");
    if (source === frame?.contentWindow && data.fitlensHeight) onHeight(data.fitlensHeight);
  });
  // A new frame each time, as a changed one would add a step to the browser's history.
  return (
    <div class="embed-preview" ref={holder} style={{ height: `${height * scale}px` }}>
      {page && (
        <iframe
          key={page}
          title="Preview of the embed"
          srcdoc={page}
          width={PREVIEW_WIDTH}
          height={height}
          style={{ transform: `scale(${scale})` }}
        />
      )}
    </div>
  );
}

export function EmbedTab({ view }: { view: View }) {
  const parts = partsOf(view);
  const [omitted, setOmitted] = useState(parts.flatMap(([id, , shown]) => (shown ? [] : id)));
  const [height, setHeight] = useState(520);
  const [fitting, setFitting] = useState(false);
  const { outgoing, choice } = useSharedContents();
  const whole = outgoing.contents;
  const contents = whole && { ...whole, presentation: { ...whole.presentation, omitted } };
  const [embed, plain] = [useLink({ ...outgoing, contents }, "embed"), useLink(outgoing)];
  const columns = <ColumnChoice outgoing={outgoing} />;

  const refusal = whyNoLink(embed);
  if (refusal) {
    return (
      <div class="stack">
        {columns}
        <FileInstead>{refusal}</FileInstead>
      </div>
    );
  }
  const frame = snippet(embed.address, plain.address, nameOf(store.document), height);
  const script = fitting ? `${HEIGHT_SCRIPT}\n` : "";
  const code = embed.address && plain.address && script + frame;
  return (
    <div class="embed-tab">
      <div>
        {Object.entries(GROUPS).map(([legend, pattern]) => {
          const members = parts.filter(([id]) => pattern.test(id));
          return (
            members.length > 0 && (
              <fieldset key={legend}>
                <legend>{legend}</legend>
                {members.map(([id, label]) => (
                  <Check
                    key={id}
                    checked={!omitted.includes(id)}
                    onChange={(shown) => setOmitted(withItem(omitted, id, !shown))}
                  >
                    {label}
                  </Check>
                ))}
              </fieldset>
            )
          );
        })}
        {choice}
      </div>
      <div class="stack">
        {columns}
        <div class="take">
          <Selectable label="Embed code" text={code} rows={2} />
          <CopyButton class="primary" clip={() => whenMade(code)}>
            Copy code
          </CopyButton>
        </div>
        <div class="dialog-actions">
          <p class="sentence note">Paste it into your course page’s HTML editor.</p>
          <Check checked={fitting} onChange={setFitting}>
            Add a script that fits the height
          </Check>
        </div>
        {code.length > LONGEST_TRUSTED && (
          <FileInstead>
            With these data the code is too long to trust, and a course site may cut it. Uploading
            the saved page is safer.
          </FileInstead>
        )}
        <LocalCaution />
        {contents && <Preview contents={contents} height={height} onHeight={setHeight} />}
      </div>
    </div>
  );
}
