/** The values of the registers that the lines up to a stop name, at the ends of those lines. */
import { type Disposable, type InlineValueContext, InlineValueText, languages, Range, type TextDocument } from 'vscode';
import { CustomRequest, type InlineValues, type InlineValuesArguments } from '../../debug-adapter/protocol';
import { ASSEMBLY_LANGUAGES } from '../names';
import { expressionsIn } from './hovered-expression';
import { activeSession } from './sessions';

/** Further up, registers have mostly been used again for something else. */
const LINES_BEFORE_STOP = 12;

export function registerInlineValues(): Disposable {
  return languages.registerInlineValuesProvider(ASSEMBLY_LANGUAGES, { provideInlineValues });
}

async function provideInlineValues(
  document: TextDocument,
  _viewport: Range,
  { frameId, stoppedLocation }: InlineValueContext,
): Promise<InlineValueText[]> {
  const session = activeSession();
  if (session === undefined) return [];
  const last = Math.min(stoppedLocation.start.line, document.lineCount - 1);
  const first = Math.max(0, last - LINES_BEFORE_STOP);
  const lines = Array.from({ length: last - first + 1 }, (_, offset) => {
    const { lineNumber, text } = document.lineAt(first + offset);
    return { line: lineNumber, expressions: expressionsIn(text).map(({ start, end }) => text.slice(start, end)) };
  });
  const request: InlineValuesArguments = { frameId, lines };
  // If the kernel is running again by now, the next stop brings its own values.
  const { values }: InlineValues = await session
    .customRequest(CustomRequest.inlineValues, request)
    .then(undefined, () => ({ values: [] }));
  // VS Code orders a line's values by their columns.
  return values.map(({ line, text }, order) => new InlineValueText(new Range(line, order, line, order), text));
}
