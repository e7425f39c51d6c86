/** Launch files and NumPy files, up to where the first wave would run. Nothing is saved. */
import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseJson, readLaunchFile } from '../../core/launch/launch-file';
import { encodeNpyHeader } from '../../core/launch/data/npy';
import { prepareLaunch } from '../../core/launch/prepare';
import { loadProgram, type Program } from '../../core/launch/program';
import { type Launch, parseLaunch } from '../../core/launch/schema';
import { pick } from '../../test-support/random';
import { fixturePaths, fixtureTexts } from '../fixtures';
import { jsonMutator, mutateBytes, textMutator } from '../mutate';
import { SILENT, type Subject } from '../subject';

/** A sound launch with more elements would only be slow to fill. */
const MOST_ELEMENTS = 1 << 20;
const BEYOND_THE_DEVICE = 2 ** 32;

export async function launch(folder: string): Promise<Subject> {
  const texts = fixtureTexts('.json');
  const mutateText = textMutator(texts);
  const mutateValues = jsonMutator(await Promise.all(texts.map((text) => parseJson(text, 'a fixture'))));
  const programs = new Map(
    fixturePaths('saxpy.s', 'horner.sp3', 'gemm.s', 'reduce.s', 'collatz.s', 'bugs.s').map((program) => [
      basename(program),
      loadProgram(parseLaunch({ program })),
    ]),
  );
  const path = join(folder, 'fuzzed.json');
  return (random) => {
    const text = random(4) === 0 ? mutateText(random) : mutateValues(random);
    async function run(): Promise<void> {
      writeFileSync(path, text);
      const parsed = parseLaunch(await readLaunchFile(path));
      const counts = Object.values(parsed.buffers ?? {}).map(({ count }) => Number(count));
      if (counts.some((count) => count > MOST_ELEMENTS && count < BEYOND_THE_DEVICE)) return;
      prepare(
        { ...parsed, cwd: folder },
        programs.get(basename(parsed.program)) ?? pick(random, [...programs.values()]),
      );
    }
    return { input: text, run };
  };
}

export function npy(folder: string): Subject {
  const headers = [encodeNpyHeader('f32', [4, 4]), encodeNpyHeader('u8', [64]), encodeNpyHeader('f64', [])];
  const files = headers.map((header) => Buffer.concat([header, new Uint8Array(64)]));
  const mutate = textMutator(files.map((file) => file.toString('latin1')));
  const buffers = { x: { file: 'fuzzed.npy' } };
  const settings = parseLaunch({ program: 'fuzzed.s', target: 'gfx1201', cwd: folder, registers: {}, buffers });
  const program = loadProgram(settings, 's_endpgm');
  return (random) => {
    const bytes = random(2) === 0 ? mutateBytes(random, pick(random, files)) : Buffer.from(mutate(random), 'latin1');
    function run(): void {
      writeFileSync(join(folder, buffers.x.file), bytes);
      prepare(settings, program);
    }
    return { input: bytes, run };
  };
}

function prepare(settings: Launch, program: Program): void {
  prepareLaunch(settings, program, { mode: 'fast', listener: SILENT }).dispatch.startWorkgroup(0);
}
