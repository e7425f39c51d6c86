/** Small programs for the tests of analyses and editor features. */
import { type Cursor, SourceModel } from '../core/analysis/source/source-model';
import type { SourceRange } from '../core/support/diagnostic';

export interface Setup {
  readonly target?: string;
  readonly path?: string;
  /** Files that can be included. */
  readonly files?: Readonly<Record<string, string>>;
}

function modelOf(text: string, { target = 'gfx1201', path = 'main.s', files = {} }: Setup) {
  return new SourceModel({ path, text }, { target, readFile: (name) => files[name] });
}

export function programOf(text: string, setup: Setup = {}) {
  return modelOf(text, setup).program;
}

/** `$0` marks the cursor. Without it, the cursor is at the start. */
export function cursorIn(marked: string, setup: Setup = {}): Cursor {
  const model = modelOf(marked.replace('$0', ''), setup);
  const [file] = model.allFiles;
  if (file === undefined) throw new Error('the model has no files');
  const before = marked.slice(0, Math.max(0, marked.indexOf('$0'))).split('\n');
  return { model, file, line: before.length - 1, column: before.at(-1)?.length ?? 0 };
}

/** The lines that hold the ranges, with each range in «». */
export function showRanges({ model }: Cursor, ranges: readonly SourceRange[]) {
  return ranges.map(({ file, line, column, endColumn }) => {
    const text = model.file(file)?.lines[line] ?? '';
    return `${text.slice(0, column)}«${text.slice(column, endColumn)}»${text.slice(endColumn)}`.trim();
  });
}

/** Wraps code in a kernel named `k`, which gets the kernarg pointer in s[0:1]. */
export function kernel(body: string, fields = '') {
  return `k:
${body.trim()}
.rodata
.p2align 6
.amdhsa_kernel k
.amdhsa_next_free_vgpr 8
.amdhsa_next_free_sgpr 16
.amdhsa_user_sgpr_kernarg_segment_ptr 1
${fields}
.end_amdhsa_kernel
`;
}
