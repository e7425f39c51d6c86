/** The extension's side of one view: it loads the page, and passes its requests on. */
import {
  type Event,
  type ExtensionContext,
  env,
  Uri,
  type Webview,
  type WebviewView,
  type WebviewViewProvider,
} from 'vscode';
import { messageOf } from '../../core/support/errors';
import type { HostMessage, PageMessage, Request, SourceRequest, Subject, ViewKind } from './messages';

/** What a view follows: the debugger or the editor. */
export interface Source {
  readonly subject: Subject;
  readonly onDidChange: Event<void>;
  answer(request: SourceRequest): Promise<unknown>;
}

export class ViewHost implements WebviewViewProvider {
  constructor(
    private readonly kind: ViewKind,
    private readonly source: Source,
    private readonly context: ExtensionContext,
  ) {}

  resolveWebviewView(view: WebviewView): void {
    const { webview } = view;
    const folder = Uri.joinPath(this.context.extensionUri, 'dist');
    const post = (message: HostMessage): void => void webview.postMessage(message);
    const postSubject = (): void => {
      const { subject } = this.source;
      // A hidden view asks for nothing, but must forget a session that has ended.
      if (view.visible || subject.state === 'absent') post({ kind: 'subject', subject });
    };
    const listeners = [
      webview.onDidReceiveMessage(async (message: PageMessage) => post(await this.reply(message))),
      this.source.onDidChange(postSubject),
      view.onDidChangeVisibility(postSubject),
    ];
    view.onDidDispose(() => {
      for (const listener of listeners) listener.dispose();
    });
    webview.options = { enableScripts: true, localResourceRoots: [folder] };
    webview.html = pageOf(webview, folder);
  }

  private get preferencesKey(): string {
    return `views.${this.kind}`;
  }

  private async reply(message: PageMessage): Promise<HostMessage> {
    if (message.kind === 'ready') {
      const preferences = this.context.workspaceState.get(this.preferencesKey, {});
      return { kind: 'start', view: this.kind, preferences, subject: this.source.subject };
    }
    try {
      return { kind: 'answer', id: message.id, answer: await this.answer(message) };
    } catch (error) {
      return { kind: 'failure', id: message.id, message: messageOf(error) };
    }
  }

  private async answer(request: Request): Promise<unknown> {
    if (request.name === 'copy') return env.clipboard.writeText(request.query.text);
    if (request.name === 'savePreferences') {
      return this.context.workspaceState.update(this.preferencesKey, request.query);
    }
    return this.source.answer(request);
  }
}

/** Nothing of the user's goes into this text: the page gets all its data in messages. */
function pageOf(webview: Webview, folder: Uri): string {
  const address = (file: string): string => webview.asWebviewUri(Uri.joinPath(folder, file)).toString();
  const policy = `default-src 'none'; script-src ${webview.cspSource}; style-src ${webview.cspSource}`;
  return `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <link rel="stylesheet" href="${address('views.css')}">
  </head>
  <body data-vscode-context='{"preventDefaultContextMenuItems": true}'>
    <script src="${address('views.js')}"></script>
  </body>
</html>`;
}
