/**
 * Completes a launch with what only the editor knows, so that the code that runs is the code that it shows.
 * Modules that build schemas are imported on first use, to keep activation short.
 */
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, resolve } from 'node:path';
import { type DebugConfiguration, type Uri, type WorkspaceFolder, window, workspace } from 'vscode';
import { UserError } from '../../core/support/errors';
import { CURSOR_LINE_KEY, LISTING_KEY, TEXT_KEY } from '../../debug-adapter/protocol';
import { listingOf } from '../disassembly';
import type { LanguageServer } from '../language-server';
import { EXTENSION, LAUNCH_FILE_SUFFIX } from '../names';
import {
  bareConfigurationFor,
  launchFileBeside,
  OPEN_FILE_CONFIGURATION,
  programName,
  programUri,
} from './configuration';
import type { LaunchKeys } from './launch-json';

/** A launch with none of these leaves the dispatch to a launch file, or to a draft. */
const DISPATCH_KEYS = ['kernel', 'grid', 'block', 'buffers', 'args', 'registers'];

/**
 * F5 with no launch.json arrives as a configuration with no type.
 * And VS Code's own `${file}` fails for an untitled document or a disassembly.
 */
export function withOpenFile(launch: DebugConfiguration): DebugConfiguration {
  if (launch.type !== undefined && launch.program !== OPEN_FILE_CONFIGURATION.program) return launch;
  const document = window.activeTextEditor?.document;
  if (document === undefined) throw new UserError('Open the kernel that you want to debug.');
  return { ...bareConfigurationFor(document.uri), ...launch, program: programName(document.uri) };
}

export async function withEditorState(
  given: DebugConfiguration,
  folder: WorkspaceFolder | undefined,
  server: LanguageServer,
): Promise<DebugConfiguration> {
  const root = folder?.uri.fsPath ?? folderOfProgram(given.program);
  const launch = await withLaunchFile(withAbsolutePaths(given, root));
  const program = programUri(launch.program, launch.cwd);
  const settings = await settingsFor(program, root);
  return { ...settings, ...chosenTarget(program, server), ...launch, ...documentState(program) };
}

/** VS Code restarts with the launch that it resolved at first, whose unsaved text may be out of date by now. */
export function renewUnsavedText(launch: DebugConfiguration): void {
  Object.assign(launch, { [TEXT_KEY]: unsavedText(programUri(launch.program, launch.cwd)) });
}

function folderOfProgram(program: unknown): string {
  return typeof program === 'string' && isAbsolute(program) ? dirname(program) : homedir();
}

function withAbsolutePaths<Launch extends LaunchKeys>(launch: Launch, root: string): Launch {
  const { program, cwd = '.' } = launch;
  if (typeof program !== 'string') throw new UserError('The launch needs a "program": the path of the file to run.');
  if (typeof cwd !== 'string') throw new UserError('The "cwd" of a launch must be the path of a folder.');
  return { ...launch, cwd: resolve(root, cwd), program: programName(programUri(program, resolve(root, cwd))) };
}

async function withLaunchFile(launch: DebugConfiguration): Promise<DebugConfiguration> {
  const { program, cwd: _cwd, ...overrides } = launch;
  if (program.endsWith(LAUNCH_FILE_SUFFIX)) return { ...(await launchIn(program)), ...overrides };
  const beside = launchFileBeside(program);
  if (DISPATCH_KEYS.some((key) => key in launch) || !isAbsolute(beside) || !existsSync(beside)) return launch;
  // saxpy.s and saxpy.hsaco have the same launch file, which names only one of them.
  return { ...(await launchIn(beside)), ...overrides, program };
}

async function launchIn(launchFile: string): Promise<LaunchKeys> {
  const { readLaunchFile } = await import('../../core/launch/launch-file');
  return withAbsolutePaths(await readLaunchFile(launchFile), dirname(launchFile));
}

/** Read as the language server reads them. */
async function settingsFor(program: Uri, root: string): Promise<LaunchKeys> {
  const { readSettings, sourceOptionsOf } = await import('../../server/settings');
  const settings = readSettings(workspace.getConfiguration(undefined, program).get(EXTENSION));
  const folder = workspace.getWorkspaceFolder(program)?.uri.fsPath ?? root;
  const { fallbackTarget, fallbackWaveSize, includePaths, defines } = sourceOptionsOf(
    settings,
    programName(program),
    folder,
  );
  const clang = workspace.getConfiguration(EXTENSION, program).get<string>('clang') || undefined;
  return { fallbackTarget, fallbackWaveSize, includePaths, defines, clang };
}

function chosenTarget(program: Uri, server: LanguageServer): LaunchKeys {
  const status = server.statusOf(program);
  // The file may have come to state a target since the choice was made.
  return status?.isAmdgpu && status.origin === 'file' ? {} : { target: server.chosenTarget(program) };
}

function unsavedText(program: Uri): string | undefined {
  const document = workspace.textDocuments.find(({ uri }) => uri.toString() === program.toString());
  return document?.isDirty || program.scheme !== 'file' ? document?.getText() : undefined;
}

function documentState(program: Uri): LaunchKeys {
  const editor = window.activeTextEditor;
  const isActive = editor !== undefined && programName(editor.document.uri) === programName(program);
  return {
    [TEXT_KEY]: unsavedText(program),
    [CURSOR_LINE_KEY]: isActive ? editor.selection.active.line + 1 : undefined,
    // The adapter uses it only if the program is a code object.
    [LISTING_KEY]: program.scheme === 'file' ? listingOf(program).toString() : undefined,
  };
}
