import { useContext, useMemo, useState } from "preact/hooks";
import { encode } from "uqr";
import { Check } from "../controls/Check";
import { store } from "../work/store";
import { ChosenColumns, ColumnChoice } from "./ColumnChoice";
import { LinkBox, whyNoLink } from "./LinkBox";
import { isSettingAssignment, useLink, useOutgoing } from "./outgoing";

/** Beyond this, a code's squares are too small to scan from a screen. */
const LONGEST_IN_CODE = 1200;

function QrCode({ link }: { link: string }) {
  const [large, setLarge] = useState(false);
  const { size, data } = useMemo(() => encode(link, { ecc: "L", border: 4 }), [link]);
  const squares = data.flatMap((row, y) =>
    row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")),
  );
  return (
    <div class={large ? "qr large" : "qr"}>
      <svg role="img" aria-label="QR code of the link" viewBox={`0 0 ${size} ${size}`}>
        <rect width={size} height={size} fill="#fff" />
        <path d={squares.join("")} fill="#000" shape-rendering="crispEdges" />
      </svg>
      <button type="button" class="quiet" onClick={() => setLarge(!large)}>
        {large ? "Make smaller" : "Enlarge"}
      </button>
    </div>
  );
}

/** What a link or embed is to hold. A lesson can go as it first opens, without the sharer's work. */
export function useSharedContents() {
  const { columns } = useContext(ChosenColumns);
  const [withChanges, setWithChanges] = useState(true);
  const answers = !isSettingAssignment(store.document);
  const outgoing = useOutgoing({ columns, answers, blank: !withChanges });
  const choice = store.route.startsWith("lessons/") && store.snapshot.state && (
    <Check checked={withChanges} onChange={setWithChanges}>
      Include my changes{answers && " and answers"}
    </Check>
  );
  return { outgoing, choice };
}

export function LinkTab() {
  const { outgoing, choice } = useSharedContents();
  const [projector, setProjector] = useState(false);
  const link = useLink(outgoing, projector ? "projector" : undefined);
  const { length } = link.address;
  return (
    <div class="link-tab">
      <div class="stack">
        {!whyNoLink(link) && (
          <p>
            {store.route === "marking"
              ? "This link opens an empty marking page. Nothing of your class is in it."
              : "This link opens what you see now. The data are inside it, and no server sees them."}
          </p>
        )}
        <ColumnChoice outgoing={outgoing} />
        <LinkBox link={link} rows={3} />
        {!whyNoLink(link) && (
          <div>
            {choice}
            <Check checked={projector} onChange={setProjector}>
              Open in projector mode
            </Check>
          </div>
        )}
        {length > LONGEST_IN_CODE && <p class="sentence note">It is too long for a QR code.</p>}
      </div>
      {!whyNoLink(link) && length > 0 && length <= LONGEST_IN_CODE && (
        <QrCode link={link.address} />
      )}
    </div>
  );
}
