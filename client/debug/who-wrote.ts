/** "Who Wrote This?" in the Variables view's context menu. */
import { commands, DebugStackFrame, type Disposable, debug } from 'vscode';
import { Command } from '../names';
import { showError } from '../notifications';

/** What VS Code passes to a command of that menu. */
interface ClickedVariable {
  readonly variable: { readonly evaluateName?: string };
}

export function registerWhoWrote(): Disposable {
  return commands.registerCommand(Command.whoWrote, (clicked?: ClickedVariable) => goToWrite(clicked).catch(showError));
}

async function goToWrite(clicked: ClickedVariable | undefined): Promise<void> {
  const frame = debug.activeStackItem;
  const name = clicked?.variable.evaluateName;
  if (!(frame instanceof DebugStackFrame) || name === undefined) return;
  const { session, frameId } = frame;
  await session.customRequest('evaluate', { expression: `who wrote ${name}`, frameId, context: 'repl' });
}
