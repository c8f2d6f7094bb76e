import type { Stage } from '../stage.js';
import { ModelFile } from './file.js';

/** A file that no body has is kept this long, for the next rocket or the next round. */
const keptMs = 60_000;
const retryMs = [1000, 4000, 15_000];

interface Entry {
  file?: ModelFile;
  /** Each user, with what to call when the file comes. */
  users: Map<object, (file: ModelFile) => void>;
  expiry?: ReturnType<typeof setTimeout>;
}

/** Fetches each file once, and frees it when it is no longer used. */
export class ModelLibrary {
  readonly #entries = new Map<string, Entry>();

  constructor(private readonly stage: Stage) {}

  /** `use` is called once the file is there, which may be at once, or never. */
  borrow(url: string, user: object, use: (file: ModelFile) => void): void {
    let entry = this.#entries.get(url);
    if (!entry) {
      this.#entries.set(url, (entry = { users: new Map() }));
      void this.#load(url, entry);
    }
    clearTimeout(entry.expiry);
    entry.users.set(user, use);
    if (entry.file) use(entry.file);
  }

  giveBack(url: string, user: object): void {
    const entry = this.#entries.get(url);
    if (!entry?.users.delete(user) || entry.users.size > 0) return;
    entry.expiry = setTimeout(() => {
      this.#entries.delete(url);
      entry.file?.dispose();
    }, keptMs);
  }

  async #load(url: string, entry: Entry, attempt = 0): Promise<void> {
    try {
      entry.file = await ModelFile.load(url, this.stage);
    } catch (error) {
      console.warn(`${url} cannot be drawn, so its bodies show their shapes:`, error);
      const delay = retryMs.at(attempt);
      if (delay) setTimeout(() => void this.#load(url, entry, attempt + 1), delay);
      return;
    }
    for (const use of entry.users.values()) use(entry.file);
  }
}
