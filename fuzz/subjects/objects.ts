/** Damaged code objects, and damaged debug information in sound ones. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { assemble } from '../../core/assembler/assemble';
import { disassemble } from '../../core/assembler/disassemble';
import type { Debugger } from '../../core/debugger/debugger';
import { compilationOf } from '../../core/launch/compilation';
import { draftLaunch } from '../../core/launch/draft';
import { prepareLaunch } from '../../core/launch/prepare';
import { readProgram } from '../../core/launch/program';
import { parseLaunch } from '../../core/launch/schema';
import { debugInfoOf } from '../../core/object/dwarf/scopes';
import { readCodeObject } from '../../core/object/read';
import { deviceJob } from '../../core/toolchain/compile';
import { runJob } from '../../core/toolchain/job';
import { pick } from '../../test-support/random';
import { fixturePaths } from '../fixtures';
import { mutateBytes } from '../mutate';
import { stopAt } from '../stopped-debugger';
import { SILENT, type Subject } from '../subject';

const ELF_HEADERS_BYTES = 512;
const STEPS = 8;
const OPENED_LEVELS = 3;
const OPENED_ROWS = 12;

export function elf(): Subject {
  const objects = fixturePaths('.s', '.sp3').map((path) => assemble({ path, text: readFileSync(path, 'utf8') }).elf());
  objects.push(...compiledFixtures(['-O2', '-g0']));
  return (random) => {
    const original = pick(random, objects);
    const { length } = original;
    // Most of a file is padding, and the tables that describe it are at its ends.
    const [start, end] = pick(random, [
      [0, length],
      [0, ELF_HEADERS_BYTES],
      [length - 2 * ELF_HEADERS_BYTES, length],
    ]);
    const bytes = mutateBytes(random, original, Math.max(0, start ?? 0), end).subarray(
      0,
      random(30) === 0 ? random(length) : length,
    );
    function run(): void {
      const given = parseLaunch({ program: 'fuzzed.hsaco' });
      const program = readProgram(given, given.program, bytes);
      assemble({ path: 'listing.s', text: disassemble(program.object) });
      const launch = draftLaunch({ ...given, kernel: program.kernels[0]?.name }, program);
      prepareLaunch(launch, program, { mode: 'fast', listener: SILENT }).dispatch.startWorkgroup(0);
    }
    return { input: bytes, run };
  };
}

export function dwarf(folder: string): Subject {
  const objects = [...compiledFixtures([]), ...compiledFixtures(['-O2'])].map((bytes) => {
    const sections = [...readCodeObject(bytes).otherSections].filter(([name]) => name.startsWith('.debug'));
    const spans = sections.map(([, content]) => ({ start: Buffer.from(bytes).indexOf(content), size: content.length }));
    return { bytes, spans };
  });
  return (random) => {
    const object = pick(random, objects);
    const { start, size } = pick(random, object.spans);
    const bytes = mutateBytes(random, object.bytes, start, start + size);
    async function run(): Promise<void> {
      // What this refuses is debugged in its disassembly.
      const { functions } = debugInfoOf(readCodeObject(bytes));
      const program = join(folder, 'fuzzed.hsaco');
      writeFileSync(program, bytes);
      const stopped = await stopAt({ program, sanitize: false }, functions[random(functions.length)]?.name);
      for (let step = 0; step < STEPS; step++) {
        const scopes = stopped.target.scopes(stopped.frameId()).filter(({ holdsRegisters }) => !holdsRegisters);
        for (const { reference } of scopes) open(stopped.target, reference, OPENED_LEVELS);
        await stopped.move(pick(random, ['over', 'over', 'over', 'into', 'into', 'back']));
      }
    }
    return { input: bytes, run };
  };
}

function compiledFixtures(compilerFlags: readonly string[]): Uint8Array[] {
  return fixturePaths('flow.hip', 'values.hip').map((path) => {
    const launch = parseLaunch({ program: path, target: 'gfx1201', compilerFlags });
    const compilation = compilationOf(launch, { path, language: 'hip', text: undefined, purpose: 'debug' });
    return readFileSync(runJob(deviceJob(compilation)).path);
  });
}

function open(target: Debugger, reference: number, levels: number): void {
  if (reference === 0 || levels === 0) return;
  const count = levels === OPENED_LEVELS ? undefined : OPENED_ROWS / levels;
  const rows = target.variables(reference, { count }, 'full').filter(({ name }) => !name.startsWith('lane '));
  for (const row of rows) open(target, row.reference, levels - 1);
}
