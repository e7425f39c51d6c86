import { expect, test } from 'vitest';
import { kernel, programOf } from '../../../test-support/source-model';
import { occupancyLevels, pressureSeries, registerLives } from './pressure-plot';
import { resourcesOf } from './resources';

const LOOP = `
  v_mov_b32 v1, 0
  s_mov_b32 s2, 4
.Lloop:
  v_mov_b32 v2, v0
  v_add_f32 v1, v1, v2
  s_sub_u32 s2, s2, 1
  s_cbranch_scc0 .Lloop
  global_store_b32 v1, v1, s[0:1]
  s_endpgm`;

test('each value of a register has a range, which a loop stretches', () => {
  const [routine] = programOf(kernel(LOOP)).routines;
  const lives = Object.fromEntries(registerLives(routine).map(({ name, ranges }) => [name, ranges]));
  expect(lives).toEqual({ v0: [0, 5], v1: [0, 3, 3, 6], v2: [2, 3], s0: [0, 6], s1: [0, 6], s2: [1, 4, 4, 5] });
  expect(pressureSeries(routine).vgprs).toEqual([2, 2, 3, 3, 2, 2, 1, 0]);
});

test("the occupancy steps are those of gfx942's 512 registers in granules of 8", () => {
  const program = programOf('s_endpgm', { target: 'gfx942' });
  const [routine] = program.routines;
  const levels = occupancyLevels(resourcesOf(program, routine), routine);
  expect(levels.map(({ vectorRegisters }) => vectorRegisters)).toEqual([64, 72, 80, 96, 128, 168, 256, 512]);
  expect(levels.map(({ waves }) => waves)).toEqual([8, 7, 6, 5, 4, 3, 2, 1]);
});
