import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { compileKernel } from '../../test-support/compile-kernel';
import { check } from '../../test-support/debug-transcript';
import { describeWithLlvm, scratchFolder } from '../../test-support/tools';

function flow(changes = {}) {
  return {
    program: resolve('test-fixtures/source-debugging/flow.hip'),
    target: 'gfx1030',
    kernel: 'flow',
    grid: [2],
    block: [64],
    buffers: { out: { type: 'i32', count: 128 } },
    args: ['&out', { i32: 1 }],
    ...changes,
  };
}

function values(changes = {}) {
  const program = resolve('test-fixtures/source-debugging/values.hip');
  const buffers = { out: { type: 'f32', count: 128 } };
  return flow({ program, target: 'gfx1201', kernel: 'values', sharedMemory: 256, buffers, ...changes });
}

const SQUARES = `
static inline int square(int value) {
  return value * value * value;
}
__attribute__((amdgpu_kernel)) void squares(__attribute__((address_space(1))) int *out, int count, int step) {
  int id = __builtin_amdgcn_workitem_id_x();
  step *= 2;
  int result = square(out[id]) ^ count;
  out[id * step] = result;
}`;

/** A launch of what clang makes of SQUARES, and the path of that source. */
function squares(flags: string[], changes = {}) {
  const program = compileKernel(SQUARES, 'gfx1100', flags);
  const buffers = { out: { type: 'i32', count: 64, fill: 'iota' } };
  const launch = { program, block: [32], buffers, args: ['&out', { i32: 5 }, { i32: 1 }], ...changes };
  return [launch, join(dirname(program), 'kernel.c')] as const;
}

describeWithLlvm('breakpoints in the source', () => {
  test('slide within a function and into one, but not out of host code', () =>
    check(
      flow(),
      `
      > break // The kernel.
      bound to: int id = blockIdx.x * blockDim.x + threadIdx.x
      > break // The lanes part here.
      bound to: if (id % 2 == 0) {
      > break hostVariable
      unverified: this line has no device code: it is host code, which is not debugged, or no kernel uses it
      > break function onlyOnTheHost
      unverified: no device function is named onlyOnTheHost; host code is not debugged
      > break function scaled
      bound to: int product = value * Factor
      > break function maths::bumped(int)
      bound to: int next = value + 1`,
    ));

  test('stop only for lanes that run the line, and log once for each time', () =>
    check(
      flow({ grid: [1], block: [32] }),
      `
      > break result = -1
      > break result += round log round {round} of lane {id}
      > break for (int round log loop
      > break return 1 if n == 1 && threadIdx.x == 5
      > start
      loop
      round 0 of lane 0
      round 1 of lane 1
      breakpoint in (0,0,0)/0 lane 5: return 1`,
    ));

  test('count hits, and try conditions in each frame of a recursion', () =>
    check(
      flow({ grid: [1], block: [32] }),
      `
      > break if (n <= 1) if n < 3 hits 2
      > start
      breakpoint in (0,0,0)/0 lane 0: if (n <= 1)
      > n
      1`,
    ));

  test.each([
    ['wide == -(9L << 33)', 9],
    ['letter == 105 && isOdd == 0', 8],
    ['particle.position[0] > 3 && tile[2] == 4 && third < 1', 7],
    ['pointer->tag == count + 3', 4],
    ['vector.w == config::limit + 30', 37],
  ])('%s holds first in work-item %d', async (condition, id) => {
    const user = await check(values({ grid: [1] }), `> break auto shifted if ${condition}`);
    await user.act('start');
    expect(await user.value('id')).toBe(String(id));
  });

  test('on a variable stop after it changes in the lane', () =>
    check(
      flow({ grid: [1], block: [32] }),
      `
      > break if (id % 2 == 0) if id == 3
      > start
      breakpoint in (0,0,0)/0 lane 3: if (id % 2 == 0) {
      > break data result
      > continue
      data breakpoint in (0,0,0)/0 lane 3: result = maths::scaled<2>(id)
      > result
      6`,
    ));
});

describeWithLlvm('steps in the source', () => {
  test('follow the lane through divergence, and back', () =>
    check(
      flow(),
      `
      > break if (id % 2 == 0) if id == 1
      > start
      breakpoint in (0,0,0)/0 lane 1: if (id % 2 == 0) {
      > next
      step in (0,0,0)/0 lane 1: result = maths::scaled<2>(id)
      > next
      step in (0,0,0)/0 lane 1: __syncthreads()
      > step in
      step in (0,0,0)/0 lane 1: for (int round = 0
      > step back
      step in (0,0,0)/0 lane 1: __syncthreads()
      > step back
      step in (0,0,0)/0 lane 1: result = maths::scaled<2>(id)
      > result
      0
      > step back
      step in (0,0,0)/0 lane 1: if (id % 2 == 0) {
      > lane 2
      focus in (0,0,0)/0 lane 2: if (id % 2 == 0) {
      > next
      step in (0,0,0)/0 lane 2: result = maths::bumped(id)
      > next
      step in (0,0,0)/0 lane 2: result += 100
      > step back
      step in (0,0,0)/0 lane 2: result = maths::bumped(id)`,
    ));

  test('go into and out of inlined and called functions', () =>
    check(
      flow({ stopOnEntry: true }),
      `
      > break maths::bumped(id)
      > start
      entry in (0,0,0)/0 lane 0: int id = blockIdx.x * blockDim.x + threadIdx.x
      > step back
      This is the first line of the lane.
      step in (0,0,0)/0 lane 0: int id = blockIdx.x * blockDim.x + threadIdx.x
      > continue
      breakpoint in (0,0,0)/0 lane 0: result = maths::bumped(id)
      > step in
      step in (0,0,0)/0 lane 0: int next = value + 1
      > next
      step in (0,0,0)/0 lane 0: return scaled<3>(next)
      > step in
      step in (0,0,0)/0 lane 0: int product = value * Factor
      > stack
      maths::scaled<3>: int product = value * Factor
      maths::bumped: return scaled<3>(next)
      flow: result = maths::bumped(id)
      > value * Factor
      3
      > step back
      step in (0,0,0)/0 lane 0: return scaled<3>(next)
      > step in
      step in (0,0,0)/0 lane 0: int product = value * Factor
      > step out
      step in (0,0,0)/0 lane 0: return scaled<3>(next)
      > step out
      step in (0,0,0)/0 lane 0: result = maths::bumped(id)
      > next
      step in (0,0,0)/0 lane 0: result += 100`,
    ));

  test('show each frame of a recursion its own variables, and the disassembly its lines', async () => {
    const user = await check(flow({ grid: [1], block: [32] }), '> break return 1');
    await user.act('start');
    const { stackFrames } = await user.client.request('stackTrace', { threadId: user.threadId });
    const seen = [];
    for (const { id, name } of stackFrames) {
      user.frameId = id;
      seen.push(`${name} ${await user.value(name === 'flow' ? 'result@2' : 'n')}`);
    }
    expect(seen).toEqual(['factorial 1', 'factorial 2', 'factorial 3', 'flow 109']);

    const [{ instructionPointerReference: memoryReference, line, source }] = stackFrames;
    const { instructions } = await user.client.request('disassemble', { memoryReference, instructionCount: 2 });
    expect(instructions[0]).toMatchObject({ symbol: 'factorial', line, location: source });
    await user.act('next instruction');
    const after = await user.client.request('stackTrace', { threadId: user.threadId });
    expect(after.stackFrames[0].instructionPointerReference).toBe(instructions[1].address);
  });
});

describeWithLlvm('source variables', () => {
  test('print as in GDB, open, and can be changed', () =>
    check(
      values({ grid: [1], block: [8], sharedMemory: 32 }),
      `
      > break count += id if threadIdx.x == 3
      > start
      breakpoint in (0,0,0)/0 lane 3: count += id
      > open Globals
      config::limit = 7
      weights = {0.5, 0.25, 0.100000001}
      everywhere = {0, -1, -2, -3}
      > open Locals/pointer/position
      [0] = 1.5
      [1] = -1
      > open Locals/row 0 1
      [0] = 0
      > open Locals/isOdd 2 2
      lane 2 = false
      lane 3 = true
      > lanes letter > 'b'
      Lanes  Value
      0-1    0
      2-7    1
      > set Locals/particle/charge = -7
      -7
      > particle.charge = 40
      error: 40 does not fit in 5 bits
      > pointer->colour = Colour::red
      Colour::red
      > particle.kind * particle.charge + particle.colour
      4294967261
      > complete pointer->po
      pointer->position
      > particle.speed
      error: no member 'speed'; there are tag, position, kind, charge, colour, bits, mass`,
    ));

  test('are the operands of C expressions', async () => {
    const user = await check(
      values({ grid: [1], block: [8], sharedMemory: 32 }),
      '> break count += id if letter == 100',
    );
    await user.act('start');
    const expected = {
      id: '5',
      particle:
        '{<Tagged> = {tag = 3}, position = {1.5, -1}, kind = 5, charge = -3, colour = Colour::green, ' +
        '{bits = 1073741824, mass = 2}}',
      out: expect.stringMatching(/^0x\w+ <out>$/),
      text: expect.stringMatching(/^0x\w+ "lanes"$/),
      letter: "100 'd'",
      word: '"hi\\n"',
      wide: String(-3n << 33n),
      third: '0.33333333333333331',
      small: '1.5',
      access: '(readable | writable)',
      zeros: '{0 <repeats 16 times>}',
      vector: '{1, 2, 3, 3}',
      grid: '{{0, 1, 2}, {3, 4, 5}}',
      dynamic: '{1000, 1001, 1002, 1003, 1004, 1005, 1006, 1007}',
      counted: '{copies = 1}',
      v1: '77',
      'tile[2:4]': '{4, 6, 8}',
      '*(row - 7) + (row - tile)': '10',
      '*(Tagged*)pointer': '{tag = 3}',
      '*(unsigned *)&particle.mass == particle.bits': '1',
      '(Colour)0': 'Colour::red',
      '(unsigned char)-1': "255 '\\377'",
      'sizeof(Particle) + sizeof(grid) + sizeof letter': '45',
      '&grid[1][1] - &grid[0][0]': '4',
      'shifted.id + 0': '3',
      'particle.position[0]@7': '3.5',
    };
    const seen = {};
    for (const expression of Object.keys(expected)) seen[expression] = await user.value(expression);
    expect(seen).toEqual(expected);
  });

  test('include hidden parameters, members of this, and captures', () =>
    check(
      values({ grid: [1], block: [8], target: 'gfx90a' }),
      `
      > break return copy
      > break return mass
      > break return id + by if id == 6
      > start
      breakpoint in (0,0,0)/0 lane 0: return copy
      > given.copies * 100 + copy.copies * 10 + total + everywhere[2]
      9
      > continue
      breakpoint in (0,0,0)/0 lane 0: return mass * arm
      > mass + this->position[1]
      1
      > continue
      breakpoint in (0,0,0)/0 lane 6: return id + by
      > id + by
      8`,
    ));
});

describeWithLlvm('programs that were compiled earlier', () => {
  test('optimised code has its arguments, unless it changes them', async () => {
    const [launch, source] = squares(['-O2', '-g']);
    await check(
      launch,
      `
      > break function square
      bound to: return value * value * value
      > start
      function breakpoint in (0,0,0)/0 lane 0: return value * value * value
      > stack
      square: return value * value * value
      squares: int result = square(out[id]) ^ count
      > break out[id * step]
      > continue
      breakpoint in (0,0,0)/0 lane 0: out[id * step] = result
      > count + out[3]
      8
      > step
      <optimized out>
      > step@entry
      1`,
      [source],
    );
  });

  test('assembly with .loc is debugged wherever the breakpoint is', async () => {
    const [launch, source] = squares(['-O0', '-g', '-S']);
    await check(
      launch,
      `
      > break out[id * step]
      > break s_endpgm
      > start
      breakpoint in (0,0,0)/0 lane 0: out[id * step] = result
      > result@2
      13
      > continue
      breakpoint in (0,0,0)/0 lane 0: s_endpgm
      > result
      error: unknown name 'result'`,
      [source],
    );
    const user = await check({ ...launch, stopOnEntry: true }, '> ignore comments');
    expect((await user.act('start')).join()).toMatch(/entry .*: [sv]_/);
  });

  test('a source is also found beside the program, and without one the disassembly is shown', async () => {
    const [launch, source] = squares(['-O0', '-g'], { stopOnEntry: true });
    const folder = scratchFolder();
    const program = join(folder, 'moved.hsaco');
    renameSync(launch.program, program);
    renameSync(source, join(folder, 'kernel.c'));
    const start = async () => (await (await check({ ...launch, program }, '> clear')).act('start')).join('');
    expect(await start()).toContain('int id =');
    rmSync(join(folder, 'kernel.c'));
    expect(await start()).toMatch(/disassembly, because its source .*kernel.c is not there.\nentry .*: [sv]_/);
  });

  test('damaged debug information gives the disassembly, and the reason', async () => {
    const [launch] = squares(['-O0', '-g'], { stopOnEntry: true });
    const bytes = readFileSync(launch.program);
    const unitHeader = Buffer.from([5, 0, 1, 8, 0, 0, 0, 0]);
    writeFileSync(launch.program, bytes.fill(9, bytes.indexOf(unitHeader), bytes.indexOf(unitHeader) + 1));
    const user = await check(launch, '> clear');
    expect((await user.act('start')).join('')).toMatch(/can't be read: DWARF version 9 is not supported.*\nentry/);
  });

  test('a fault names its line', async () => {
    const [launch, source] = squares(['-O2', '-gdwarf-4', '-c'], { args: ['&out', { i32: 5 }, { i32: 9 }] });
    const user = await check(launch, '> clear');
    expect((await user.act('start')).join('')).toContain(`${source}:9 (global_store_b32`);
  });
});
