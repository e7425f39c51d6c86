/** The assembly that the pressure view shows: that of the editor which was active last. */
import {
  type Disposable,
  EventEmitter,
  Range,
  Selection,
  type TextEditor,
  TextEditorRevealType,
  window,
  workspace,
} from 'vscode';
import type { LanguageServer } from '../language-server';
import { ASSEMBLY_LANGUAGES } from '../names';
import type { SourceRequest, Subject } from './messages';
import type { Source } from './view-host';

/** A plot of a large kernel is megabytes, so it waits for a pause in typing. */
const TYPING_PAUSE_MILLISECONDS = 250;

export class EditorSource implements Source {
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  private editor: TextEditor | undefined;
  private revision = 0;
  private typingTimer: NodeJS.Timeout | undefined;

  constructor(private readonly server: LanguageServer) {}

  register(): Disposable[] {
    this.choose();
    return [
      this.changed,
      window.onDidChangeActiveTextEditor(() => this.choose()),
      window.onDidChangeVisibleTextEditors(() => this.choose()),
      // Also sent when a document's language or target changes.
      this.server.onDidChangeStatus(() => this.choose()),
      window.onDidChangeTextEditorSelection(({ textEditor }) => {
        if (textEditor === this.editor) this.changed.fire();
      }),
      workspace.onDidChangeTextDocument(({ document }) => {
        if (!ASSEMBLY_LANGUAGES.includes(document.languageId)) return;
        clearTimeout(this.typingTimer);
        this.typingTimer = setTimeout(() => this.choose(), TYPING_PAUSE_MILLISECONDS);
      }),
    ];
  }

  get subject(): Subject {
    const { editor, revision } = this;
    return editor ? { state: 'present', revision, line: editor.selection.active.line } : { state: 'absent', revision };
  }

  async answer(request: SourceRequest): Promise<unknown> {
    const { editor } = this;
    if (!editor) return null;
    if (request.name === 'pressure') return this.server.plotPressure(editor.document.uri, request.query.line);
    if (request.name !== 'revealLine') throw new Error(`the editor doesn't answer '${request.name}'`);
    const { line } = request.query;
    editor.selection = new Selection(line, 0, line, 0);
    return editor.revealRange(new Range(line, 0, line, 0), TextEditorRevealType.InCenterIfOutsideViewport);
  }

  private choose(): void {
    const visible = window.visibleTextEditors.filter(({ document }) =>
      ASSEMBLY_LANGUAGES.includes(document.languageId),
    );
    const preferred = [window.activeTextEditor, this.editor].find((editor) => editor && visible.includes(editor));
    this.editor = preferred ?? visible[0];
    this.revision++;
    this.changed.fire();
  }
}
