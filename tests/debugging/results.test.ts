/** Going from a wrong result back to its cause. */
import { expect, test } from 'vitest';
import { bare, scale } from '../../test-support/debug-launches';
import { check } from '../../test-support/debug-transcript';

test('at the end of the dispatch, a result is compared and followed back through memory', async () => {
  const launch = scale();
  const expected = { type: 'f64', values: Array.from({ length: 192 }, (_, index) => 2.5 * index + 1e-4) };
  const user = await check({ ...launch, buffers: { ...launch.buffers, expected } }, '');
  await user.client.request('setExceptionBreakpoints', { filters: ['end'] });
  await user.play(`> start
    end in (2,0,0)/1 lane 0: s_endpgm
    > compare y, expected within 1e-3
    Different in 42 of 192 elements
    at 150-191
    first: [150] is 0, not 375.0001
    worst: [150] is 0, not 375.0001
    > compare y[0:159], expected within 1e-3 width 32
    Different in 10 of 160 elements
    in rows 4
    in columns 22-31
    first: [150] (row 4, column 22) is 0, not 375.0001
    worst: [150] (row 4, column 22) is 0, not 375.0001
    > compare y, y
    No difference in 192 elements.
    > compare y
    error: write compare y, expected width 256 within 1e-3`);
  await user.act('who wrote y[149]');
  expect(await user.value('$_address == &y[149]')).toBe('1');
  expect((await user.act('continue')).at(-1)).toMatch(/^end in/);
  expect((await user.act('continue')).at(-1)).toBe('exited with 0');
});

test('the address of an access is known in every space, and asking changes nothing', () => {
  const code = `v_lshlrev_b32 v1, 2, v0
    ds_store_b16 v1, v0 offset:6
    scratch_load_b32 v2, off, off offset:8
    s_load_b64 s[8:9], s[0:1], 16
    buffer_load_b32 v1, v1, s[4:7], null offen
    s_endpgm`;
  const registers = { 's[0:1]': '&x', 's[4:7]': ['&x', 16, '0x30027fac'] };
  return check(
    bare(code, { stopOnEntry: true, registers, buffers: { x: { type: 'u32', count: 8, fill: 'iota' } } }),
    `> start
    entry in (0,0,0)/0 lane 0: v_lshlrev_b32 v1, 2, v0
    > $_address
    error: the next instruction accesses no memory
    > next
    step in (0,0,0)/0 lane 0: ds_store_b16 v1, v0 offset:6
    > $_address@3
    local#0x12
    > local#0x10
    0
    > next
    step in (0,0,0)/0 lane 0: scratch_load_b32 v2, off, off offset:8
    > $_address
    private_lane#0x8
    > next
    step in (0,0,0)/0 lane 0: s_load_b64 s[8:9], s[0:1], 16
    > open Access
    address = ADDRESS (x + 16 bytes)
    content = 4
    > s[0:1] + 4
    ADDRESS (x + 4 bytes)
    > next
    step in (0,0,0)/0 lane 0: buffer_load_b32 v1, v1, s[4:7], null offen
    > *$_address@3
    3
    > $_address@5
    error: the lane accesses no memory, as when it is out of range of its buffer
    > v1@5 + exec[5]
    21`,
  );
});

test('a call that faults adds no frame', async () => {
  const user = await check(bare('main: s_swappc_b64 s[30:31], s[8:9]\ns_endpgm'), '');
  expect((await user.act('start')).join()).toContain('jumps out of the code');
  expect(await user.act('stack')).toHaveLength(1);
});
