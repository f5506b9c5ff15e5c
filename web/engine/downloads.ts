/** Reads assets one after another, so that the first can be used while the rest arrive. */
import { manifest, readAsset } from "./assets";

/** The next is asked for while this much is still on its way, so that the link is never idle. */
const LEAD_BYTES = 200_000;
const PROGRESS_MS = 100;

export class Downloads {
  private asked = 0;
  private arrived = 0;
  private reported = performance.now();
  private readonly waiting: { after: number; start: () => void }[] = [];

  /** `onProgress` hears the fraction that has arrived. */
  constructor(private readonly onProgress: (fraction: number) => void) {}

  async read<T>(name: string, read: (content: Response) => Promise<T>): Promise<T> {
    const after = this.asked - LEAD_BYTES;
    this.asked += manifest.assets[name].size;
    if (after > this.arrived)
      await new Promise<void>((start) => this.waiting.push({ after, start }));
    return readAsset(name, read, (bytes) => this.count(bytes));
  }

  private count(bytes: number): void {
    this.arrived += bytes;
    while (this.waiting[0]?.after <= this.arrived) this.waiting.shift()?.start();
    if (performance.now() - this.reported < PROGRESS_MS) return;
    this.reported = performance.now();
    this.onProgress(this.arrived / this.asked);
  }
}
