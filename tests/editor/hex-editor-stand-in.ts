/**
 * An extension under the Hex Editor's name, which no test can download. Like that one, it reads a range of the file
 * that VS Code has it open, and reads again when the file changes. It puts the first words in the status bar.
 */
import { RelativePattern, Uri, window, workspace } from 'vscode';

const SHOWN_BYTES = 12;

export function activate() {
  const item = window.createStatusBarItem();
  async function show(file: Uri) {
    const bytes = await workspace.fs.readFile(file.with({ query: `?range=0:${SHOWN_BYTES}` }));
    item.text = `Floats: ${new Float32Array(Uint8Array.from(bytes).buffer).join(', ')}.`;
    item.show();
  }
  window.registerCustomEditorProvider('hexEditor.hexedit', {
    openCustomDocument(uri) {
      const watcher = workspace.createFileSystemWatcher(new RelativePattern(Uri.joinPath(uri, '..'), '*'));
      watcher.onDidChange(() => show(uri));
      return { uri, dispose: () => watcher.dispose() };
    },
    resolveCustomEditor: ({ uri }) => show(uri),
  });
}
