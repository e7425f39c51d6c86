/**
 * Palette commands for the server's actions on waits. They ask the server themselves, since VS Code's own command for
 * source actions is cancelled by any diagnostics that arrive meanwhile.
 */
import { commands, type Disposable, window, workspace } from 'vscode';
import { UserError } from '../core/support/errors';
import { WaitAction } from '../server/protocol';
import type { LanguageServer } from './language-server';
import { Command } from './names';
import { asPlainText, showError } from './notifications';

const KINDS_BY_COMMAND = {
  [Command.insertWaits]: WaitAction.insert,
  [Command.expandWaits]: WaitAction.expand,
  [Command.trimWaits]: WaitAction.trim,
};

export function registerWaitCommands(server: LanguageServer): Disposable[] {
  return Object.entries(KINDS_BY_COMMAND).map(([command, kind]) =>
    commands.registerCommand(command, () => rewriteWaits(server, kind).catch(showError)),
  );
}

async function rewriteWaits(server: LanguageServer, kind: string): Promise<void> {
  const document = window.activeTextEditor?.document;
  if (document === undefined) return;
  const { version } = document;
  const action = await server.sourceAction(document.uri, kind);
  if (action?.edit === undefined) {
    void window.showInformationMessage(asPlainText(action?.disabled?.reason ?? 'This file holds no AMDGPU code.'));
    return;
  }
  if (document.version !== version) throw new UserError('The file has changed meanwhile. Run the command again.');
  if (!(await workspace.applyEdit(action.edit))) throw new UserError('This file cannot be edited.');
}
