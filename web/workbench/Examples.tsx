/** The menu of built-in data. */
import { useState } from "preact/hooks";
import { Dialog } from "../controls/Dialog";
import { store } from "../work/store";
import { useAnswer } from "../work/useAnswer";

function ExampleList({ onClose }: { onClose: () => void }) {
  const examples = useAnswer({ id: "examples" });
  const choose = (name: string) => {
    store.change({ kind: "start", action: { id: "example", name } });
    onClose();
  };
  if (!examples) return <p class="sentence note">Waiting for Python…</p>;
  return (
    <ul class="examples">
      {examples.map(({ name, title, about, credit }) => (
        <li key={name}>
          <button type="button" onClick={() => choose(name)}>
            {title}
          </button>
          <p>{about}</p>
          <p class="sentence note">{credit}</p>
        </li>
      ))}
    </ul>
  );
}

export function ExamplesButton() {
  const [isOpen, setOpen] = useState(false);
  const close = () => setOpen(false);
  return (
    <>
      <button type="button" onClick={() => setOpen(true)}>
        Examples
      </button>
      {isOpen && (
        <Dialog title="Example data" onClose={close}>
          <ExampleList onClose={close} />
        </Dialog>
      )}
    </>
  );
}
