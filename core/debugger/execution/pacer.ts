import { setImmediate } from 'node:timers/promises';

/** How long waves may run before waiting requests get their turn. */
const TURN_MILLISECONDS = 8;

/** A look at the clock costs as much as a short wave, so looks get rarer for as long as they are this close. */
const QUICK_MILLISECONDS = 1;
const SHORTEST_INTERVAL = 256;
const LONGEST_INTERVAL = 1 << 15;

/** Shares the thread between running waves and answering requests. */
export class Pacer {
  pauseRequested = false;
  /** The work between two looks at the clock, in instructions. */
  interval = SHORTEST_INTERVAL;
  private workUntilLook = 0;
  private lastLook = 0;
  private deadline = 0;

  get isTurnOver(): boolean {
    return this.workUntilLook <= 0 && this.look();
  }

  beginTurn(): void {
    this.lastLook = performance.now();
    this.deadline = this.lastLook + TURN_MILLISECONDS;
  }

  noteWork(instructions: number): void {
    this.workUntilLook -= instructions;
  }

  /** After work that takes much longer than instructions do. */
  lookSoon(): void {
    this.workUntilLook = 0;
  }

  async giveWay(): Promise<void> {
    if (performance.now() <= this.deadline) return;
    await setImmediate();
    this.beginTurn();
  }

  private look(): boolean {
    const now = performance.now();
    const wasQuick = now - this.lastLook < QUICK_MILLISECONDS;
    this.interval = wasQuick
      ? Math.min(2 * this.interval, LONGEST_INTERVAL)
      : Math.max(this.interval >> 2, SHORTEST_INTERVAL);
    this.lastLook = now;
    if (now > this.deadline) return true;
    this.workUntilLook = this.interval;
    return false;
  }
}
