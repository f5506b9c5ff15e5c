/** Reads assets one after another, so that the first can be used while the rest arrive. */
import { manifest, readAsset } from "./assets";

/** The next is asked for while this much is still on its way, so that the link is never idle. */
const LEAD_BYTES = 130_000;
const PROGRESS_MS = 100;

type Reader<T> = (content: Response) => Promise<T>;

export class Downloads {
  private asked = 0;
  private arrived = 0;
  private reported = performance.now();
  private readonly waiting: { after: number; start: () => void }[] = [];

  /** `onProgress` hears the fraction that has arrived. */
  constructor(private readonly onProgress: (fraction: number) => void) {}

  read<T>(name: string, read: Reader<T>, after = 0): Promise<T> {
    this.asked += manifest.assets[name].size;
    return this.arrival(after).then(() => readAsset(name, read, (bytes) => this.count(bytes)));
  }

  /** Read an asset once those asked for so far have all but arrived. */
  readNext<T>(name: string, read: Reader<T>): Promise<T> {
    return this.read(name, read, this.asked - LEAD_BYTES);
  }

  private async arrival(after: number): Promise<void> {
    if (after > this.arrived)
      await new Promise<void>((start) => this.waiting.push({ after, start }));
  }

  private count(bytes: number): void {
    this.arrived += bytes;
    while (this.waiting[0]?.after <= this.arrived) this.waiting.shift()?.start();
    if (performance.now() - this.reported < PROGRESS_MS) return;
    this.reported = performance.now();
    this.onProgress(this.arrived / this.asked);
  }
}
