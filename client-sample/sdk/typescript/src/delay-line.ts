/** Runs actions in order, each no sooner than its delay. */
export class DelayLine {
  #queue: { due: number; action: () => void }[] = [];
  #timer?: ReturnType<typeof setTimeout>;

  post(delayMs: number, action: () => void): void {
    this.#queue.push({ due: performance.now() + delayMs, action });
    // A hidden tab's timers are slowed, so each new action also releases those that are due.
    this.#release();
  }

  /** Runs all that wait, now. */
  flush(): void {
    for (const { action } of this.#queue) action();
    this.clear();
  }

  clear(): void {
    this.#queue = [];
    clearTimeout(this.#timer);
  }

  #release(): void {
    while (this.#queue.length > 0 && this.#queue[0].due <= performance.now()) {
      this.#queue.shift()?.action();
    }
    clearTimeout(this.#timer);
    if (this.#queue.length === 0) return;
    this.#timer = setTimeout(() => this.#release(), this.#queue[0].due - performance.now());
  }
}
