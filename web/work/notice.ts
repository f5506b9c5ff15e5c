import { announce } from "./changes";

/** A way past a refusal. */
export interface Remedy {
  label: string;
  act: () => void;
}

/** The one message at the foot of the page. */
class Notice {
  text = "";
  kind: "problem" | "news" = "problem";
  remedy?: Remedy;

  /** Say what went wrong. */
  show(text: string, remedy?: Remedy): void {
    Object.assign(this, { text, remedy, kind: "problem" });
    announce();
  }

  /** Say what was done. */
  tell(text: string): void {
    Object.assign(this, { text, remedy: undefined, kind: "news" });
    announce();
  }

  dismiss(): void {
    this.tell("");
  }
}

export const notice = new Notice();
