const windowMs = 1000;

/** Sums what was added in the last second. */
export class Meter {
  readonly #entries: { time: number; amount: number }[] = [];
  #sum = 0;

  add(now: number, amount: number): void {
    this.#entries.push({ time: now, amount });
    this.#sum = this.perSecond(now) + amount;
  }

  perSecond(now: number): number {
    while (this.#entries.length > 0 && this.#entries[0].time <= now - windowMs) {
      this.#sum -= this.#entries.shift()?.amount ?? 0;
    }
    return this.#sum;
  }
}
