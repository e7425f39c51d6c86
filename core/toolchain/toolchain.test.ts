import { chmodSync, mkdirSync, readFileSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { describeWithLlvm, scratchFolder } from '../../test-support/tools';
import { findClang } from './find-clang';
import { parseDependencies, runJob } from './job';
import { CompileError, parseCompilerMessages } from './messages';

test('the files in a rule for make are read with their escapes', () => {
  expect(parseDependencies('product: /a\\ b/k.hip \\\n  /c$$/d\\#.h C:\\e.h\n')).toEqual([
    '/a b/k.hip',
    '/c$/d#.h',
    'C:\\e.h',
  ]);
});

test('a missing C++ library is explained', () => {
  const { message } = new CompileError("a.hip:1:10: fatal error: 'vector' file not found");
  expect(message).toContain("this clang finds no vector: install the host's C++ headers");
});

test("clang's messages are read with their places", () => {
  const output =
    'included from a.hip:1:\nC:\\b c.h:3:7: fatal error: no: no\n    3 | x:1:2: error: y\na.hip:1:2: note: here';
  expect(parseCompilerMessages(output)).toEqual([
    { file: 'C:\\b c.h', line: 3, column: 7, severity: 'error', text: 'no: no' },
    { file: 'a.hip', line: 1, column: 2, severity: 'note', text: 'here' },
  ]);
});

describe.skipIf(process.platform === 'win32')('finding clang', () => {
  /** Makes PATH a folder of scripts that fail with these messages, or without one write their last argument. */
  function install(clangs: Record<string, string>) {
    const folder = scratchFolder();
    for (const [name, complaint] of Object.entries(clangs)) {
      const body = complaint ? `echo "${complaint}" >&2; exit 1` : 'for last; do :; done; echo > "$last"';
      writeFileSync(join(folder, name), `#!/bin/sh\n${body}\n`);
      chmodSync(join(folder, name), 0o755);
    }
    for (const name of ['PATH', 'ROCM_PATH']) vi.stubEnv(name, folder);
    onTestFinished(() => void vi.unstubAllEnvs());
    return folder;
  }

  test('the newest that can build for the processor is taken', () => {
    const folder = install({
      clang: "error: invalid target ID 'gfx950'",
      'clang-9': '',
      'clang-20': '',
      'clang-format-21': '',
    });
    expect(findClang('gfx950', undefined)).toBe(join(folder, 'clang-20'));
    expect(findClang('gfx950', 'clang-9')).toBe(join(folder, 'clang-9'));
  });

  test("ROCm's is taken if PATH has none", () => {
    const folder = install({ hidden: '' });
    mkdirSync(join(folder, 'llvm/bin'), { recursive: true });
    symlinkSync(join(folder, 'hidden'), join(folder, 'llvm/bin/clang'));
    expect(findClang('gfx942', undefined)).toBe(join(folder, 'llvm/bin/clang'));
  });

  test.each([
    ['error: unable to create target: No available targets are compatible', 'was built without the AMDGPU target'],
    ["error: unable to execute command: Executable ld.lld doesn't exist!", 'finds no lld'],
    ["error: invalid target ID 'gfx950'", 'is too old for gfx950'],
    ['a.c:2:2: error: old clang', 'is older than clang 18'],
  ])('one that says "%s" is refused with advice', (complaint, reason) => {
    install({ clang: complaint });
    expect(() => findClang('gfx950', 'clang')).toThrow(new RegExp(`${reason}.*\nInstall clang and lld`));
  });

  test('one that is named but missing is not replaced by another', () => {
    install({ clang: '' });
    expect(() => findClang('gfx942', 'clang-5')).toThrow('cannot find clang-5');
  });

  test('a path through a file is as good as missing', () => {
    const folder = install({ clang: '' });
    expect(() => findClang('gfx942', join(folder, 'clang/clang'))).toThrow('cannot find');
  });

  test('a cache that cannot be written is named, and no clang is blamed', () => {
    const folder = install({ clang: '' });
    vi.stubEnv('LANEWISE_CACHE', join(folder, 'clang/cache'));
    expect(() => findClang('gfx942', undefined)).toThrow(/^cannot write to the cache .*: not a directory/);
  });
});

describeWithLlvm('the cache', () => {
  test('a product is made again when a flag or the content of a header changes, and only then', () => {
    const folder = scratchFolder();
    const [source, header] = [join(folder, 'a b.c'), join(folder, 'value.h')];
    writeFileSync(source, '#include "value.h"\n#warning look\nint value = VALUE + EXTRA;');
    const clang = findClang('gfx942', 'clang-22');
    function make(value, extra) {
      writeFileSync(header, `#define VALUE ${value}`);
      utimesSync(header, 1, 1);
      const { path, messages } = runJob({
        clang,
        args: ['-E', `-DEXTRA=${extra}`, source],
        inputs: [source],
        extension: '.i',
      });
      expect(messages).toContain('warning: look');
      const isCached = readFileSync(path, 'utf8').endsWith('seen');
      if (!isCached) writeFileSync(path, 'seen', { flag: 'a' });
      return [/value = (.*);/.exec(readFileSync(path, 'utf8'))[1], isCached];
    }
    expect([make(1, 0), make(1, 0), make(2, 0), make(2, 5), make(1, 0)]).toEqual([
      ['1 + 0', false],
      ['1 + 0', true],
      ['2 + 0', false],
      ['2 + 5', false],
      ['1 + 0', true],
    ]);
  });
});
