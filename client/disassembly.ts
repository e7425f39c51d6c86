/** Opens a code object as a read-only document with its disassembly, which the server treats like any source. */
import {
  type CustomDocument,
  type CustomReadonlyEditorProvider,
  commands,
  Disposable,
  EventEmitter,
  type FileSystemWatcher,
  languages,
  RelativePattern,
  type TextDocumentContentProvider,
  Uri,
  type ViewColumn,
  type WebviewPanel,
  window,
  workspace,
} from 'vscode';
import { messageOf } from '../core/support/errors';
import type { LanguageServer } from './language-server';
import { CODE_OBJECT_EDITOR, Command, Language, LISTING_SCHEME } from './names';
import { showError } from './notifications';

/** Keeps a listing's name from matching the code object editor's patterns. */
const LISTING_SUFFIX = '.s';

export function registerDisassembly(server: LanguageServer): Disposable[] {
  const listings = new Listings(server);
  return [
    listings,
    workspace.registerTextDocumentContentProvider(LISTING_SCHEME, listings),
    workspace.onDidCloseTextDocument((document) => {
      // A change of language also reports a close.
      if (document.isClosed) listings.unwatch(document.uri);
    }),
    window.registerCustomEditorProvider(CODE_OBJECT_EDITOR, new CodeObjectEditor()),
    commands.registerCommand(Command.disassemble, async (clicked?: Uri) => {
      const codeObject = clicked ?? (await window.showOpenDialog({ openLabel: 'Disassemble' }))?.[0];
      if (codeObject !== undefined) await showListing(codeObject).catch(showError);
    }),
  ];
}

export function listingOf(codeObject: Uri): Uri {
  return codeObject.with({ scheme: LISTING_SCHEME, path: codeObject.path + LISTING_SUFFIX });
}

export function codeObjectOf(listing: Uri): Uri {
  return listing.with({ scheme: 'file', path: listing.path.slice(0, -LISTING_SUFFIX.length) });
}

async function showListing(codeObject: Uri, viewColumn?: ViewColumn): Promise<void> {
  const document = await workspace.openTextDocument(listingOf(codeObject));
  await window.showTextDocument(await languages.setTextDocumentLanguage(document, Language.amdgpu), { viewColumn });
}

/** The text of each open listing, renewed when its code object is rebuilt. */
class Listings implements TextDocumentContentProvider {
  private readonly changed = new EventEmitter<Uri>();
  readonly onDidChange = this.changed.event;

  private readonly watchers = new Map<string, FileSystemWatcher>();

  constructor(private readonly server: LanguageServer) {}

  async provideTextDocumentContent(listing: Uri): Promise<string> {
    if (!this.watchers.has(listing.toString())) this.watch(listing);
    try {
      return await this.server.disassemble(codeObjectOf(listing));
    } catch (error) {
      // As text, because VS Code would keep showing the old code if a rebuilt file failed.
      return `There is no disassembly: ${messageOf(error)}`.replace(/^/gm, '// ');
    }
  }

  unwatch(listing: Uri): void {
    this.watchers.get(listing.toString())?.dispose();
    this.watchers.delete(listing.toString());
  }

  dispose(): void {
    Disposable.from(this.changed, ...this.watchers.values()).dispose();
  }

  private watch(listing: Uri): void {
    const codeObject = codeObjectOf(listing);
    // The whole folder, since the file's name could read as a glob.
    const watcher = workspace.createFileSystemWatcher(new RelativePattern(Uri.joinPath(codeObject, '..'), '*'));
    const renew = (written: Uri): void => {
      if (written.fsPath === codeObject.fsPath) this.changed.fire(listing);
    };
    watcher.onDidChange(renew);
    watcher.onDidCreate(renew);
    this.watchers.set(listing.toString(), watcher);
  }
}

/** Only a custom editor can take over a binary file. This one hands over to a text editor at once. */
class CodeObjectEditor implements CustomReadonlyEditorProvider {
  openCustomDocument(uri: Uri): CustomDocument {
    return { uri, dispose: () => undefined };
  }

  resolveCustomEditor({ uri }: CustomDocument, panel: WebviewPanel): void {
    // Not awaited: VS Code must finish opening the panel before another editor can replace it.
    this.handOver(uri, panel.viewColumn)
      .catch(showError)
      .finally(() => panel.dispose());
  }

  private async handOver(file: Uri, viewColumn: ViewColumn | undefined): Promise<void> {
    // Some programming languages use `.co` for their sources, too.
    const isBinary = (await workspace.fs.readFile(file)).includes(0);
    if (isBinary && file.scheme === 'file') await showListing(file, viewColumn);
    else await commands.executeCommand('vscode.openWith', file, 'default', viewColumn);
  }
}
