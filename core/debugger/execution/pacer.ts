import { setImmediate } from 'node:timers/promises';

/** How long waves may run before waiting requests get their turn. */
const TURN_MILLISECONDS = 8;

/** Shares the thread between running waves and answering requests. */
export class Pacer {
  pauseRequested = false;
  private deadline = 0;

  beginTurn(): void {
    this.deadline = performance.now() + TURN_MILLISECONDS;
  }

  get isTurnOver(): boolean {
    return performance.now() > this.deadline;
  }

  async giveWay(): Promise<void> {
    if (!this.isTurnOver) return;
    await setImmediate();
    this.beginTurn();
  }
}
