/**
 * Asks clang where it puts `__shared__` variables. A copy of the program's IR is compiled, in which each kernel
 * hands the address of every variable that it can reach to a comment in inline assembly.
 */
import { decodeText, readBytes } from '../support/files';
import { fileWithText } from './cache';
import { type Compilation, deviceJob } from './compile';
import { runJob } from './job';

export interface SharedVariable extends Declaration {
  /** The symbol of the kernel in whose LDS the variable has this offset. */
  readonly kernel: string;
  readonly offset: number;
}

/** As the debug information has it. */
interface Declaration {
  readonly name: string;
  readonly line: number;
  /** The symbol of the function that declares it. */
  readonly owner: string | undefined;
}

const SYMBOL = /@(?:"[^"]*"|[\w.$-]+)/g;
const DEFINITION = /^define [^@\n]*(@(?:"[^"]*"|[\w.$-]+))[^\n]*\n[^]*?^\}$|^(@(?:"[^"]*"|[\w.$-]+)) = .*$/gm;
const KERNEL_START = /^define [^@\n]*amdgpu_kernel [^@\n]*@"?([^"(]+)"?\(.*\n(?:[\w.]+:.*\n)?/gm;
const MARKER = /^\s*; shared variable (\d+) is at (s\d+)/;
const MOVE = /^\s*(\w+) (s\d+), (\S+)/;

export function findSharedVariables(compilation: Compilation): SharedVariable[] {
  const ir = decodeText(readBytes(runJob(deviceJob(compilation, ['-S', '-emit-llvm'], '.ll')).path));
  const definitions = new Map([...ir.matchAll(DEFINITION)].map((match) => [match[1] ?? match[2] ?? '', match[0]]));
  const declarations = declarationsOf(ir, definitions);
  const wanted: Omit<SharedVariable, 'offset'>[] = [];
  const marked = ir.replace(KERNEL_START, (start, kernel: string) => {
    const markers = [...reachableFrom(start.match(SYMBOL)?.[0] ?? '', definitions)].flatMap((symbol) => {
      const declaration = declarations.get(symbol);
      if (!declaration) return [];
      const number = wanted.push({ ...declaration, kernel }) - 1;
      return `  call void asm sideeffect "; shared variable ${number} is at $0", "s"(ptr addrspace(3) ${symbol})\n`;
    });
    return start + markers.join('');
  });
  const offsets = wanted.length === 0 ? new Map<number, number>() : offsetsIn(compileToAssembly(compilation, marked));
  return wanted.flatMap((variable, number) => {
    const offset = offsets.get(number);
    return offset === undefined ? [] : { ...variable, offset };
  });
}

/** The IR is as the optimiser left it, so only the backend runs. */
function compileToAssembly({ clang, targetId }: Compilation, ir: string): string {
  const input = fileWithText(ir, '.ll');
  const target = ['--target=amdgcn-amd-amdhsa', `-mcpu=${targetId.target.name}`, '-nogpulib'];
  const args = [...target, '-S', '-O1', '-Xclang', '-disable-llvm-passes', input];
  return decodeText(readBytes(runJob({ clang, args, inputs: [input], extension: '.s', includesNothing: true }).path));
}

function declarationsOf(ir: string, definitions: ReadonlyMap<string, string>): Map<string, Declaration> {
  const nodes = new Map([...ir.matchAll(/^(!\d+) = (.*)$/gm)].map(([, id, text]) => [id, text]));
  const field = (node: string | undefined, key: string): string | undefined =>
    new RegExp(`\\b${key}: "?([^",)]*)`).exec(node ?? '')?.[1];
  const declarations = new Map<string, Declaration>();
  for (const [symbol, text] of definitions) {
    const expression = /^@.* addrspace\(3\) global .*!dbg (!\d+)/.exec(text)?.[1];
    const variable = nodes.get(field(nodes.get(expression), 'var'));
    const name = field(variable, 'name');
    // The optimiser may have split the variable.
    if (name === undefined || nodes.get(expression)?.includes('fragment')) continue;
    const scope = nodes.get(field(variable, 'scope'));
    const owner = scope?.includes('!DISubprogram') ? (field(scope, 'linkageName') ?? field(scope, 'name')) : undefined;
    declarations.set(symbol, { name, line: Number(field(variable, 'line')), owner });
  }
  return declarations;
}

/** Naming any other variable would give it a place in the kernel's LDS, and move the rest. */
function reachableFrom(kernel: string, definitions: ReadonlyMap<string, string>): Set<string> {
  const reached = new Set([kernel]);
  for (const symbol of reached) {
    for (const used of definitions.get(symbol)?.match(SYMBOL) ?? []) reached.add(used);
  }
  return reached;
}

/** By the markers' numbers. An address that was not simply moved into its register is left out. */
function offsetsIn(assembly: string): Map<number, number> {
  const registers = new Map<string | undefined, number>();
  const offsets = new Map<number, number>();
  for (const line of assembly.split('\n')) {
    const [, mnemonic = '', destination, source] = MOVE.exec(line) ?? [];
    registers.set(destination, /^s_mov(_b|k_i)32$/.test(mnemonic) ? Number(source) : Number.NaN);
    const [, number, register] = MARKER.exec(line) ?? [];
    const offset = registers.get(register) ?? Number.NaN;
    if (number !== undefined && offset >= 0) offsets.set(Number(number), offset);
  }
  return offsets;
}
