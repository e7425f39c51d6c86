/** Assembling in tests, by us and by LLVM. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { assemble } from '../core/assembler/assemble';
import type { SourceOptions } from '../core/assembler/assembly';
import { parseElf } from '../core/object/elf/parse';
import { gpuFlags } from './compile-kernel';
import { llvm, scratchFolder } from './tools';

export function assembleSource(text: string, options: SourceOptions = {}) {
  return assemble({ path: 'k.s', text }, { fallbackTarget: 'gfx900', ...options });
}

/** A kernel `k` whose descriptor has `fields` from line 6 on. */
export function kernelWith(fields: string) {
  const registers = '.amdhsa_next_free_vgpr 8\n.amdhsa_next_free_sgpr 8';
  return `k: s_endpgm\n.rodata\n.amdhsa_kernel k\n${registers}\n${fields}\n.end_amdhsa_kernel`;
}

/** Each as `line: message`. */
export function messagesOf(text: string, options: SourceOptions = {}) {
  return assembleSource(text, options).diagnostics.map(({ range, message }) => `${range.line + 1}: ${message}`);
}

export function objectFromLlvm(text: string, target: string, triple = 'amdgcn-amd-amdhsa', ...flags: string[]) {
  const path = join(scratchFolder(), 'reference.o');
  llvm('llvm-mc', [`-triple=${triple}`, `-mcpu=${target}`, ...flags, '-filetype=obj', '-o', path], text);
  return readFileSync(path);
}

/** In hexadecimal, so that a difference is readable. */
export function sectionOf(elf: Uint8Array, name: string) {
  const section = parseElf(elf).sections.find((candidate) => candidate.name === name);
  return Buffer.from(section?.bytes ?? []).toString('hex');
}

/** Calls, an undefined function, variables of every kind, and pointers to them. */
const PROGRAM = `
__attribute__((visibility("default"))) extern int elsewhere(int);
int counter = 3, *pointer = &counter;
static int zeros[100];
static const short table[] = {2, 3, 5, 7, 11};
__attribute__((noinline)) static int step(int x) { return ++zeros[x] * *pointer + table[x]; }
__attribute__((amdgpu_kernel)) void first(int *out, int n) { for (int i = 0; i < n; i++) out[i] = step(out[i]); }
__attribute__((amdgpu_kernel)) void second(float *out, float x) { out[elsewhere(1)] = x * 3.5f; }
`;

export function compiledProgram(target: string, ...flags: string[]) {
  return llvm('clang', [...gpuFlags(target), ...flags, '-S', '-xc', '-', '-o', '-'], PROGRAM);
}

export function savedFile(name: string, content: Uint8Array) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, content);
  return path;
}

export function linkedByLld(object: Uint8Array) {
  const path = savedFile('unlinked.o', object);
  llvm('ld.lld', ['-shared', path, '-o', `${path}.so`]);
  return readFileSync(`${path}.so`);
}
