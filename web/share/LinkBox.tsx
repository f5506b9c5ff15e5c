import type { ComponentChildren } from "preact";
import { useContext } from "preact/hooks";
import { homeAddress, isLocal } from "../engine/assets";
import { type Clip, CopyButton, DownloadButton } from "../export/deliver";
import { ChosenColumns } from "./ColumnChoice";
import { Selectable } from "./fields";
import { offlineCopy } from "./offlineCopy";
import type { Link } from "./outgoing";

/** Beyond this, some mail programs and course sites cut a link. */
const LONGEST_TRUSTED = 2000;

/** Says why a link will not do, and offers the saved page. */
export function FileInstead({ children }: { children: ComponentChildren }) {
  const { columns } = useContext(ChosenColumns);
  return (
    <div class="sentence warning group">
      <p role="status">{children}</p>
      <DownloadButton file={() => offlineCopy(columns)}>Download the saved page</DownloadButton>
    </div>
  );
}

/** Why there can be no link at all, if that is so. */
export function whyNoLink({ tooLarge, problem }: Link): string {
  if (problem) return problem;
  if (tooLarge) return "These data are too large for a link. Share the saved page instead.";
  if (homeAddress) return "";
  return (
    "This copy of Fitlens is a file, with no address on the web for a link to lead to. Share " +
    "the saved page, or open that page with “Open data” in Fitlens on the web and make a link there."
  );
}

export function LocalCaution() {
  if (!isLocal(homeAddress)) return null;
  return (
    <p class="sentence note">
      Fitlens is running on this computer, so the address works only here.
    </p>
  );
}

/** A link with its Copy button, or the reason why the saved page is the better way. */
export function LinkBox({ link, rows }: { link: Link; rows: number }) {
  const { address } = link;
  const refusal = whyNoLink(link);
  if (refusal) return <FileInstead>{refusal}</FileInstead>;
  return (
    <>
      <div class="take">
        <Selectable label="Link" text={address} rows={rows} />
        <CopyButton class="primary" clip={() => whenMade(address)}>
          Copy link
        </CopyButton>
      </div>
      {address.length > LONGEST_TRUSTED && (
        <FileInstead>
          This link is too long to trust: it has {address.length.toLocaleString("en")} characters,
          and mail or a course site may cut it. The saved page is safer.
        </FileInstead>
      )}
      <LocalCaution />
    </>
  );
}

/** For a Copy button, which must not empty the clipboard. */
export function whenMade(text: string): Clip {
  if (!text) throw new Error("It is not ready yet. Try again in a moment.");
  return { text };
}
