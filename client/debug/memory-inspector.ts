/** VS Code's memory inspector, which is Microsoft's Hex Editor on a file that stands for a session's memory. */
import { commands, type DebugSession, type Disposable, debug, type Tab, TabInputCustom, window } from 'vscode';
import { UserError } from '../../core/support/errors';
import { EXTENSION } from '../names';

/** What the Variables view runs for View Binary Data. It offers to install the Hex Editor if need be. */
const VIEW_MEMORY = 'workbench.debug.viewlet.action.viewMemory';

const MEMORY_SCHEME = 'vscode-debug-memory';

/** The Hex Editor would go on showing a session's last bytes, also beside the next session. */
export function registerMemoryInspector(): Disposable {
  return debug.onDidTerminateDebugSession(async (session) => {
    if (session.type !== EXTENSION) return;
    const unedited = inspectorsOf(session).filter(({ isDirty }) => !isDirty);
    if (unedited.length > 0) await window.tabGroups.close(unedited, true);
  });
}

export async function inspectMemory(session: DebugSession, memoryReference: string): Promise<void> {
  await commands.executeCommand(VIEW_MEMORY, { sessionId: session.id, variable: { memoryReference } });
  if (inspectorsOf(session).length === 0) {
    throw new UserError('The memory inspector needs the Hex Editor extension. Install ms-vscode.hexeditor.');
  }
}

function inspectorsOf(session: DebugSession): Tab[] {
  return window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .filter(
      ({ input }) =>
        input instanceof TabInputCustom && input.uri.scheme === MEMORY_SCHEME && input.uri.authority === session.id,
    );
}
