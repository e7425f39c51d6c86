/**
 * Every processor's assembly uses the same file extensions, and a manifest can only claim all files with one.
 * So we claim none, and set the language of each file whose content is AMDGPU code.
 */
import { type Disposable, languages, type TextDocument, workspace } from 'vscode';
import { recogniseDialect } from '../core/assembler/dialect';
import { ASSEMBLY_LANGUAGES, EXTENSION, Language } from './names';

const SHARED_EXTENSIONS = /\.(s|asm|inc)$/i;

const TYPING_PAUSE_MILLISECONDS = 250;

export function registerLanguageDetection(): Disposable[] {
  // Documents that have had one of our languages. If one gets another, the user chose it, and that stands.
  const settled = new WeakSet<TextDocument>();
  const timers = new WeakMap<TextDocument, NodeJS.Timeout>();

  function detect(document: TextDocument): void {
    if (ASSEMBLY_LANGUAGES.includes(document.languageId)) settled.add(document);
    if (settled.has(document) || !isCandidate(document)) return;
    const dialect = recogniseDialect(document.getText());
    if (dialect === undefined || dialect === 'foreign') return;
    void languages.setTextDocumentLanguage(document, dialect === 'sp3' ? Language.sp3 : Language.amdgpu);
  }

  function detectAfterTyping(document: TextDocument): void {
    if (settled.has(document) || !isCandidate(document)) return;
    clearTimeout(timers.get(document));
    timers.set(document, setTimeout(detect, TYPING_PAUSE_MILLISECONDS, document));
  }

  workspace.textDocuments.forEach(detect);
  return [
    workspace.onDidOpenTextDocument(detect),
    workspace.onDidChangeTextDocument((change) => detectAfterTyping(change.document)),
  ];
}

function isCandidate(document: TextDocument): boolean {
  const isUnnamed = document.isUntitled && document.languageId === 'plaintext';
  return (
    !document.isClosed &&
    (isUnnamed || SHARED_EXTENSIONS.test(document.uri.path)) &&
    workspace.getConfiguration(EXTENSION, document).get('detectLanguage', true)
  );
}
