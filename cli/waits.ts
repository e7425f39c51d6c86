/** `lanewise waits`. */
import { isUtf8 } from 'node:buffer';
import { SourceModel } from '../core/analysis/source/source-model';
import { type Rewrite, rewriteWaits } from '../core/analysis/waits/rewrite';
import { describePlace } from '../core/support/diagnostic';
import { UserError } from '../core/support/errors';
import { decodeText, readBytes } from '../core/support/files';
import { assembleBytes, stopOnSyntaxErrors } from './assemble-file';
import { type SourceFlags, sourceOptionsOf } from './source-options';

const BYTE_ORDER_MARK = Buffer.from('\ufeff');

export function waits(rewrite: Rewrite, path: string, flags: SourceFlags): void {
  const bytes = Buffer.from(readBytes(path));
  stopOnSyntaxErrors(assembleBytes(path, bytes, flags));
  // Latin-1 gives every byte back as it came, whatever the encoding of the comments is.
  const encoding = isUtf8(bytes) ? 'utf8' : 'latin1';
  const text = encoding === 'utf8' ? decodeText(bytes) : bytes.toString(encoding);
  const model = new SourceModel({ path, text }, sourceOptionsOf(flags));
  const rewritten = rewriteWaits(rewrite, model, model.mainFile);

  if (bytes.subarray(0, BYTE_ORDER_MARK.length).equals(BYTE_ORDER_MARK)) process.stdout.write(BYTE_ORDER_MARK);
  process.stdout.write(rewritten.text, encoding);
  if (rewrite === 'insert' && rewritten.elsewhere.length > 0) {
    const places = rewritten.elsewhere.map(
      (edit) => `${describePlace(edit.range)}: needs ${edit.text.trim().replaceAll('\n', ' and ')}`,
    );
    throw new UserError(['waits are still missing in included files:', ...places].join('\n'));
  }
}
