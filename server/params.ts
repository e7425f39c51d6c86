/** Messages come from outside, so their parameters are checked before anything uses them. */
import * as v from 'valibot';
import { CancellationToken, ErrorCodes, ResponseError } from 'vscode-languageserver';
import { describeMalformed } from '../core/support/malformed';

const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const position = v.object({ line: count, character: count });
const range = v.object({ start: position, end: position });
const uri = v.string();
const textDocument = v.object({ uri });
const version = v.number();

export const Shape = {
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

/** For a notification, the library logs the error. Nothing of a malformed one is applied. */
export function checked<Params, Result>(
  shape: v.GenericSchema,
  handle: (params: Params, token: CancellationToken) => Result,
): (params: Params, token?: CancellationToken) => Result {
  return (params, token = CancellationToken.None) => {
    const { issues } = v.safeParse(shape, params, { abortEarly: true });
    if (issues) throw new ResponseError(ErrorCodes.InvalidParams, describeMalformed(issues[0]));
    return handle(params, token);
  };
}
