import type { FindingKind } from '../../simulator/sanitizer/finding';
import type { SanitizerFault, SanitizerOptions } from '../../simulator/sanitizer/sanitizer';

/** Which of the sanitizer's findings stop a wave. */
export class FindingFilter implements SanitizerOptions {
  kinds: readonly FindingKind[] = [];
  /** A replay must go exactly where the run went. */
  isReplaying = false;
  readonly dismissed = new Set<string>();
  /** The finding that the user has seen last. */
  shown: SanitizerFault | undefined;
  private latest: SanitizerFault | undefined;
  /** One missing barrier lets a store race with many loads, but it is worth only one stop. */
  private readonly stopped = new Set<string>();

  wants(kind: FindingKind): boolean {
    return !this.isReplaying && this.kinds.includes(kind);
  }

  found(fault: SanitizerFault): void {
    if (this.stopped.has(keyOf(fault))) return fault.dismiss();
    this.latest = fault;
    throw fault;
  }

  /** Once the user has seen the latest finding, the run may pass it. Until then its wave stops there each time. */
  dismissLatest(): void {
    this.shown = this.latest;
    if (!this.shown) return;
    this.shown.dismiss();
    this.stopped.add(keyOf(this.shown));
  }
}

function keyOf({ kind, pc }: SanitizerFault): string {
  return `${kind} ${pc}`;
}
