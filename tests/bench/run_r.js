/** Run each script.R in one webR. Reads [{file name: text}] and writes [{output, error}], as JSON. */
import { readFileSync, writeFileSync } from "node:fs";
import { WebR } from "webr";

const [source, target] = process.argv.slice(2);
const webR = new WebR();
await webR.init();
await webR.evalRVoid(`
  pdf(NULL)
  options(digits = 12, width = 250, show.signif.stars = FALSE)
  run <- function() {
    error <- ""
    output <- capture.output(tryCatch(
      withCallingHandlers(
        source("script.R", local = new.env()),
        message = function(said) {
          cat(conditionMessage(said))
          invokeRestart("muffleMessage")
        },
        warning = function(said) invokeRestart("muffleWarning")
      ),
      error = function(failure) error <<- conditionMessage(failure)
    ))
    c(paste(output, collapse = "\\n"), error)
  }`);
const results = [];
for (const files of JSON.parse(readFileSync(source, "utf8"))) {
  for (const [name, text] of Object.entries(files)) {
    await webR.FS.writeFile(`/home/web_user/${name}`, new TextEncoder().encode(text));
  }
  const [output, error] = await webR.evalRRaw("run()", "string[]");
  results.push({ output, error });
}
writeFileSync(target, JSON.stringify(results));
webR.close();
