/** Assembles what a user named as a source file, or says why it is none. */
import { UserError } from '../support/errors';
import { decodeText } from '../support/files';
import { assemble } from './assemble';
import type { Assembly, SourceOptions } from './assembly';

export function assembleContent(path: string, content: Uint8Array | string, options: SourceOptions): Assembly {
  if (typeof content !== 'string' && content.includes(0)) {
    throw new UserError(`${path} is not UTF-8 text: it is a binary file, or was saved as UTF-16`);
  }
  const assembly = assemble({ path, text: typeof content === 'string' ? content : decodeText(content) }, options);
  if (assembly.dialect === 'foreign') throw new UserError(`${path} is assembly for another processor, not AMDGPU code`);
  return assembly;
}
