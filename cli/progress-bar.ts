import type { SingleBar } from 'cli-progress';

const QUIET_MILLISECONDS = 700;

/** Shows how many workgroups have finished, if stderr is a terminal and the run takes a while. */
export class ProgressBar {
  private created = Date.now();
  private isLoading = false;
  private bar: SingleBar | undefined;

  update(finished: number, total: number): void {
    if (!process.stderr.isTTY || Date.now() - this.created <= QUIET_MILLISECONDS) return;
    if (this.bar?.isActive) this.bar.update(finished);
    else if (this.bar !== undefined) this.bar.start(total, finished);
    else void this.load();
  }

  /** Clears its line. The next update brings it back. */
  hide(): void {
    this.bar?.stop();
  }

  /** Hides it, and gives the next kernel its own quiet time. */
  reset(): void {
    this.hide();
    this.created = Date.now();
  }

  private async load(): Promise<void> {
    if (this.isLoading) return;
    this.isLoading = true;
    const { default: progress } = await import('cli-progress');
    const format = '{bar} {percentage}%  {value} of {total} workgroups  {duration_formatted}';
    // The library's own way to stop lines from wrapping would outlast a killed process.
    const options = { format, clearOnComplete: true, linewrap: true, barsize: 24 };
    this.bar = new progress.SingleBar(options, progress.Presets.shades_classic);
  }
}
