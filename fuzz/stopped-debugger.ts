/** The debugger without a front end. */
import { Debugger } from '../core/debugger/debugger';
import type { Motion } from '../core/debugger/model';
import { UserError } from '../core/support/errors';

export interface StoppedDebugger {
  readonly target: Debugger;
  /** Of the focused wave's innermost frame. */
  frameId(): number;
  /** Throws a `UserError` if the run ends. */
  move(motion: Motion): Promise<void>;
  /** Throws if the debugger has printed an internal error. */
  check(): void;
}

/** Runs to the first stop, with a breakpoint on a function if one is named. */
export async function stopAt(configuration: object, name?: string): Promise<StoppedDebugger> {
  let threadId: number | undefined;
  let failure: string | undefined;
  let arrived = (): void => {};
  const target = new Debugger((event) => {
    if (event.kind === 'output' && event.text.startsWith('internal error')) failure = event.text;
    if (event.kind !== 'stopped' && event.kind !== 'exited') return;
    threadId = event.kind === 'stopped' ? event.focus.threadId : undefined;
    arrived();
  });
  function check(): void {
    const message = failure;
    failure = undefined;
    if (message !== undefined) throw new Error(message);
  }
  function focused(): number {
    check();
    if (threadId === undefined) throw new UserError('the run has ended');
    return threadId;
  }
  await target.launch({ configuration, noDebug: false });
  if (name !== undefined) target.setBreakpoints('functions', [{ id: 1, kind: 'function', name }]);
  await target.start();
  return {
    target,
    check,
    frameId: () => target.frames(focused())[0]?.id ?? 0,
    async move(motion) {
      await new Promise<void>((resolve) => {
        arrived = resolve;
        target.move(motion, focused(), 'line');
      });
      focused();
    },
  };
}
