import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import oniguruma from 'vscode-oniguruma';
import textmate from 'vscode-textmate';
import { describe, expect, test } from 'vitest';

await oniguruma.loadWASM(readFileSync(createRequire(import.meta.url).resolve('vscode-oniguruma/release/onig.wasm')));

const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async (scope) => {
    const path = `syntaxes/${scope.replace('source.', '')}.tmLanguage.json`;
    return textmate.parseRawGrammar(readFileSync(path, 'utf8'), path);
  },
});

/** Each piece of text with its innermost scope, in order. */
function tokenize(grammar, source) {
  let state = textmate.INITIAL;
  return source.split('\n').flatMap((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    return tokens.map((token) => ({
      text: line.slice(token.startIndex, token.endIndex).trim(),
      scope: token.scopes.at(-1),
    }));
  });
}

/** `check(source, { text: part })`: every token that reads `text` has `part` in its scope, and there is one. */
async function checker(language) {
  const grammar = await registry.loadGrammar(`source.${language}`);
  return (source, expected) => {
    const tokens = tokenize(grammar, source);
    for (const [text, part] of Object.entries(expected)) {
      const scopes = new Set(tokens.filter((token) => token.text === text).map((token) => token.scope));
      expect([...scopes], text).toEqual([expect.stringContaining(part)]);
    }
  };
}

describe('amdgpu', async () => {
  const check = await checker('amdgpu');

  test('mnemonics are told apart by what they do', () => {
    check('v_add_f32_e32 v0, v1, v2\n  S_MOV_B32 s0, 0\ns_cbranch_execz .Lend\ns_wait_kmcnt 0\ns_endpgm', {
      v_add_f32_e32: 'mnemonic.vector',
      S_MOV_B32: 'mnemonic.scalar',
      s_cbranch_execz: 'mnemonic.flow',
      s_wait_kmcnt: 'mnemonic.wait',
      s_endpgm: 'mnemonic.flow',
    });
    check('s_load_b32 s0, s[0:1]\nds_read_b32 v0, v1\nexp mrt0 v0, off, off, off done', {
      s_load_b32: 'mnemonic.memory',
      ds_read_b32: 'mnemonic.memory',
      exp: 'mnemonic.memory',
      mrt0: 'constant.language',
      done: 'modifier',
    });
  });

  test('both halves of a dual instruction have a mnemonic', () => {
    check('v_dual_mov_b32 v0, 0 :: v_dual_add_f32 v1, v2, v3', {
      v_dual_mov_b32: 'mnemonic.vector',
      v_dual_add_f32: 'mnemonic.vector',
    });
  });

  test('registers', () => {
    check('v_fma_f16 v1.h, -|a7|, s10, ttmp9, vcc_lo, m0', {
      'v1.h': 'register.vector',
      a7: 'register.vector',
      s10: 'register.scalar',
      ttmp9: 'register.scalar',
      vcc_lo: 'variable.language',
      m0: 'variable.language',
    });
    check('s_mov_b64 s[base:base+1], 0', { 's[': 'register.scalar', ']': 'register.scalar', base: 'meta.symbol' });
  });

  test('symbols that look like mnemonics or registers stay symbols', () => {
    check('v_mov_b32 v[v_sum], s_count + rev1 + v2x + exec_mask', {
      v_sum: 'meta.symbol',
      s_count: 'meta.symbol',
      rev1: 'meta.symbol',
      v2x: 'meta.symbol',
      exec_mask: 'meta.symbol',
    });
    check('v_sum = 4\n.set s_count, 2', { v_sum: 'variable.other.symbol', s_count: 'variable.other.symbol' });
  });

  test('modifiers and symbolic operands', () => {
    check('buffer_load_b32 v0, v1, s[0:3], null offen offset:16 th:TH_LOAD_NT', {
      offen: 'modifier',
      offset: 'modifier',
      16: 'numeric',
      TH_LOAD_NT: 'constant.language',
    });
    check('s_waitcnt vmcnt(0)\ns_getreg_b32 s0, hwreg(HW_REG_MODE)\ns_add_u32 s0, s0, table@rel32@lo', {
      vmcnt: 'function.operand',
      HW_REG_MODE: 'constant.language',
      '@rel32': 'relocation',
    });
  });

  test.each(['12', '0x1F', '0b101', '0ffh', '1.5', '.5', '1e-3', '0x1.8p3', '1ULL'])('%s is a number', (number) => {
    check(`v_mov_b32 v0, ${number}`, { [number]: 'numeric' });
  });

  test('labels, also ahead of an instruction', () => {
    check('main: s_nop 0\n.LBB0_1:\n7: s_branch 7b\nv_loop:', {
      main: 'label',
      s_nop: 'mnemonic',
      '.LBB0_1': 'label',
      7: 'label',
      '7b': 'label',
      v_loop: 'label',
    });
  });

  test('all forms of comment', () => {
    check('s_nop 0 ; one\ns_nop 0 // two\n# if three\ns_mov_b32 /* four\nv_five */ s0, 0\n.ascii "; six"', {
      '; one': 'comment',
      '// two': 'comment',
      '# if three': 'comment',
      v_five: 'comment',
      s0: 'register',
      '; six': 'string',
    });
  });

  test('macros and conditions', () => {
    check('.macro clear reg:req, count=2\n.if \\count\nagain\\@: v_mov_b32 v[\\reg], 0\n.endif\n.endm\nclear 4', {
      '.macro': 'keyword.control',
      clear: 'function.macro',
      count: 'parameter',
      ':req': 'storage.modifier',
      2: 'numeric',
      '.if': 'keyword.control',
      '\\reg': 'parameter',
      again: 'label',
      '\\@': 'parameter',
      v_mov_b32: 'mnemonic',
    });
  });

  test('directives', () => {
    check('.amdhsa_next_free_vgpr .amdgcn.next_free_vgpr\n.include_guard', {
      '.amdhsa_next_free_vgpr': 'storage.type.directive',
      '.amdgcn.next_free_vgpr': 'variable.language',
      '.include_guard': 'storage.type.directive',
    });
  });

  test('preprocessor lines, with continuations', () => {
    check('#include <a.h>\n#define SIZE \\\n 64\n#  if defined(A)\n#endif\ns_nop 0', {
      '<a.h>': 'string',
      '#define': 'preprocessor',
      SIZE: 'function.preprocessor',
      64: 'numeric',
      '#  if': 'preprocessor',
      '#endif': 'preprocessor',
      s_nop: 'mnemonic',
    });
  });

  test('metadata is YAML up to its closing directive', () => {
    const metadata = '---\namdhsa.kernels:\n  - .symbol: k.kd # why\n    .args: [{ .size: 8, .is_const: true }]\n...';
    check(`.amdgpu_metadata\n${metadata}\n  .end_amdgpu_metadata\ns_nop 0`, {
      'amdhsa.kernels': 'tag',
      '.size': 'tag',
      'k.kd': 'string',
      '# why': 'comment',
      8: 'numeric',
      true: 'constant.language',
      '.end_amdgpu_metadata': 'directive',
      s_nop: 'mnemonic',
    });
  });

  test("llvm-objdump's listings", () => {
    check('Disassembly of section .text:\n0000000000001600 <saxpy>:', {
      'Disassembly of section .text:': 'comment',
      saxpy: 'label',
    });
  });

  test('an unfinished line leaves the next one alone', () => {
    check('v_mov_b32 v[1\ns_nop 0\n.ascii "open\ns_nop 0', { s_nop: 'mnemonic' });
  });
});

describe('sp3', async () => {
  const check = await checker('sp3');

  test('a shader and its properties', () => {
    check('shader main\n  asic(GFX10.1)\n  tgid_x_en(1)\n  s_mov_b32 s4, s_tgid_x // id\nend', {
      shader: 'storage.type',
      main: 'entity.name.function',
      asic: 'property',
      'GFX10.1': 'constant.language',
      tgid_x_en: 'property',
      s_mov_b32: 'mnemonic.scalar',
      s_tgid_x: 'variable.language',
      '// id': 'comment',
      end: 'keyword.control',
    });
  });

  test("a semicolon starts a comment only at the line's start", () => {
    check('; listing\nfor var k = 0; k < 3; k++\nend', {
      '; listing': 'comment',
      for: 'keyword.control',
      var: 'storage.type',
      3: 'numeric',
    });
  });

  test('variables and functions may look like mnemonics', () => {
    check('s_tmp = s4\ns_tmp += 1\ns_tmp++\nv_regs(1)\ns_cmp_lt_i32 (s_tmp+1)/4, s5', {
      s_tmp: 'meta.symbol',
      v_regs: 'function.call',
      s_cmp_lt_i32: 'mnemonic',
    });
  });

  test('functions', () => {
    check('function reg(base, k)\n  return acc[4]\nend', {
      reg: 'entity.name.function',
      base: 'parameter',
      return: 'keyword.control',
      'acc[': 'register.vector',
    });
  });

  test('labels and arrays of labels', () => {
    check('label hop[4]\nhop[k]:\ndone_: s_endpgm', { hop: 'label', done_: 'label', s_endpgm: 'mnemonic' });
  });

  test('a backslash continues an instruction', () => {
    check('buffer_load_dword v2, v0, s8, 0 \\\n  offen:1 glc\n\n#if CHIP\ns_nop 0', {
      offen: 'modifier',
      glc: 'modifier',
      '#if': 'preprocessor',
      s_nop: 'mnemonic',
    });
  });
});
