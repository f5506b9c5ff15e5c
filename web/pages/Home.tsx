/** The lessons as a path, and a way straight to one's own data. */
import { Icon } from "../controls/Icon";
import { useTitle } from "../controls/useTitle";
import { manifest } from "../engine/assets";
import type { HomeView } from "../engine/view";
import { Picture } from "../plot/Plot";
import { store } from "../work/store";
import { OpenButton } from "../workbench/opening";
import { Licences } from "./Licences";

export function Home() {
  useTitle("Lessons");
  const pictures = (store.view as HomeView | null)?.pictures;
  return (
    <main class="home">
      <div class="welcome">
        <h1>See what a fit, r and R² really say</h1>
        <p>
          Short lessons where you predict, drag and find out. Then use the same tools on your own
          data, which never leave this device.
        </p>
        <div class="group">
          <a class="button primary" href={`#/lessons/${manifest.lessons[0].name}`}>
            Start the first lesson
          </a>
          <OpenButton />
          <a class="button" href="#/workbench">
            Go to the workbench
          </a>
        </div>
      </div>
      <ol class="path" aria-label="Lessons">
        {manifest.lessons.map(({ name, title, summary }) => (
          <li key={name}>
            <a href={`#/lessons/${name}`}>
              <div class="picture">{pictures && <Picture figure={pictures[name]} />}</div>
              <h2>{title}</h2>
              <p>{summary}</p>
            </a>
          </li>
        ))}
        <li class="destination">
          <a href="#/workbench">
            <div class="picture">
              <Icon name="lens" />
            </div>
            <h2>Your own data</h2>
            <p>Open a file or paste a table, fit a line or a curve, and check it.</p>
          </a>
        </li>
      </ol>
      <footer>
        <p>
          The lessons follow John L. Climent,{" "}
          <cite>Uses and Misuses of R² and r in Curve Fitting</cite>, and Maxwell Azubuike Ijomah,{" "}
          <cite>On the Misconception of R² for (r)² in a Regression Model</cite>.
        </p>
        <Licences />
      </footer>
    </main>
  );
}
