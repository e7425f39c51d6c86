import type { FindingKind } from '../../simulator/sanitizer/finding';
import type { SanitizerFault, SanitizerOptions } from '../../simulator/sanitizer/sanitizer';

/** Which of the sanitizer's findings stop a wave. */
export class FindingFilter implements SanitizerOptions {
  kinds: readonly FindingKind[] = [];
  /** A replay must go exactly where the run went. */
  isReplaying = false;
  readonly dismissed = new Set<string>();
  private latest: SanitizerFault | undefined;

  wants(kind: FindingKind): boolean {
    return !this.isReplaying && this.kinds.includes(kind);
  }

  found(fault: SanitizerFault): void {
    this.latest = fault;
    throw fault;
  }

  /** Once the user has seen the latest finding, the run may pass it. Until then its wave stops there each time. */
  dismissLatest(): void {
    this.latest?.dismiss();
  }
}
