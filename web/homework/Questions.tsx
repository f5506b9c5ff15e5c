/** The instructor's list of questions, in the Assignment tab. */

import { Controls } from "../controls/Controls";
import { IconButton } from "../controls/Icon";
import { Problem } from "../controls/Problem";
import { Sentences } from "../controls/Results";
import type { Target } from "../engine/view";
import { notice } from "../work/notice";
import { store } from "../work/store";
import { useAnswered } from "../work/useAnswer";

/** `onAdd` hears the kind of each question that is added, or null for the standard ones. */
export function Questions({ onAdd }: { onAdd: (kind: string | null) => void }) {
  const { answer: setting, view } = useAnswered({ id: "setting" });
  const add = (kind: string | null) => {
    onAdd(kind);
    store.dispatch({ id: "add_questions", kind });
  };
  const act = (id: string, verb: string) => () =>
    store.dispatch({ id: `question:${id}:${verb}` as Target });
  return (
    <fieldset class="questions">
      <legend>Questions</legend>
      <div class="stack">
        {!!setting?.questions.length && (
          <ol>
            {setting.questions.map(({ id, title, prompt, answer, problem, controls }, place) => (
              <li key={id} aria-label={title}>
                <p>
                  {prompt || title}
                  <small class={problem && "sentence warning"}>{problem || answer}</small>
                </p>
                <Controls controls={controls} answeredFor={view} />
                <IconButton
                  icon="back"
                  label={`Move question ${place + 1} up`}
                  disabled={place === 0}
                  onClick={act(id, "up")}
                />
                <IconButton
                  icon="delete"
                  label={`Remove question ${place + 1}`}
                  onClick={act(id, "remove")}
                />
              </li>
            ))}
          </ol>
        )}
        {notice.kind === "problem" && <Problem text={notice.text} />}
        <div class="group">
          <button type="button" onClick={() => add(null)}>
            Add standard questions
          </button>
          <select
            aria-label="Add a question"
            value=""
            onChange={({ currentTarget }) => add(currentTarget.value)}
          >
            <option value="">Add a question…</option>
            {setting?.kinds.map(([kind, title]) => (
              <option key={kind} value={kind}>
                {title}
              </option>
            ))}
          </select>
        </div>
        <Controls controls={setting?.controls ?? []} answeredFor={view} />
        <Sentences sentences={setting?.notes ?? []} />
      </div>
    </fieldset>
  );
}
