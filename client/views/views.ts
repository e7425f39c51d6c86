/** The four views in the panel. Their tabs appear once a window has shown or debugged a kernel. */
import { commands, type Disposable, type ExtensionContext, window } from 'vscode';
import type { LanguageServer } from '../language-server';
import { Command, EXTENSION } from '../names';
import { DebugSource } from './debug-source';
import { EditorSource } from './editor-source';
import { VIEW_KINDS, type ViewKind } from './messages';
import { type Source, ViewHost } from './view-host';

const SHOW_COMMANDS: Record<ViewKind, string> = {
  lanes: Command.showLanes,
  waves: Command.showWaves,
  memory: Command.showMemory,
  pressure: Command.showPressure,
};

export function registerViews(context: ExtensionContext, server: LanguageServer): Disposable[] {
  const [debugSource, editorSource] = [new DebugSource(), new EditorSource(server)];
  const sources = [...debugSource.register(), ...editorSource.register()];
  const views = VIEW_KINDS.flatMap((kind) =>
    registerView(kind, kind === 'pressure' ? editorSource : debugSource, context),
  );
  return [...sources, ...views];
}

function registerView(kind: ViewKind, source: Source, context: ExtensionContext): Disposable[] {
  const id = `${EXTENSION}.${kind}`;
  let offered: Thenable<unknown> | undefined;
  const offer = (): Thenable<unknown> => (offered ??= commands.executeCommand('setContext', `${id}IsOffered`, true));
  const offerIfUseful = (): void => {
    if (source.subject.state !== 'absent') void offer();
  };
  offerIfUseful();
  return [
    window.registerWebviewViewProvider(id, new ViewHost(kind, source, context), {
      // Tabs of the panel are switched often, and each would lose its place.
      webviewOptions: { retainContextWhenHidden: true },
    }),
    source.onDidChange(offerIfUseful),
    commands.registerCommand(SHOW_COMMANDS[kind], async () => {
      await offer();
      await commands.executeCommand(`${id}.focus`);
    }),
  ];
}
