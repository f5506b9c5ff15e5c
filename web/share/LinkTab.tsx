import { useMemo, useState } from "preact/hooks";
import { encode } from "uqr";
import { CopyButton } from "../export/deliver";
import { currentParcel, useLink } from "../work/current";
import { BLANK, type Parcel } from "../work/parcel";
import { store } from "../work/store";
import { Cautions, Check, FileInstead, Selectable, whyNoLink } from "./fields";

/** Beyond this, some mail programs and course sites cut a link. */
const LONGEST_TRUSTED = 2000;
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

/** A link with its Copy button, or the reason why the saved page is the better way. */
export function LinkBox({ link, rows }: { link: string | null; rows: number }) {
  const refusal = whyNoLink(link);
  if (refusal || link === null) return <FileInstead>{refusal}</FileInstead>;
  return (
    <>
      <div class="take">
        <Selectable label="Link" text={link} rows={rows} />
        <CopyButton class="primary" clip={() => ({ text: link })}>
          Copy link
        </CopyButton>
      </div>
      {link.length > LONGEST_TRUSTED && (
        <FileInstead>
          This link is too long to trust: it has {link.length.toLocaleString("en")} characters, and
          mail or a course site may cut it. The saved page is safer.
        </FileInstead>
      )}
      <Cautions />
    </>
  );
}

/** A lesson can be shared as it first opens, without the sharer's own answers. */
export function useStartingPoint() {
  const [withChanges, setWithChanges] = useState(true);
  const current = currentParcel();
  const parcel: Parcel = withChanges ? current : { ...current, snapshot: BLANK.snapshot };
  const choice = store.route.startsWith("lessons/") && current.snapshot.state && (
    <Check checked={withChanges} onChange={setWithChanges}>
      Include my changes and answers
    </Check>
  );
  return { parcel, choice };
}

export function LinkTab() {
  const { parcel, choice } = useStartingPoint();
  const [projector, setProjector] = useState(false);
  const link = useLink(parcel, projector ? "projector" : undefined);
  if (whyNoLink(link) || link === null) return <LinkBox link={link} rows={3} />;
  return (
    <div class="link-tab">
      <div class="stack">
        <p>This link opens what you see now. The data are inside it, and no server sees them.</p>
        <LinkBox link={link} rows={3} />
        <div>
          {choice}
          <Check checked={projector} onChange={setProjector}>
            Open in projector mode
          </Check>
        </div>
        {link.length > LONGEST_IN_CODE && (
          <p class="sentence note">It is too long for a QR code.</p>
        )}
      </div>
      {link.length <= LONGEST_IN_CODE && <QrCode link={link} />}
    </div>
  );
}
