/** Outside programs that some tests need. */
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { beforeEach, describe, onTestFinished } from 'vitest';

/** A suite that is skipped, with the reason, if something is `missing`. Under CI it fails instead. */
export function describeUnless(missing: string | undefined, name: string, body: () => void) {
  describe(name, () => {
    if (missing !== undefined) {
      if (process.env.CI) throw new Error(`${name}: ${missing}`);
      process.stderr.write(`Skipped "${name}": ${missing}\n`);
      beforeEach((test) => test.skip(missing));
    }
    body();
  });
}

export function isInstalled(program: string) {
  return spawnSync(program, ['--version']).error === undefined;
}

const missingLlvmTool = ['llvm-mc-22', 'clang-22', 'ld.lld-22'].find((program) => !isInstalled(program));

/** A suite that takes its expected values from LLVM 22. Call LLVM inside tests, not while collecting them. */
export function describeWithLlvm(name: string, body: () => void) {
  describeUnless(missingLlvmTool && `it needs LLVM 22, and ${missingLlvmTool} is not on PATH`, name, body);
}

/** A suite that builds whole HIP programs, which run only on Linux. */
export function describeWithHostClang(name: string, body: () => void) {
  if (process.platform === 'linux') describeWithLlvm(name, body);
  else describeUnless('it needs Linux', name, body);
}

/** Runs `llvm-mc`, `clang` or another LLVM 22 tool and returns what it printed. */
export function llvm(tool: string, args: string[], input?: string) {
  return execFileSync(`${tool}-22`, args, { input, encoding: 'utf8', maxBuffer: 1 << 28, stdio: 'pipe' });
}

/** A folder that holds `files`, and is removed when the current test ends. */
export function scratchFolder(files: Readonly<Record<string, string>> = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'lanewise-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}
