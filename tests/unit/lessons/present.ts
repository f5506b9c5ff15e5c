/** Apply the page's own filter to a file of [view, hidden results] pairs. */
import { readFileSync, writeFileSync } from "node:fs";
import { present } from "../../../web/work/present";

const file = process.argv[2];
const cases: [Parameters<typeof present>[0], Parameters<typeof present>[1]][] = JSON.parse(
  readFileSync(file, "utf8"),
);
writeFileSync(file, JSON.stringify(cases.map(([view, hidden]) => present(view, hidden, []))));
