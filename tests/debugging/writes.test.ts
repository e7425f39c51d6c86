/** Writes that leave a value as it was. */
import { test } from 'vitest';
import { bare, scale } from '../../test-support/debug-launches';
import { check } from '../../test-support/debug-transcript';

const STORE = 'global_store_b32 v3, v[vgprValue], s[6:7]';

test.each([true, false])('a store of zero over zero is seen, with sanitize: %s', async (sanitize) => {
  await check(
    scale({ sanitize, stopOnEntry: true, args: ['&x', '&y', { f32: 0 }, { u32: 150 }] }),
    `> start
    entry in (0,0,0)/0 lane 0: s_load_b128 s[4:7], s[0:1], 0
    > break data y[70]
    > continue
    data breakpoint in (1,0,0)/0 lane 6: s_nop 0
    > who wrote y[37]
    Lane 5 of wave (0,0,0)/1 is about to write y[37] at scale.s:23.
    focus in (0,0,0)/1 lane 5: ${STORE}
    > who wrote y[37]
    No instruction has written y[37].
    focus in (0,0,0)/1 lane 5: ${STORE}`,
  );
});

test('so are writes to LDS and to registers', async () => {
  await check(
    bare('v_lshlrev_b32 v1, 2, v0\nds_store_b8 v1, v2 offset:1\nv_mov_b32 v2, 0\ns_endpgm', { stopOnEntry: true }),
    `> start
    entry in (0,0,0)/0 lane 0: v_lshlrev_b32 v1, 2, v0
    > break data local#12
    > break data v2@9
    > continue
    data breakpoint in (0,0,0)/0 lane 3: v_mov_b32 v2, 0
    > continue
    data breakpoint in (0,0,0)/0 lane 9: s_endpgm`,
  );
});
