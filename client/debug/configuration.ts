/** How launches name the documents of the editor. */
import { basename, join, parse, relative, resolve } from 'node:path';
import { type DebugConfiguration, Uri, type WorkspaceFolder, workspace } from 'vscode';
import { codeObjectOf } from '../disassembly';
import { EXTENSION, LAUNCH_FILE_SUFFIX, LISTING_SCHEME } from '../names';

export const WORKSPACE_VARIABLE = '${workspaceFolder}';

export const LAUNCH_REQUEST = { type: EXTENSION, request: 'launch' } as const;

export const OPEN_FILE_CONFIGURATION = { name: 'Debug the open kernel', ...LAUNCH_REQUEST, program: '${file}' };

/** The file whose code a document shows. */
export function programOf(document: Uri): Uri {
  return document.scheme === LISTING_SCHEME ? codeObjectOf(document) : document;
}

/** As a launch's `program` names a document: by its path, or by its URI if it has none. */
export function programName(document: Uri): string {
  const program = programOf(document);
  return program.scheme === 'file' ? program.fsPath : program.toString();
}

/** The inverse of `programName`, for which a path may also be relative. */
export function programUri(name: string, cwd: string): Uri {
  const path = resolve(cwd, name);
  // On Windows, `relative` ignores letter case, in which a launch may differ from the editor.
  const isNamed = (uri: Uri): boolean =>
    uri.scheme === 'file' ? relative(uri.fsPath, path) === '' : uri.toString() === name;
  const open = workspace.textDocuments.find(({ uri }) => isNamed(uri));
  return open === undefined ? Uri.file(path) : programOf(open.uri);
}

/** `saxpy.lanewise.json` for `saxpy.s`. */
export function launchFileBeside(program: string): string {
  const { dir, name } = parse(program);
  return join(dir, name + LAUNCH_FILE_SUFFIX);
}

/** It names only the program. The rest comes from a launch file beside that, or is drafted by the adapter. */
export function bareConfigurationFor(document: Uri): DebugConfiguration {
  return { name: basename(programOf(document).path), ...LAUNCH_REQUEST, program: programName(document) };
}

/** The configurations in a folder's launch.json that run a document. */
export function savedConfigurationsFor(document: Uri, folder: WorkspaceFolder): DebugConfiguration[] {
  const root = folder.uri.fsPath;
  const expand = (path: string): string => path.replaceAll(WORKSPACE_VARIABLE, () => root);
  return workspace
    .getConfiguration('launch', folder)
    .get<DebugConfiguration[]>('configurations', [])
    .filter(({ type, program, cwd = '.' }) => {
      if (type !== EXTENSION || typeof program !== 'string' || typeof cwd !== 'string') return false;
      return programName(programUri(expand(program), resolve(root, expand(cwd)))) === programName(document);
    });
}
