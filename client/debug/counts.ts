/** Execution counts and the share of active lanes, at the ends of lines. They stay after the run. */
import {
  commands,
  type DecorationOptions,
  type Disposable,
  debug,
  type TextEditor,
  ThemeColor,
  Uri,
  window,
  workspace,
} from 'vscode';
import type { LineCount } from '../../core/debugger/model';
import { COUNT_KEY, type Counts, CustomEvent, CustomRequest } from '../../debug-adapter/protocol';
import { Command, ContextKey, EXTENSION } from '../names';
import { showError } from '../notifications';
import { activeSession, onAdapterEvent } from './sessions';
import { start } from './start';

/** Lines that ran with fewer of their lanes stand out. */
const LOW_PERCENT = 50;

export function registerCounts(): Disposable[] {
  const decoration = window.createTextEditorDecorationType({ after: { margin: '0 0 0 2em' } });
  let counts: readonly LineCount[] = [];

  function paint(): void {
    for (const editor of window.visibleTextEditors) editor.setDecorations(decoration, decorationsFor(editor, counts));
  }

  function show({ lines }: Counts): void {
    counts = lines;
    void commands.executeCommand('setContext', ContextKey.showsCounts, lines.length > 0);
    paint();
  }

  return [
    decoration,
    commands.registerCommand(Command.showCounts, () => setCounting(true).catch(showError)),
    commands.registerCommand(Command.hideCounts, () => {
      show({ lines: [] });
      return setCounting(false).catch(showError);
    }),
    onAdapterEvent(CustomEvent.counts, show),
    debug.onDidStartDebugSession(({ type, configuration }) => {
      if (type === EXTENSION && !configuration[COUNT_KEY]) show({ lines: [] });
    }),
    window.onDidChangeVisibleTextEditors(paint),
    workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length > 0 && countsIn(document.uri, counts).length > 0) show({ lines: [] });
    }),
  ];
}

/** With no session under way, one is started to count the open file. */
async function setCounting(isOn: boolean): Promise<void> {
  const session = activeSession();
  if (session !== undefined) await session.customRequest(CustomRequest.setCounting, { isOn });
  else if (isOn) await start(undefined, { noDebug: false }, { [COUNT_KEY]: true, stopOnEntry: false });
}

/** The debugger names a document by its path, or by its URI if it has none. */
function countsIn(document: Uri, counts: readonly LineCount[]): LineCount[] {
  const name = document.toString();
  const files = [...new Set(counts.map(({ place }) => place.file))];
  const own = files.filter((file) => file === name || Uri.file(file).toString() === name);
  return counts.filter(({ place }) => own.includes(place.file));
}

function decorationsFor({ document }: TextEditor, counts: readonly LineCount[]): DecorationOptions[] {
  const numbers = new Intl.NumberFormat('en-US');
  return countsIn(document.uri, counts)
    .filter(({ place }) => place.line < document.lineCount)
    .map(({ place, instructions, activeLanes, allLanes }) => {
      // Only a line that never lacks a lane shows 100%.
      const percent = Math.floor((100 * activeLanes) / allLanes);
      const contentText = `${numbers.format(instructions)}× · ${percent}% of lanes`;
      const color = new ThemeColor(percent < LOW_PERCENT ? 'editorWarning.foreground' : 'editorCodeLens.foreground');
      return { range: document.lineAt(place.line).range, renderOptions: { after: { contentText, color } } };
    });
}
