/**
 * HIP is often in `.cpp` files. Their language stays C++, for the sake of other extensions, and F5 on C++ is not ours
 * to claim. So a context key tells the manifest's keys and buttons which of the open files are HIP.
 */
import { commands, type Disposable, type TextDocument, workspace } from 'vscode';
import { ContextKey } from '../names';

const CPP_LANGUAGES = ['cpp', 'cuda-cpp'];
const SOURCE_FILE = /\.(hip|cpp|cc|cxx|cu)$/i;
const HIP_INCLUDE = /^\s*#\s*include\s*[<"]hip\//m;

export function registerHipFiles(): Disposable[] {
  // They stay listed when closed, so that F5 works from the instant that one is opened again.
  const paths = new Set<string>();

  function classify(document: TextDocument): void {
    // An old revision of a file has its path too.
    if (document.uri.scheme !== 'file') return;
    const isHip = holdsHip(document);
    if (isHip === paths.has(document.uri.path)) return;
    // VS Code's `resourcePath` is the first for a local file, and the second for a remote one.
    for (const path of [document.uri.fsPath, document.uri.path]) {
      if (isHip) paths.add(path);
      else paths.delete(path);
    }
    void commands.executeCommand('setContext', ContextKey.hipFiles, [...paths]);
  }

  const noteLaunches = (): void => void commands.executeCommand('setContext', ContextKey.hasLaunches, hasLaunches());
  workspace.textDocuments.forEach(classify);
  noteLaunches();
  return [
    workspace.onDidOpenTextDocument(classify),
    workspace.onDidSaveTextDocument(classify),
    workspace.onDidChangeConfiguration(noteLaunches),
  ];
}

/** If so, F5 starts the chosen one. VS Code's own `debugConfigurationType` stays set after launch.json is gone. */
function hasLaunches(): boolean {
  const scopes = [undefined, ...(workspace.workspaceFolders ?? [])];
  return scopes.some((scope) => workspace.getConfiguration('launch', scope).get<unknown[]>('configurations')?.length);
}

function holdsHip(document: TextDocument): boolean {
  const isCpp = CPP_LANGUAGES.includes(document.languageId) && SOURCE_FILE.test(document.uri.path);
  return isCpp && HIP_INCLUDE.test(document.getText());
}
