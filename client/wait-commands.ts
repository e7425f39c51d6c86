/** Palette commands for the server's actions on waits. */
import { commands, type Disposable } from 'vscode';
import { WaitAction } from '../server/protocol';

const KINDS_BY_COMMAND = {
  'lanewise.insertWaits': WaitAction.insert,
  'lanewise.expandWaits': WaitAction.expand,
  'lanewise.trimWaits': WaitAction.trim,
};

export function registerWaitCommands(): Disposable[] {
  return Object.entries(KINDS_BY_COMMAND).map(([command, kind]) =>
    commands.registerCommand(command, () =>
      commands.executeCommand('editor.action.sourceAction', { kind, apply: 'first' }),
    ),
  );
}
