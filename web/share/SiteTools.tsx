import { isFramed } from "../work/mode";
import { store } from "../work/store";
import { NewTabLink } from "./Embed";
import { ProjectorButton } from "./Projector";
import { RecentWork } from "./RecentWork";
import { SaveButton } from "./SaveButton";
import { ShareButton } from "./ShareDialog";

/** What can be done with any page. */
export function SiteTools() {
  return (
    <>
      {isFramed ? <NewTabLink /> : store.route !== "marking" && <ProjectorButton />}
      <RecentWork />
      <SaveButton />
      <ShareButton />
    </>
  );
}
