/** Runs dispatches with no debugger, and reports what they do on the way. */
import type { Dispatch } from '../simulator/dispatch';
import { type RunOptions, runDispatch } from '../simulator/run-dispatch';
import { UserError } from '../support/errors';
import { countOf } from '../support/wording';
import { describeExport, SHOWN_EXPORTS } from './exports';
import { LineBuffer } from './line-buffer';
import type { PrepareOptions } from './prepare';
import type { Launch } from './schema';

export interface RunLaunchOptions extends Pick<RunOptions, 'signal' | 'progress'> {
  /** Takes results, a line or more at a time. */
  output(text: string): void;
  /** Takes warnings and notes likewise. */
  message(text: string): void;
  /** Takes what kernels print, as it is. Without it, that goes to `output` in whole lines. */
  print?(text: string): void;
}

const MOST_FINDINGS = 20;

export class FullSpeed {
  readonly prepareOptions: PrepareOptions;
  private readonly warnings = new Set<string>();
  private readonly printed = new LineBuffer((lines) => this.options.output(lines));
  private exportCount = 0;
  private findingCount = 0;

  constructor(
    private readonly launch: Launch,
    private readonly options: RunLaunchOptions,
  ) {
    const listener = this.listener();
    this.prepareOptions = launch.sanitize
      ? { mode: 'debug', listener, sanitizer: this.sanitizer() }
      : { mode: 'fast', listener };
  }

  run(dispatch: Dispatch, more: Pick<RunOptions, 'signal' | 'spentSeconds'> = {}): Promise<void> {
    const { sanitize, threads, timeout } = this.launch;
    const { signal, progress } = this.options;
    return runDispatch(dispatch, {
      signal,
      progress,
      threads: sanitize ? 1 : threads,
      timeoutSeconds: timeout,
      ...more,
    }).finally(() => this.printed.flush());
  }

  /** After the last dispatch. Throws if the sanitizer has found anything. */
  conclude(): void {
    const { findingCount, exportCount } = this;
    if (findingCount > 0) throw new UserError(`the sanitizer has ${countOf(findingCount, 'finding')}`);
    if (exportCount > SHOWN_EXPORTS) this.options.output(`and ${countOf(exportCount - SHOWN_EXPORTS, 'more export')}`);
  }

  private listener(): PrepareOptions['listener'] {
    const { options, warnings } = this;
    return {
      warning(text) {
        // A kernel that is launched again would say the same again.
        if (!warnings.has(text)) options.message(text);
        warnings.add(text);
      },
      print: (text) => (options.print ? options.print(text) : this.printed.add(text)),
      export: (wave, record) => {
        if (++this.exportCount <= SHOWN_EXPORTS) options.output(describeExport(wave, record));
      },
    };
  }

  private sanitizer(): PrepareOptions['sanitizer'] {
    return {
      dismissed: new Set(),
      wants: () => true,
      found: (fault) => {
        if (++this.findingCount > MOST_FINDINGS) {
          throw new UserError(`the sanitizer stopped the run after ${MOST_FINDINGS} findings`);
        }
        this.options.message(fault.message);
        fault.dismiss();
      },
    };
  }
}
