/** What the server offers, and the plainer answers that it owes to a client which announces less than VS Code. */
import {
  type ClientCapabilities,
  type CodeAction,
  CodeActionKind,
  type CompletionItem,
  CompletionItemKind,
  type CompletionList,
  type Diagnostic,
  type DocumentSymbol,
  Range,
  type ServerCapabilities,
  type SignatureHelp,
  type SymbolInformation,
  SymbolKind,
  TextDocumentSyncKind,
} from 'vscode-languageserver';
import { TOKEN_LEGEND } from './features/structure';
import { WAIT_ACTION_KINDS } from './features/wait-actions';

export function serverCapabilities({ textDocument }: ClientCapabilities): ServerCapabilities {
  const takesEdits = textDocument?.codeAction?.codeActionLiteralSupport !== undefined;
  return {
    textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental },
    hoverProvider: true,
    inlayHintProvider: true,
    codeLensProvider: {},
    codeActionProvider: takesEdits && { codeActionKinds: [CodeActionKind.QuickFix, ...WAIT_ACTION_KINDS] },
    definitionProvider: true,
    referencesProvider: true,
    documentHighlightProvider: true,
    renameProvider: textDocument?.rename?.prepareSupport ? { prepareProvider: true } : true,
    documentSymbolProvider: true,
    foldingRangeProvider: true,
    completionProvider: { triggerCharacters: ['.', '\\', '(', ':'] },
    signatureHelpProvider: { triggerCharacters: [' ', ',', '('] },
    // By range only, so that a keystroke never costs a pass over a long file.
    semanticTokensProvider: { legend: TOKEN_LEGEND, range: true },
    workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
  };
}

export function fitDiagnostic({ textDocument }: ClientCapabilities, diagnostic: Diagnostic): Diagnostic {
  const { relatedInformation, tagSupport } = textDocument?.publishDiagnostics ?? {};
  return {
    ...diagnostic,
    relatedInformation: relatedInformation ? diagnostic.relatedInformation : undefined,
    tags: tagSupport && diagnostic.tags,
  };
}

/** A client that doesn't know `disabled` would offer the action, and nothing would happen. */
export function fitCodeActions(client: ClientCapabilities, actions: CodeAction[]): CodeAction[] {
  const { disabledSupport } = client.textDocument?.codeAction ?? {};
  return actions
    .filter(({ disabled }) => disabledSupport || !disabled)
    .map((action) => ({
      ...action,
      diagnostics: action.diagnostics?.map((diagnostic) => fitDiagnostic(client, diagnostic)),
    }));
}

export function fitSymbols(
  { textDocument }: ClientCapabilities,
  uri: string,
  symbols: DocumentSymbol[],
): DocumentSymbol[] | SymbolInformation[] {
  const { hierarchicalDocumentSymbolSupport, symbolKind } = textDocument?.documentSymbol ?? {};
  // A client that lists its kinds copes with any. The others know only those of the protocol's first version.
  const kindOf = (kind: SymbolKind): SymbolKind =>
    symbolKind?.valueSet === undefined && kind > SymbolKind.Array ? SymbolKind.Variable : kind;
  const nested = (symbol: DocumentSymbol): DocumentSymbol => ({
    ...symbol,
    kind: kindOf(symbol.kind),
    children: symbol.children?.map(nested),
  });
  const flat = ({ name, kind, range, children = [] }: DocumentSymbol, containerName?: string): SymbolInformation[] => [
    { name, kind: kindOf(kind), location: { uri, range }, containerName },
    ...children.flatMap((child) => flat(child, name)),
  ];
  return hierarchicalDocumentSymbolSupport ? symbols.map(nested) : symbols.flatMap((symbol) => flat(symbol));
}

/** Kinds follow the same rule as those of symbols. Without a default range, each item needs an edit of its own. */
export function fitCompletions(
  { textDocument }: ClientCapabilities,
  list: CompletionList | undefined,
): CompletionList | undefined {
  if (list === undefined) return undefined;
  const { completionItemKind, completionList } = textDocument?.completion ?? {};
  const range = list.itemDefaults?.editRange;
  const needsEdits = Range.is(range) && !completionList?.itemDefaults?.includes('editRange');
  const fit = (item: CompletionItem): CompletionItem => ({
    ...item,
    kind:
      completionItemKind?.valueSet === undefined && (item.kind ?? 0) > CompletionItemKind.Reference
        ? CompletionItemKind.Value
        : item.kind,
    textEdit: needsEdits ? { range, newText: item.label } : undefined,
  });
  return { ...list, itemDefaults: needsEdits ? undefined : list.itemDefaults, items: list.items.map(fit) };
}

/** Without offsets, a parameter is named by its text. */
export function fitSignatures(
  { textDocument }: ClientCapabilities,
  help: SignatureHelp | undefined,
): SignatureHelp | undefined {
  const support = textDocument?.signatureHelp?.signatureInformation?.parameterInformation;
  if (help === undefined || support?.labelOffsetSupport) return help;
  const signatures = help.signatures.map((signature) => ({
    ...signature,
    parameters: signature.parameters?.map(({ label, documentation }) => ({
      label: typeof label === 'string' ? label : signature.label.slice(...label),
      documentation,
    })),
  }));
  return { ...help, signatures };
}
