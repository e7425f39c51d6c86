import { expect, test } from 'vitest';
import { recogniseDialect } from './dialect';

test.each([
  ['gas', '  s_endpgm'],
  ['gas', '.macro clear x\n  v_mov_b32 v[\\x], 0\n.endm'],
  ['gas', '.amdhsa_kernel k'],
  ['gas', '// shader main\nloop: V_ADD_F32 v0, v1, v2\nend:'],
  ['gas', '/* From the\nshader main\n*/\r\n\ts_nop 0'],
  ['sp3', 'shader main\n  type(CS)\nend'],
  ['sp3', 'function clear(x)\n  v_mov_b32 v[x], 0\nend'],
  ['foreign', '  movq %rsp, %rbp'],
  ['foreign', '  mov eax, [ebx]'],
  ['foreign', '  stp x29, x30, [sp, #-16]!'],
  [undefined, ''],
  [undefined, '.set count, 4'],
  [undefined, '<?php\nfunction f() {\n  $v_total = 1;\n}'],
  [undefined, 'declare i32 @llvm.amdgcn.workitem.id.x()'],
])('%s: %j', (dialect, text) => expect(recogniseDialect(text)).toBe(dialect));
