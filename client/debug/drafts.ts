/** Offers to keep the launch that the adapter drafted, so that it can be edited and used again. */
import { existsSync } from 'node:fs';
import { basename, isAbsolute } from 'node:path';
import {
  ConfigurationTarget,
  commands,
  type DebugSession,
  type Disposable,
  Range,
  Uri,
  ViewColumn,
  WorkspaceEdit,
  window,
  workspace,
} from 'vscode';
import { UserError } from '../../core/support/errors';
import { CustomEvent, type Draft } from '../../debug-adapter/protocol';
import { Command, EXTENSION } from '../names';
import { asPlainText, showError } from '../notifications';
import { LAUNCH_REQUEST, launchFileBeside, WORKSPACE_VARIABLE } from './configuration';
import type { LaunchKeys } from './launch-json';
import { onAdapterEvent } from './sessions';

interface DraftedLaunch {
  /** An absolute path, or the URI of an untitled document. */
  readonly program: string;
  readonly keys: LaunchKeys;
}

const OFFER_SETTING = 'offerToSaveDraft';

export function registerDrafts(): Disposable[] {
  let latest: DraftedLaunch | undefined;
  const offeredPrograms = new Set<string>();

  function receive(draft: Draft, session: DebugSession): void {
    const { program, target } = session.configuration;
    latest = { program, keys: { target, ...draft.configuration } };
    if (offeredPrograms.has(program) || !isAbsolute(program)) return;
    offeredPrograms.add(program);
    offer(latest).catch(showError);
  }

  return [
    onAdapterEvent(CustomEvent.draft, receive),
    commands.registerCommand(Command.saveDraft, () => save(latest).catch(showError)),
  ];
}

async function offer(draft: DraftedLaunch): Promise<void> {
  const settings = workspace.getConfiguration(EXTENSION);
  if (!settings.get(OFFER_SETTING, true)) return;
  const [accept, never] = ['Save Launch', "Don't Ask Again"];
  const answer = await window.showInformationMessage(
    asPlainText(`${basename(draft.program)} runs with a drafted grid and arguments. Save the launch to edit them.`),
    accept,
    never,
  );
  if (answer === accept) await save(draft);
  if (answer === never) await settings.update(OFFER_SETTING, false, ConfigurationTarget.Global);
}

async function save(draft: DraftedLaunch | undefined): Promise<void> {
  if (draft === undefined) throw new UserError('No launch has been drafted yet. Debug a kernel first.');
  if (!isAbsolute(draft.program)) throw new UserError('A launch needs a file. Save the kernel, and debug it again.');
  const program = Uri.file(draft.program);
  const folder = workspace.getWorkspaceFolder(program);
  await (folder === undefined ? saveBesideProgram(draft) : saveInLaunchJson(draft, folder.uri));
}

async function saveInLaunchJson({ program, keys }: DraftedLaunch, folder: Uri): Promise<void> {
  const configuration = {
    name: basename(program),
    ...LAUNCH_REQUEST,
    program: `${WORKSPACE_VARIABLE}/${workspace.asRelativePath(program, false)}`,
    ...keys,
  };
  const { withConfiguration } = await import('./launch-json');
  await rewrite(Uri.joinPath(folder, '.vscode', 'launch.json'), (text) => withConfiguration(text, configuration));
}

async function saveBesideProgram({ program, keys }: DraftedLaunch): Promise<void> {
  const path = launchFileBeside(program);
  if (existsSync(path)) throw new UserError(`${path} already exists. Edit it, or delete it and save the launch again.`);
  const { formatLaunchFile } = await import('./launch-json');
  await rewrite(Uri.file(path), () => formatLaunchFile({ program: basename(program), ...keys }));
}

/** Goes through the editor, so that unsaved changes to the file are kept and Undo works. */
async function rewrite(file: Uri, change: (text: string) => string): Promise<void> {
  if (!existsSync(file.fsPath)) await workspace.fs.writeFile(file, new Uint8Array());
  const document = await workspace.openTextDocument(file);
  const edit = new WorkspaceEdit();
  edit.replace(file, new Range(0, 0, document.lineCount, 0), change(document.getText()));
  if (!(await workspace.applyEdit(edit)) || !(await document.save())) {
    throw new UserError(`Could not save ${file.fsPath}.`);
  }
  await window.showTextDocument(document, { viewColumn: ViewColumn.Beside, selection: new Range(0, 0, 0, 0) });
}
