/** Palette commands for the server's actions on waits. */
import { commands, type Disposable } from 'vscode';
import { WaitAction } from '../server/protocol';
import { Command } from './names';

const KINDS_BY_COMMAND = {
  [Command.insertWaits]: WaitAction.insert,
  [Command.expandWaits]: WaitAction.expand,
  [Command.trimWaits]: WaitAction.trim,
};

export function registerWaitCommands(): Disposable[] {
  return Object.entries(KINDS_BY_COMMAND).map(([command, kind]) =>
    commands.registerCommand(command, () =>
      commands.executeCommand('editor.action.sourceAction', { kind, apply: 'first' }),
    ),
  );
}
