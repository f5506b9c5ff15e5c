/** Read a small lesson and glossary as the build does, and choose its words as the page does. */
import { readFileSync, writeFileSync } from "node:fs";
import { readGlossary, readLesson } from "../../../web/build/prose";
import { wordsFor } from "../../../web/lessons/wordsFor";

const file = process.argv[2];
const { glossary, lesson, views } = JSON.parse(readFileSync(file, "utf8"));
const [step] = readLesson(lesson, readGlossary(glossary).marker).steps;
const chosen = views.map((view: Parameters<typeof wordsFor>[1]) => wordsFor(step, view));
writeFileSync(file, JSON.stringify(chosen));
