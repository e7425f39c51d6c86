/** Finds a clang that can build for a GPU. */
import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import { UsageError, UserError } from '../support/errors';
import { fileWithText } from './cache';
import { runJob } from './job';
import { CompileError } from './messages';

const CLANG_NAME = /^clang(?:-(\d+))?(?:\.exe)?$/;

/** Older ones reload spilled values with lanes still switched off at -O0, so a debugged kernel computes nonsense. */
const OLDEST_VERSION = 18;

const VERSION_CHECK = `#if __clang_major__ < ${OLDEST_VERSION}\n#error old clang\n#endif\n`;

const INSTALL_ADVICE: Partial<Record<NodeJS.Platform, string>> = {
  linux:
    '"sudo apt install clang-19 lld-19" or "sudo dnf install clang lld"; newer versions are at https://apt.llvm.org',
  darwin: '"brew install llvm lld" (Apple\'s own clang cannot target AMD GPUs)',
  win32: "AMD's HIP SDK",
};

const found = new Map<string, string>();

/** The absolute path of `chosen`, which is a path or a name on PATH; else of the first clang that knows `processor`. */
export function findClang(processor: string, chosen: string | undefined): string {
  const key = JSON.stringify([processor, chosen, process.env.PATH]);
  const clang = found.get(key) ?? firstUsable(chosen === undefined ? installedClangs() : [locate(chosen)], processor);
  found.set(key, clang);
  return clang;
}

function firstUsable(candidates: readonly string[], processor: string): string {
  const problems: string[] = [];
  for (const candidate of candidates) {
    const problem = problemWith(candidate, processor);
    if (problem === undefined) return candidate;
    problems.push(`  ${candidate} ${problem}`);
  }
  const heading = candidates.length === 0 ? 'no clang was found' : `no clang can build for ${processor}:`;
  const advice = INSTALL_ADVICE[process.platform] ?? "your system's packages";
  const remedy = `Install clang and lld ${OLDEST_VERSION} or newer, with ${advice}.`;
  const choice = 'To choose a clang, use the launch key "clang", --clang or the setting lanewise.clang.';
  throw new UserError([heading, ...problems, remedy, choice].join('\n'));
}

/** Builds an empty code object, which takes both the back end and the linker. The cache remembers a success. */
function problemWith(clang: string, processor: string): string | undefined {
  const source = fileWithText(VERSION_CHECK, '.c');
  const args = ['--target=amdgcn-amd-amdhsa', `-mcpu=${processor}`, '-nogpulib', source];
  try {
    runJob({ clang, args, inputs: [], extension: '.hsaco', includesNothing: true });
    return undefined;
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    const { message } = error;
    if (/No available targets|unknown target triple/i.test(message)) return 'was built without the AMDGPU target';
    if (/error: old clang/.test(message)) return `is older than clang ${OLDEST_VERSION}, and builds wrong GPU code`;
    if (/invalid target ID|unknown target CPU/.test(message)) return `is too old for ${processor}`;
    if (/ld\.lld|unable to execute command/i.test(message)) return 'finds no lld to link with';
    return `fails: ${message.split('\n')[0]}`;
  }
}

function locate(chosen: string): string {
  const places =
    basename(chosen) === chosen ? foldersOnPath().map((folder) => join(folder, chosen)) : [resolve(chosen)];
  const path = places.flatMap((place) => [place, `${place}.exe`]).find(isFile);
  if (path === undefined) throw new UsageError(`clang: cannot find ${chosen}`);
  return path;
}

/** Those on PATH come first, and among them the plain name and then the newest. */
function installedClangs(): string[] {
  const versionOf = (path: string): number => Number(CLANG_NAME.exec(basename(path))?.[1] ?? Number.MAX_SAFE_INTEGER);
  const onPath = foldersOnPath()
    .flatMap(clangsIn)
    .sort((a, b) => versionOf(b) - versionOf(a));
  // Many systems have /bin as a link to /usr/bin, and both on PATH.
  const byPlace = new Map<string, string>();
  for (const path of [...onPath, ...usualFolders().flatMap(clangsIn)]) {
    const place = join(realpathSync(dirname(path)), basename(path));
    if (!byPlace.has(place)) byPlace.set(place, path);
  }
  return [...byPlace.values()];
}

/** A relative entry would let the folder of the user's files choose the compiler. */
function foldersOnPath(): string[] {
  return (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
}

function usualFolders(): string[] {
  const { ROCM_PATH, HIP_PATH, ProgramFiles } = process.env;
  const roots = [
    join(ROCM_PATH || '/opt/rocm', 'llvm'),
    HIP_PATH,
    '/opt/homebrew/opt/llvm',
    '/usr/local/opt/llvm',
    ProgramFiles && join(ProgramFiles, 'LLVM'),
  ];
  return roots.flatMap((root) => (root && isAbsolute(root) ? [join(root, 'bin')] : []));
}

function clangsIn(folder: string): string[] {
  try {
    const names = readdirSync(folder).filter((name) => CLANG_NAME.test(name));
    return names.map((name) => join(folder, name)).filter(isFile);
  } catch {
    // PATH often names folders that are gone.
    return [];
  }
}

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}
