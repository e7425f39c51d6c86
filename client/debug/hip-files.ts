/**
 * HIP is often in `.cpp` files. Their language stays C++, for the sake of other extensions, and F5 on C++ is not ours
 * to claim. So a context key tells the manifest's keys and buttons when the active file is HIP.
 */
import { commands, type Disposable, type TextDocument, window, workspace } from 'vscode';
import { HAS_LAUNCHES_CONTEXT, HIP_FILE_CONTEXT } from '../names';

const CPP_LANGUAGES = ['cpp', 'cuda-cpp'];
const SOURCE_FILE = /\.(hip|cpp|cc|cxx|cu)$/i;
const HIP_INCLUDE = /^\s*#\s*include\s*[<"]hip\//m;

export function registerHipFiles(): Disposable[] {
  function update(): void {
    const document = window.activeTextEditor?.document;
    void commands.executeCommand('setContext', HIP_FILE_CONTEXT, document !== undefined && isHip(document));
    void commands.executeCommand('setContext', HAS_LAUNCHES_CONTEXT, hasLaunches());
  }
  update();
  return [
    window.onDidChangeActiveTextEditor(update),
    workspace.onDidSaveTextDocument(update),
    workspace.onDidChangeConfiguration(update),
  ];
}

/** If so, F5 starts the chosen one. VS Code's own `debugConfigurationType` stays set after launch.json is gone. */
function hasLaunches(): boolean {
  const scopes = [undefined, ...(workspace.workspaceFolders ?? [])];
  return scopes.some((scope) => workspace.getConfiguration('launch', scope).get<unknown[]>('configurations')?.length);
}

function isHip(document: TextDocument): boolean {
  const isCpp = CPP_LANGUAGES.includes(document.languageId) && SOURCE_FILE.test(document.uri.path);
  return isCpp && HIP_INCLUDE.test(document.getText());
}
