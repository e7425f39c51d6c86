import { expect, test } from 'vitest';
import type { CompletionList, DocumentSymbol, FoldingRange, Location, WorkspaceEdit } from 'vscode-languageserver';
import { at, startEditor } from '../test-support/language-client';

const LINES = `#define WIDE 1
// Where the table is.
var table = s8
label done
function fill(base, n)
  for var k = 0; k < n; k++
    var index = base + k
    v_mov_b32 v[index], WIDE ? k: 0
  end
  if n > 1
skip:
  end
  s_cbranch_scc0 skip
  s_branch done
end
shader main
  user_sgpr_count(2)
  tgid_x_en(1)
  s_load_dwordx4 table, s0, 0
  fill(4, 3)
  s_mov_b32 s0, s_tgid_x
done:
  s_endpgm
end
`.split('\n');

/** The first character of `word` in the first line that holds `context`. */
function on(context: string, word = context) {
  const line = LINES.findIndex((text) => text.includes(context));
  return at(line, (LINES[line]?.indexOf(context) ?? 0) + context.lastIndexOf(word));
}

async function open() {
  const editor = await startEditor({ silence: ['style', 'uninitialized'] });
  const document = await editor.open('file:///k.sp3', LINES.join('\n'), 'sp3');
  expect(document.diagnostics).toEqual([]);
  return document;
}

test('hovers give the values that a line saw, and the instructions that it gives', async () => {
  const { ask } = await open();
  const hover = async (context: string, word?: string) =>
    (await ask<{ contents: { value: string } }>('hover', on(context, word))).contents.value.replaceAll('\\', '');
  expect(await hover('dwordx4 table', 'table')).toMatch(/s8[^]*Where the table is[^]*s\[8:11\]/);
  expect(await hover('v[index]', 'index')).toContain('in turn 4, 5, 6');
  expect(await hover('var index', 'index')).toContain('in turn 4, 5, 6');
  expect(await hover('k < n', 'n')).toContain('3');
  expect(await hover('s_tgid_x')).toMatch(/s2[^]*workgroup id/);
  expect(await hover('fill(4')).toMatch(/function[^]*v_mov_b32_e32 v4, 0[^]*v_mov_b32_e32 v6, 2[^]*s_branch/);
  expect(await hover('v_mov_b32')).toMatch(/VOP1[^]*v_mov_b32_e32 v5, 1/);
  expect(await hover('tgid_x_en')).toContain('workgroup id');
});

test('definitions, references and renaming follow scopes', async () => {
  const { ask, uri } = await open();
  const linesOf = (places: readonly { range: Location['range'] }[]) => places.map(({ range }) => range.start.line + 1);
  const definition = async (context: string, word: string) =>
    linesOf([await ask<Location>('definition', on(context, word))].flat());
  const renamed = async (context: string, word: string) =>
    linesOf((await ask<WorkspaceEdit>('rename', { ...on(context, word), newName: 'other' })).changes?.[uri] ?? []);

  expect(await definition('fill(4', 'fill')).toEqual([5]);
  expect(await definition('scc0 skip', 'skip')).toEqual([11]);
  expect(await definition('WIDE ?', 'WIDE')).toEqual([1]);
  expect(
    linesOf(await ask('references', { ...on('table = s8', 'table'), context: { includeDeclaration: true } })),
  ).toEqual([3, 19]);
  expect(await renamed('done:', 'done')).toEqual([4, 14, 22]);
  expect(await renamed('skip:', 'skip')).toEqual([11, 13]);
  expect(await renamed('base + k', 'k')).toEqual([6, 6, 6, 7, 8]);
  expect(await renamed('fill(4', 'fill')).toEqual([5, 20]);
  expect(await renamed('shader main', 'main')).toEqual([16]);
});

test('the outline, folds and completion know SP3', async () => {
  const { ask } = await open();
  expect((await ask<DocumentSymbol[]>('documentSymbol')).map(({ name, detail }) => `${name} ${detail}`.trim())).toEqual(
    ['table s8', 'done', 'fill base, n', 'main'],
  );
  const folds = (await ask<FoldingRange[]>('foldingRange')).map(
    ({ startLine, endLine }) => `${startLine + 1}-${endLine + 1}`,
  );
  expect(folds).toEqual(['5-14', '6-8', '10-11', '16-23']);
  const { items } = await ask<CompletionList>('completion', on('v[index]', 'index'));
  expect(items.map(({ label }) => label)).toEqual(
    expect.arrayContaining(['index', 'k', 'base', 'table', 's_tgid_x', 'WIDE']),
  );
});

test('an error in a function shows at the call, and leads to its line', async () => {
  const { edit } = await open();
  expect(await edit(19, '  fill(255, 3)')).toMatchObject([
    { range: { start: { line: 19 } }, relatedInformation: [{ location: { range: { start: { line: 7 } } } }] },
  ]);
});
