/** Gives the user a copy of the bundled examples, since an update of the extension would replace edited originals. */
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { commands, type Disposable, type ExtensionContext, Uri, window, workspace } from 'vscode';
import { copyMissingFiles } from '../core/support/files';
import { Command, ContextKey } from './names';
import { asPlainText, showError } from './notifications';

const FOLDER_NAME = 'lanewise-examples';
const FIRST_EXAMPLE = 'saxpy.s';
const COPY_KEY = 'examplesFolder';

export function registerExamples(context: ExtensionContext): Disposable[] {
  return [
    commands.registerCommand(Command.copyExamples, () => copyAndOpen(context, FIRST_EXAMPLE).catch(showError)),
    commands.registerCommand(Command.openExample, (name: string) => open(context, basename(name)).catch(showError)),
  ];
}

/** For the walkthrough's links. */
async function open(context: ExtensionContext, name: string): Promise<void> {
  const folder = context.globalState.get<string>(COPY_KEY);
  if (folder !== undefined && existsSync(join(folder, name))) await show(join(folder, name));
  else await copyAndOpen(context, name);
}

async function copyAndOpen(context: ExtensionContext, name: string): Promise<void> {
  const parents = await window.showOpenDialog({
    title: `Where to Put the Folder ${FOLDER_NAME}`,
    openLabel: 'Copy Here',
    canSelectFiles: false,
    canSelectFolders: true,
    defaultUri: workspace.workspaceFolders?.[0]?.uri ?? Uri.file(homedir()),
  });
  const parent = parents?.[0]?.fsPath;
  if (parent === undefined) return;
  const folder = basename(parent) === FOLDER_NAME ? parent : join(parent, FOLDER_NAME);
  copyMissingFiles(context.asAbsolutePath('examples'), folder);
  await context.globalState.update(COPY_KEY, folder);
  await show(join(folder, name));
  offerWindow(Uri.file(folder)).catch(showError);
}

async function show(path: string): Promise<void> {
  await window.showTextDocument(Uri.file(path), { preview: false });
  await commands.executeCommand('setContext', ContextKey.openedExample, basename(path));
}

async function offerWindow(folder: Uri): Promise<void> {
  if (workspace.getWorkspaceFolder(folder) !== undefined) return;
  const message = asPlainText(`The examples are in ${folder.fsPath}.`);
  if ((await window.showInformationMessage(message, 'Open Folder in New Window')) === undefined) return;
  await commands.executeCommand('vscode.openFolder', folder, { forceNewWindow: true });
}
