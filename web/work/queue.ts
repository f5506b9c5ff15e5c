/** Gives Python one job at a time, and knows how Python is doing. */
import { Engine, type Status } from "../engine/engine";
import { announce } from "./changes";

const SLOW_MS = 400;

export interface Queued {
  /** Jobs of one gesture, such as a drag, replace each other while they wait. */
  gesture?: symbol;
  /** Hears null, or why the job was not done. */
  done?: (problem: string | null) => void;
}

export class Queue<Job extends Queued> {
  status: Status = "loading";
  failure = "";
  /** The fraction done of Python's download, or of a long job. */
  progress = 0;
  slow = false;
  /** The first is the one that Python is working on. */
  readonly jobs: Job[] = [];
  readonly engine = new Engine((fraction) => {
    this.progress = fraction;
    announce();
  });
  private working = false;

  /** `run` resolves to null or to a problem. If it rejects, Python has failed. */
  constructor(private readonly run: (job: Job) => Promise<string | null>) {}

  get busy(): boolean {
    return this.jobs.length > 0 && this.status !== "failed";
  }

  add(job: Job): void {
    const last = this.jobs.length - 1;
    const stale = job.gesture && last > 0 && this.jobs[last].gesture === job.gesture;
    if (stale) this.jobs.pop()?.done?.(null);
    this.jobs.push(job);
    if (!this.working && this.status !== "failed") this.work();
    announce();
  }

  /** Python has answered. */
  succeed(): void {
    if (this.status !== "ready") this.engine.prepare();
    this.status = "ready";
  }

  fail(error: Error): void {
    Object.assign(this, { status: "failed", failure: error.message });
    announce();
  }

  /** Let the next job try again after a failure. */
  recover(): void {
    Object.assign(this, { status: "loading", progress: 0 });
  }

  /** Drop every job, and end Python. */
  cancel(): void {
    for (const job of this.jobs.splice(0)) job.done?.("Cancelled.");
    this.engine.stop();
  }

  private async work(): Promise<void> {
    this.working = true;
    try {
      while (this.jobs.length > 0) {
        if (!this.engine.started) {
          const starting = this.engine.start();
          this.recover();
          announce();
          await starting;
        }
        if (this.jobs.length > 0) await this.finish(this.jobs[0]);
      }
    } catch (error) {
      this.fail(error as Error);
    }
    this.working = false;
  }

  private async finish(job: Job): Promise<void> {
    this.progress = 0;
    const timer = setTimeout(() => {
      this.slow = true;
      announce();
    }, SLOW_MS);
    const problem = await this.run(job).finally(() => {
      clearTimeout(timer);
      this.slow = false;
    });
    if (this.jobs[0] === job) this.jobs.shift()?.done?.(problem);
    announce();
  }
}
