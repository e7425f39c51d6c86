/** Messages come from outside, so their parameters are checked before anything uses them. */
import * as v from 'valibot';
import { ErrorCodes, ResponseError } from 'vscode-languageserver';
import { describeMalformed } from '../core/support/malformed';

const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const position = v.object({ line: count, character: count });
const range = v.object({ start: position, end: position });
const uri = v.string();
const textDocument = v.object({ uri });
const version = v.pipe(v.number(), v.safeInteger());

export const Shape = {
  greeting: v.object({
    capabilities: v.object({}),
    rootUri: v.nullish(uri),
    workspaceFolders: v.nullish(v.array(v.object({ uri }))),
  }),
  anything: v.unknown(),
  settings: v.object({}),
  uri: v.object({ uri }),
  line: v.object({ uri, line: count }),
  choice: v.object({ uri, target: v.nullable(v.string()) }),
  document: v.object({ textDocument }),
  position: v.object({ textDocument, position }),
  range: v.object({ textDocument, range }),
  actions: v.object({ textDocument, range, context: v.object({ only: v.nullish(v.array(v.string())) }) }),
  references: v.object({ textDocument, position, context: v.object({}) }),
  rename: v.object({ textDocument, position, newName: v.string() }),
  opening: v.object({ textDocument: v.object({ uri, languageId: v.string(), version, text: v.string() }) }),
  change: v.object({
    textDocument: v.object({ uri, version }),
    contentChanges: v.array(v.object({ range: v.optional(range), text: v.string() })),
  }),
};

export function requireShape(shape: v.GenericSchema, params: unknown): void {
  const { issues } = v.safeParse(shape, params, { abortEarly: true });
  if (issues) throw new ResponseError(ErrorCodes.InvalidParams, describeMalformed(issues[0]));
}
