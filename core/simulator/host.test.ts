import { describe, expect, test } from 'vitest';
import { MODES, runAssembly } from '../../test-support/run-assembly';

describe.each(MODES)('in the %s mode', (mode) => {
  /** Runs with s[0:1] pointing at 31 words, and v1 holding the offset of each lane's word. */
  function run(code: string, registers = {}) {
    const buffers = { before: new Uint32Array(4), pixels: new Uint32Array(31).fill(7), after: new Uint32Array(4) };
    return runAssembly(`v_lshlrev_b32 v1, 2, v0\n${code}`, {
      mode,
      buffers,
      registers: { 's[0:1]': '&pixels', ...registers },
    });
  }

  test('a store past the end names the line, wave, lane, address and buffer', () => {
    expect(() => run('global_store_b32 v1, v0, s[0:1]')).toThrow(
      /^test.s:2: fault: lane 31 of wave \(0,0,0\)\/0 stores 4 bytes at 0x\w+07c, just past the end of buffer pixels/,
    );
  });

  test.each([
    ['global_store_b32 v1, v0, s[0:1] offset:1', /lane 30 .* at offset 121 of buffer pixels/],
    [
      'global_load_b32 v2, v1, s[0:1] offset:-8',
      /lane 0 .* loads 4 bytes .* 8 bytes before the start of buffer pixels/,
    ],
    ['global_load_b32 v2, v1, s[0:1] offset:4096', /lane 31 .* 4096 bytes past the end of buffer pixels/],
    ['global_atomic_add_u32 v1, v0, s[0:1]', /lane 31 .* atomically updates 4 bytes/],
    ['s_load_b32 s4, s[2:3], 8', /fault: wave \(0,0,0\)\/0 loads 4 bytes at 0x8, through a null pointer/],
    ['s_mov_b32 s1, 0\nglobal_load_b32 v2, v1, s[0:1]', /low word lies in buffer pixels .* the high word is wrong/],
    ['scratch_store_b32 off, v0, off offset:1024', /scratch offset 1024, but a work-item has 1024 bytes/],
    ['s_setpc_b64 s[0:1]', /^test.s:2: .* jumps out of the code, to .* offset 0 of buffer pixels/],
  ])('%s faults', (code, message) => {
    expect(() => run(code)).toThrow(message);
  });

  test('loads a little past the end give zero, and one warning in all', () => {
    const { vector, warnings } = run('global_load_b32 v2, v1, s[0:1] offset:116\nglobal_load_b64 v[3:4], v1, s[0:1]');
    expect(vector('v2').slice(0, 4)).toEqual([7, 7, 0, 0]);
    expect([vector('v3')[30], vector('v4')[30]]).toEqual([7, 0]);
    expect(warnings).toEqual([expect.stringMatching(/^test.s:2: warning: lane 2 .* buffer pixels .* reads as zero/)]);
  });

  test('LDS out of range drops stores and reads as zero', () => {
    const { vector } = run('ds_store_b32 v5, v1\nds_load_b32 v2, v5', { v5: [0, 65532, 65536] });
    expect(vector('v2').slice(1, 3)).toEqual([4, 0]);
  });

  const addressOf = (symbol: string) =>
    `s_getpc_b64 s[2:3]\ns_add_u32 s2, s2, ${symbol}@rel32@lo+4\ns_addc_u32 s3, s3, ${symbol}@rel32@hi+12`;

  test('an undefined symbol faults by name, and only when it is used', () => {
    expect(() => run(addressOf('absent'))).not.toThrow();
    expect(() => run(`${addressOf('absent')}\ns_swappc_b64 s[30:31], s[2:3]`)).toThrow(
      /^test.s:5: .* calls absent, which the program does not define/,
    );
    expect(() => run(`${addressOf('absent')}\ns_load_b32 s4, s[2:3], 4`)).toThrow('in the undefined symbol absent');
  });

  test('a fault inside a macro names the call and the line of the body', () => {
    expect(() => run('.macro put\nglobal_store_b32 v1, v0, s[0:1]\n.endm\nput')).toThrow(
      'test.s:5 (in put at test.s:3): ',
    );
  });
});
