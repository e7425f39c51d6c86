/** Reads a launch's program, be it source or a code object. */
import { extname } from 'node:path';
import { mistakes } from '../analysis/findings';
import { Program as AnalysedProgram } from '../analysis/program';
import type { Assembly } from '../assembler/assembly';
import { syntaxErrors } from '../assembler/diagnostics';
import { assembleContent } from '../assembler/assemble-content';
import type { CodeObject } from '../object/code-object';
import { readCodeObject, readCodeObjectFile, startsLikeCodeObject } from '../object/read';
import { type Diagnostic, formatDiagnostic } from '../support/diagnostic';
import { UserError } from '../support/errors';
import { readBytes } from '../support/files';
import type { Product } from '../toolchain/cache';
import { type Compilation, deviceJob } from '../toolchain/compile';
import { runJob } from '../toolchain/job';
import { compilationOf } from './compilation';
import { type EntryPoint, entryPointsOf } from './entry-points';
import { withEntryRegisters } from './ir/entry-registers';
import { compileIr } from './ir/generate';
import type { Signatures } from './ir/signatures';
import { isIr, languageOf } from './languages';
import { resolvePath } from './paths';
import type { Launch } from './schema';

export interface Program {
  readonly path: string;
  readonly object: CodeObject;
  /** Absent for a code object. */
  readonly assembly: Assembly | undefined;
  /** Present if clang made the code object. */
  readonly compilation?: Compilation;
  /** The file that `assembly` is of, if llc made it from the program. */
  readonly generatedPath?: string;
  readonly signatures?: Signatures;
  readonly kernels: readonly EntryPoint[];
  readonly warnings: readonly string[];
}

const CODE_OBJECT_EXTENSIONS = ['.hsaco', '.co', '.o'];
const MOST_LISTED = 20;

/** With `text`, which an editor has not saved, `launch.program` is only its name. */
export function loadProgram(launch: Launch, text?: string, purpose: Compilation['purpose'] = 'run'): Program {
  if (isIr(launch.program)) return irProgram(launch, resolvePath(launch, launch.program), text);
  const language = languageOf(launch.program);
  if (text !== undefined && language === undefined) return assembleProgram(launch, launch.program, text);

  const path = resolvePath(launch, launch.program);
  if (language !== undefined) {
    const compilation = compilationOf(launch, { path, language, text, purpose });
    return compiledProgram(path, compilation, runJob(deviceJob(compilation)));
  }
  const bytes = readBytes(path);
  const isCodeObject = startsLikeCodeObject(bytes) || CODE_OBJECT_EXTENSIONS.includes(extname(path).toLowerCase());
  return isCodeObject ? readProgram(launch, path, bytes) : assembleProgram(launch, path, bytes);
}

export function compiledProgram(path: string, compilation: Compilation, product: Product): Program {
  const object = readCodeObject(readBytes(product.path), { waveSize: compilation.waveSize });
  const warnings = product.messages === '' ? [] : [product.messages.trimEnd()];
  return { path, object, assembly: undefined, compilation, kernels: entryPointsOf(object), warnings };
}

export function readProgram({ target, waveSize }: Launch, path: string, bytes: Uint8Array): Program {
  const object = readCodeObjectFile(path, bytes, { target, waveSize });
  return { path, object, assembly: undefined, kernels: entryPointsOf(object), warnings: [] };
}

function irProgram(launch: Launch, path: string, unsaved: string | undefined): Program {
  const {
    path: generatedPath,
    text,
    messages,
    target,
    waveSize,
    signatures,
    machineIr,
  } = compileIr(launch, path, unsaved);
  const generated = assembleProgram({ ...launch, target, waveSize }, generatedPath, text);
  const { assembly, object: recorded } = generated;
  const object = recorded.abi === 'hsa' ? recorded : withEntryRegisters(recorded, assembly, machineIr());
  const warnings = messages === '' ? [] : [messages.trimEnd()];
  return { path, generatedPath, signatures, object, assembly, kernels: entryPointsOf(object), warnings };
}

function assembleProgram(launch: Launch, path: string, content: Uint8Array | string): Program & { assembly: Assembly } {
  const { target, fallbackTarget, waveSize, fallbackWaveSize, defines } = launch;
  const includePaths = launch.includePaths?.map((folder) => resolvePath(launch, folder));
  const options = { target, fallbackTarget, waveSize, fallbackWaveSize, defines, includePaths };
  const assembly = assembleContent(path, content, options);
  const errors = syntaxErrors(assembly);
  if (errors.length > 0) throw new UserError(listed(errors, 'errors').join('\n'));
  const object = assembly.codeObject();
  return { path, object, assembly, kernels: entryPointsOf(object), warnings: warningsOf(assembly) };
}

/** The simulator has no latencies, so a run would not show a missing wait or a hazard. */
function warningsOf(assembly: Assembly): string[] {
  return listed(mistakes(new AnalysedProgram(assembly)), 'warnings');
}

function listed(diagnostics: readonly Diagnostic[], noun: string): string[] {
  const unlisted = diagnostics.length > MOST_LISTED ? [`and ${diagnostics.length - MOST_LISTED} more ${noun}`] : [];
  return [...diagnostics.slice(0, MOST_LISTED).map(formatDiagnostic), ...unlisted];
}
