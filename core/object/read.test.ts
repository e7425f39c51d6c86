import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { assembleSource, compiledProgram, linkedByLld, objectFromLlvm, savedFile } from '../../test-support/assembler';
import { describeWithLlvm, llvm } from '../../test-support/tools';
import { disassemble } from '../assembler/disassemble';
import { UserError } from '../support/errors';
import { viewOf } from './bytes';
import type { CodeObject } from './code-object';
import { loadImage } from './load';
import { interpretMetadata } from './metadata';
import { plainName } from './plain-name';
import { readCodeObject } from './read';

const BASE = 0x7_0000_0000n;
const OUTSIDE = 0x9_1234_5678n;

const POINTERS = `.globl code
code: s_mov_b32 s0, value@abs32@hi
s_mov_b32 s0, outside@gotpcrel32@lo
.data
value: .quad value + 1, outside + 2`;

const SELF_POINTER = '.data\n.p2align 3\nself: .quad self';

function loaded(object: CodeObject) {
  const image = new Uint8Array(object.imageSize);
  loadImage(object, image, BASE, () => OUTSIDE);
  return viewOf(image);
}

const addressOf = (object: CodeObject, name: string) =>
  object.symbols.find((symbol) => symbol.name === name)?.address ?? 0;

test('loading fills in pointers, their halves and the address table', () => {
  const object = readCodeObject(assembleSource(POINTERS).elf());
  const image = loaded(object);
  const [code, value] = [addressOf(object, 'code'), addressOf(object, 'value')];
  expect(image.getBigUint64(value, true)).toBe(BASE + BigInt(value) + 1n);
  expect(image.getBigUint64(value + 8, true)).toBe(OUTSIDE + 2n);
  expect(image.getUint32(code + 4, true)).toBe(7);
  expect(image.getBigUint64(code + 12 + image.getInt32(code + 12, true), true)).toBe(OUTSIDE);
});

test('what is no code object is refused with the cause', () => {
  const elf = assembleSource(POINTERS).elf();
  expect(() => readCodeObject(elf.subarray(0, 300))).toThrow(/truncated: the section table ends at byte \d+ of 300/);
  expect(() => readCodeObject(elf.with(18, 62))).toThrow(/not AMDGPU code/);
  expect(() => readCodeObject(elf.with(8, 5))).toThrow('code object version 7 is not supported');
  expect(() => readCodeObject(elf.with(48, 0x2a))).toThrow(/unsupported processor/);
  expect(() => readCodeObject(elf, { target: 'gfx942' })).toThrow(
    'the code object is for gfx900, but the target given is gfx942',
  );
});

test.each([
  ['_Z4axpyPf', 'axpy'],
  ['_ZL6kernelv', 'kernel'],
  ['_ZN2ns5inner4gemmIfEEvPT_', 'gemm'],
  ['_ZN12_GLOBAL__N_14scanEv', 'scan'],
  ['_Z99cut', '_Z99cut'],
  ['plain', 'plain'],
])('the plain name of %s', (symbol, name) => expect(plainName(symbol)).toBe(name));

test('a required workgroup size of zeros is no requirement', () => {
  const sizes = [
    [0, 0, 0],
    [64, 1, 1],
  ];
  const { kernels } = interpretMetadata({ 'amdhsa.kernels': sizes.map((size) => ({ '.reqd_workgroup_size': size })) });
  expect(kernels.map(({ requiredWorkgroupSize }) => requiredWorkgroupSize)).toEqual([undefined, [64, 1, 1]]);
});

describeWithLlvm('beside LLVM', () => {
  test('an absolute symbol stays put, and a weak one that nothing defines is zero', () => {
    const text = `.globl code, fixed
      .weak absent
      code: s_mov_b32 s0, fixed@gotpcrel32@lo
      fixed = 0x1234
      .data
      value: .quad absent`;
    const unlinked = objectFromLlvm(text, 'gfx900');
    for (const object of [unlinked, linkedByLld(unlinked)].map((bytes) => readCodeObject(bytes))) {
      const [image, literal] = [loaded(object), addressOf(object, 'code') + 4];
      expect(image.getBigUint64(literal + image.getInt32(literal, true), true)).toBe(0x1234n);
      expect(image.getBigUint64(addressOf(object, 'value'), true)).toBe(0n);
    }
  });

  test.each([
    ['-zrel', 'REL'],
    ['--pack-dyn-relocs=relr', 'RELR'],
    ['--pack-dyn-relocs=android', "Android's"],
  ])('relocations that %s packs are refused, not skipped', (flag, form) => {
    const path = savedFile('pointer.o', objectFromLlvm(SELF_POINTER, 'gfx900'));
    llvm('ld.lld', ['-shared', flag, path, '-o', `${path}.so`]);
    expect(() => readCodeObject(readFileSync(`${path}.so`))).toThrow(`relocations in ${form} form`);
  });

  test('so are compact relocations before linking', () => {
    const path = savedFile('pointer.o', new Uint8Array());
    llvm('llvm-mc', ['-triple=amdgcn-amd-amdhsa', '-mcpu=gfx900', '-filetype=obj', '--crel', '-o', path], SELF_POINTER);
    expect(() => readCodeObject(readFileSync(path))).toThrow('relocations in CREL form');
  });

  test('compressed debug sections read as they did before, with their relocations', () => {
    const plain = objectFromLlvm(compiledProgram('gfx942', '-O2', '-g'), 'gfx942');
    const path = savedFile('debug.o', plain);
    llvm('llvm-objcopy', ['--compress-debug-sections=zlib', path]);
    expect(llvm('llvm-readelf', ['--sections', path])).toMatch(/\.debug_info .* C /);
    expect(readCodeObject(readFileSync(path)).otherSections).toEqual(readCodeObject(plain).otherSections);
  });

  test('an object reads the same before and after lld has linked it', () => {
    const unlinked = objectFromLlvm(compiledProgram('gfx1100', '-O1'), 'gfx1100');
    const [before, after] = [readCodeObject(unlinked), readCodeObject(linkedByLld(unlinked))];
    for (const object of [before, after]) {
      expect(object.kernels.map(({ name, entry }) => [name, entry])).toEqual(
        ['first', 'second'].map((name) => [name, addressOf(object, name)]),
      );
      expect(loaded(object).getBigUint64(addressOf(object, 'pointer'), true)).toBe(
        BASE + BigInt(addressOf(object, 'counter')),
      );
    }
    expect(before.kernels.map(({ descriptor, metadata }) => ({ descriptor, metadata }))).toEqual(
      after.kernels.map(({ descriptor, metadata }) => ({ descriptor, metadata })),
    );
  });

  test.each(['-gdwarf-5', '-gdwarf-4'])(
    "LLVM's tools read our code object with %s, and have nothing to say",
    (flag) => {
      const text = compiledProgram('gfx942', '-O2', flag);
      const path = savedFile('ours.hsaco', assembleSource(`${text}.text\n${POINTERS}`).elf());
      for (const [tool, ...flags] of [
        ['readelf', '--all', '--hash-symbols'],
        ['objdump', '-dxR'],
        ['dwarfdump', '--verify'],
      ]) {
        expect(spawnSync(`llvm-${tool}-22`, [...flags, path], { encoding: 'utf8' })).toMatchObject({
          status: 0,
          stderr: '',
        });
      }
      expect(llvm('llvm-readelf', ['--hash-symbols', path])).toMatch(/GLOBAL +PROTECTED +\d+ first\.kd/);

      const offsets = Array.from({ length: 100 }, (_, index) => index * 4);
      const placesIn = (file: string, start: number) =>
        llvm('llvm-symbolizer', ['--functions=none', '-e', file, ...offsets.map((offset) => String(start + offset))]);
      expect(placesIn(path, 0x1000)).toBe(placesIn(savedFile('theirs.o', objectFromLlvm(text, 'gfx942')), 0));
    },
  );

  test.each([
    ['amdgcn', 'plain'],
    ['amdgcn-amd-amdpal', 'pal'],
  ])("llc's kernel for %s is found from its registers, in source and in an object", (triple, abi) => {
    const program =
      'define amdgpu_kernel void @k(ptr addrspace(1) %p) {\n store i32 1, ptr addrspace(1) %p\n ret void\n}';
    const text = llvm('llc', [`-mtriple=${triple}`, '-mcpu=gfx906'], program);
    const assembly = assembleSource(text);
    const expected = {
      name: 'k',
      entry: 0x1000,
      descriptor: { userSgprCount: Number(/USER_SGPR: (\d+)/.exec(text)?.[1]) },
    };
    expect(assembly).toMatchObject({ abi, diagnostics: [], functions: [{ kernel: expected }] });
    for (const elf of [
      assembly.elf(),
      objectFromLlvm(text, 'gfx906', triple),
      assembleSource(disassemble(assembly.codeObject())).elf(),
    ]) {
      expect(readCodeObject(elf)).toMatchObject({ abi, kernels: [expected] });
    }
  });

  test('a bundle gives the code object for the target', () => {
    const targets = ['gfx900', 'gfx1030'];
    const inputs = targets.map(
      (target) => `-input=${savedFile('part.co', assembleSource('s_endpgm', { target }).elf())}`,
    );
    const path = savedFile('bundle', new Uint8Array());
    const ids = targets.map((target) => `hipv4-amdgcn-amd-amdhsa--${target}`);
    llvm('clang-offload-bundler', ['-type=bc', `-targets=${ids.join()}`, ...inputs, `-output=${path}`]);
    expect(readCodeObject(readFileSync(path), { target: 'gfx1030' }).machine.target.name).toBe('gfx1030');
    expect(() => readCodeObject(readFileSync(path), { target: 'gfx942' })).toThrow(/only for gfx900, gfx1030/);
  });

  test('damaged objects are read, loaded and printed, or refused with a message', () => {
    const unlinked = objectFromLlvm(compiledProgram('gfx900', '-O2'), 'gfx900');
    const damage = fc.array(fc.tuple(fc.noBias(fc.nat()), fc.nat(255)), { minLength: 1, maxLength: 20 });
    const property = fc.property(fc.constantFrom(unlinked, linkedByLld(unlinked)), damage, (original, changes) => {
      const bytes = Uint8Array.from(original);
      for (const [place, byte] of changes) bytes[place % bytes.length] = byte;
      try {
        const object = readCodeObject(bytes);
        if (object.imageSize < 2 ** 24) loaded(object);
        expect(disassemble(object)).toContain('.amdgcn_target');
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
      }
    });
    fc.assert(property, { seed: 6, numRuns: 300 });
  });
});
