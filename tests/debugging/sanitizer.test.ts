import { expect, test } from 'vitest';
import { check, programOf } from '../../test-support/debug-transcript';

const CODE = `main:
  v_lshlrev_b32 v1, 2, v0
  ds_store_b32 v1, v0
  ds_load_b32 v2, v1 offset:116
  s_wait_dscnt 0
  s_endpgm`;
const FINDING =
  'kernel.s:4: fault: lane 3 of wave (0,0,0)/0 reads 4 bytes at LDS offset 128, ' +
  'which nothing in the workgroup has written yet';
const FINISHED = 'main finished on gfx1201: 2 workgroups of 1 wave';

const launch = (more = {}) => ({
  program: programOf(CODE),
  target: 'gfx1201',
  grid: [2],
  block: [32],
  args: [],
  ...more,
});

test('a finding stops on its lane once, and neither a replay nor the next workgroup repeats it', async () => {
  await check(
    launch(),
    `> start
    ${FINDING}
    exception in (0,0,0)/0 lane 3: ds_load_b32 v2, v1 offset:116
    > exception
    Read of unwritten LDS: ${FINDING}
    > next
    step in (0,0,0)/0 lane 3: s_wait_dscnt 0
    > step back
    step in (0,0,0)/0 lane 3: ds_load_b32 v2, v1 offset:116
    > continue
    ${FINISHED}
    exited with 0`,
  );
});

test('a finding passes if its filter or the sanitizer is off', async () => {
  const user = await check(launch(), '');
  await user.client.request('setExceptionBreakpoints', { filters: ['ldsRace', 'inFlight'] });
  expect((await user.act('start')).join()).not.toContain('fault');
  await check(launch({ sanitize: false }), `> start\n${FINISHED}\nexited with 0`);
});
