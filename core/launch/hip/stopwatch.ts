/** Adds up stretches of time. */
export class Stopwatch {
  private total = 0;
  private startedAt: number | undefined;

  get seconds(): number {
    return this.total + (this.startedAt === undefined ? 0 : process.uptime() - this.startedAt);
  }

  start(): void {
    this.startedAt ??= process.uptime();
  }

  stop(): void {
    this.total = this.seconds;
    this.startedAt = undefined;
  }

  add(seconds: number): void {
    this.total += seconds;
  }
}
