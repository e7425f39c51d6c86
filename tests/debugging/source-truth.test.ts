import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createDebuggee } from '../../core/debugger/debuggee';
import { isActive } from '../../core/debugger/execution/exec-mask';
import { FREELY } from '../../core/debugger/execution/executor';
import { formatValue } from '../../core/debugger/expression/format';
import { framesOf } from '../../core/debugger/inspection/frames';
import { WaveScope } from '../../core/debugger/inspection/wave-scope';
import { Output } from '../../core/debugger/output';
import { loadProgram } from '../../core/launch/program';
import { compileKernel } from '../../test-support/compile-kernel';
import { describeWithLlvm } from '../../test-support/tools';

const SOURCE = readFileSync('test-fixtures/source-debugging/truth.c', 'utf8');
const LINES = SOURCE.split('\n');
const LANES = [7, 30];
const ROUNDS = 2;

/** What each variable of truth.c may show in a lane. An element or a member may be optimized out by itself. */
function truthIn(id: number) {
  const negative = -id - 1;
  const narrow = ((id * -300) << 16) >> 16;
  const wide = BigInt(id) << 33n;
  const rounds = [0, 1, 2, 3].slice(0, ROUNDS + (id & 1) + 1);
  const pair = `{low = ${id}, high = ${id / 2}}`;
  const cell = id + 1 + (id & 3);
  const total = wide * 3n + BigInt(Math.trunc(id / 4) + cell + (id & 1) + Math.trunc(id / 2));
  return {
    id,
    loaded: id,
    negative,
    half: id / 2,
    constant: 1.25,
    isOdd: id % 2 === 1,
    isUniform: true,
    narrow,
    byte: (id + 250) % 256,
    big: BigInt(id) << 35n,
    table: `{${id}, ${id + 1}, 7, ${-id}}`,
    rounds: ROUNDS,
    spent: [10, 15],
    'spent@entry': 10,
    neighbour: (id ^ 1) + (id ^ 2) + 40 + (id & 1),
    round: rounds,
    term: rounds.map((round) => id * 1000 + round),
    odd: (negative ^ 0x55) * negative,
    even: id * 5 + 15,
    operand: negative,
    shifted: negative >> 1,
    divided: Math.trunc(negative / 3),
    remainder: (negative >>> 0) % 7,
    widened: negative,
    isSmall: negative < -20,
    flipped: negative ^ 0x55,
    given: id,
    tiny: narrow,
    offset: id + 9,
    made: pair,
    total,
    wide,
    real: id / 4,
    letter: id + 1,
    flag: id % 2 === 1,
    pair,
    cells: `{${[1, 2, 3, 4].map((step) => id + step).join(', ')}}`,
    triple: wide * 3n,
  };
}

function agrees(shown: string, truth: unknown) {
  const pattern = shown
    .replace(/ '.*'$/, '')
    .replace(/[{}.]/g, '\\$&')
    .replace(/<(optimized out|not available)[^>]*>/g, '.*');
  return [truth].flat().some((value) => new RegExp(`^${pattern}$`).test(String(value)));
}

/** Looks at every variable of every frame before each instruction of the first wave. */
async function survey(target: string, flags: string[]) {
  const launch = {
    program: compileKernel(SOURCE, target, flags),
    kernel: 'truth',
    block: [64],
    buffers: { out: { type: 'i32', count: 256 }, input: { type: 'i32', count: 64, fill: 'iota' } },
    args: ['&out', '&input', { i32: ROUNDS }, { i32: 10 }],
  };
  const debuggee = createDebuggee(launch, loadProgram(launch), {}, new Output(() => {}));
  const isOptimized = !flags.includes('-O0');
  const [wrong, seen] = [new Set<string>(), new Set<string>()];

  const inspect = (scope: WaveScope, line: number) => {
    const truth = truthIn(scope.lane);
    const isPast = (text: string) => LINES.findIndex((source) => source.includes(text)) < line;
    const shared = isPast('s_barrier') && scope.lookup('few') ? { first: 9, other: -9, few: 41 } : {};
    for (const name of scope.sourceNames.locals()) {
      // As in GDB, a variable in memory shows what is there before it is set.
      const value = scope.lookup(name);
      const isUnset =
        value.extent?.location.space === 'private_lane' &&
        !isPast(` ${name}${name in truth && value.type.kind === 'array' ? '[' : ' ='}`);
      if (isUnset || !(name in truth || name in shared)) continue;
      const shown = formatValue(name in shared ? value.element(name === 'few' ? 1 : 9) : value, scope);
      if (!shown.startsWith('<')) seen.add(name);
      if (agrees(shown, truth[name] ?? shared[name])) continue;
      wrong.add(`${name} is ${shown} in lane ${scope.lane} at line ${line + 1}`);
    }
  };
  await debuggee.timeline.run(undefined, {
    before(wave, track) {
      if (track.waveId !== 1) return FREELY;
      const map = debuggee.sourceMap.sourceAt();
      if (!(isOptimized ? map.segmentAt(wave.pc) : map.arrivalAt(wave.pc)?.frames.at(-1).startsLine)) return 1;
      for (const { pc, depth, callee, place } of framesOf(debuggee, wave, Number.POSITIVE_INFINITY)) {
        for (const lane of LANES.filter((candidate) => isOptimized || isActive(wave, candidate))) {
          inspect(new WaveScope(debuggee, wave, lane, pc, depth, { callee }), place.line);
        }
      }
      return 1;
    },
  });
  return { wrong: [...wrong], seen };
}

describeWithLlvm('variables while the code runs', () => {
  const targets = ['gfx900', 'gfx90a', 'gfx942', 'gfx1030', 'gfx1100', 'gfx1201'];

  test.each(targets)('at -O0 on %s, all have their values', async (target) => {
    const { wrong, seen } = await survey(target, ['-O0', '-g']);
    expect(wrong).toEqual([]);
    const all = [...Object.keys(truthIn(0)), 'first', 'other', 'few'].filter((name) => !name.includes('@'));
    expect(all.filter((name) => !seen.has(name))).toEqual([]);
  });

  test.each([...targets.map((target) => [target, '-O2', '-g']), ['gfx942', '-O1', '-gdwarf-4']])(
    'on %s with %s %s, none has a wrong value',
    async (target, ...flags) => {
      const { wrong, seen } = await survey(target, flags);
      expect(wrong).toEqual([]);
      expect([...seen]).toEqual(expect.arrayContaining(['term', 'loaded', 'rounds', 'spent@entry', 'given']));
    },
  );
});
