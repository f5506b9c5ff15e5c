/** The same analysis as a script for base R, to copy or download. */
import { CopyButton, DownloadButton } from "../export/deliver";
import { store } from "../work/store";
import { useAnswer } from "../work/useAnswer";
import { Code } from "./Code";

export function RPanel() {
  const script = useAnswer({ id: "r-script" });
  if (script === null) return <p class="sentence note">Waiting for Python…</p>;
  const { text, file } = script;
  const data = async (name: string) =>
    new File([await store.ask({ id: "r-data" })], name, { type: "text/csv" });
  return (
    <div class="stack python">
      <p class="sentence note">
        The same analysis in base R, with no packages.{" "}
        {file ? `It reads your data from ${file}, so download that too.` : "Your data are in it."}
      </p>
      <Code label="R code" code={text} />
      <div class="group">
        <CopyButton label="Copy the R code" clip={() => ({ text })}>
          Copy
        </CopyButton>
        <DownloadButton file={() => new File([text], "analysis.R", { type: "text/plain" })}>
          Download script
        </DownloadButton>
        {file && <DownloadButton file={() => data(file)}>Download data</DownloadButton>}
      </div>
    </div>
  );
}
