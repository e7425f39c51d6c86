/** Decides how a launch's LLVM IR is compiled, and compiles it. */
import { parse, resolve } from 'node:path';
import { DEFAULT_TARGET, describeConflict, waveSizeOn } from '../../assembler/target-choice';
import type { TargetId, WaveSize } from '../../isa/target';
import { findTarget, formatTargetId, parseTargetId } from '../../isa/targets';
import { UsageError } from '../../support/errors';
import { decodeText, readBytes } from '../../support/files';
import { fileWithText, type Product } from '../../toolchain/cache';
import { generateAssembly, generateMachineIr, type IrCompilation } from '../../toolchain/ir';
import { clangFor } from '../compilation';
import type { Launch } from '../schema';
import { type LlcCommand, llcCommandsOf, NO_COMMAND, parseLlcCommand } from './run-lines';
import { type Signatures, signaturesOf } from './signatures';

export interface GeneratedAssembly extends Product {
  readonly text: string;
  readonly target: string;
  readonly waveSize: WaveSize;
  readonly signatures: Signatures;
  readonly machineIr: () => string;
}

const DEFAULT_TRIPLE = 'amdgcn-amd-amdhsa';

/** No assembler takes this back from llc. As a word that is no instruction, it stops only a wave that gets there. */
const UNSPELLABLE_EXPORT = /\bexp(?:ort)? invalid_target_.*/g;

/** `unsaved` is what an editor holds in place of the file's content. */
export function compileIr(launch: Launch, path: string, unsaved: string | undefined): GeneratedAssembly {
  const written = unsaved ?? decodeText(readBytes(path));
  const own = parseLlcCommand(['llc', ...(launch.compilerFlags ?? [])].join(' '));
  const { targetId, command } = chooseTarget(launch, launch.target ?? own.processor, written);
  const features = [...command.features, ...own.features, ...featuresOf(targetId)];
  const statedWaveSize = /"target-features"="[^"]*\+wavefrontsize(32|64)/.exec(written)?.[1];
  const flaggedWaveSize = features.findLast((feature) => /^\+wavefrontsize(32|64)$/i.test(feature))?.slice(-2);
  const waveSize = waveSizeOn(
    targetId.target,
    toWaveSize(statedWaveSize) ?? launch.waveSize ?? toWaveSize(flaggedWaveSize) ?? launch.fallbackWaveSize,
  );
  const text = command.replacements.reduce((result, { word, text }) => result.replaceAll(word, () => text), written);

  const compilation: IrCompilation = {
    clang: clangFor(launch, targetId),
    input: fileWithText(text, '.ll'),
    source: resolve(path),
    triple: own.triple ?? command.triple ?? /^target triple *= *"(amdgcn[^"]*)"/m.exec(text)?.[1] ?? DEFAULT_TRIPLE,
    processor: targetId.target.name,
    features: [...features.filter((feature) => !/wavefrontsize/i.test(feature)), `+wavefrontsize${waveSize}`],
    options: [
      ...command.options,
      ...(launch.compilerFlags ?? []).filter((flag) => !/^--?m(triple|cpu|attr)=/.test(flag)),
    ],
  };
  const product = generateAssembly(compilation, `.${parse(path).name}.s`);
  return {
    ...product,
    text: decodeText(readBytes(product.path)).replaceAll(UNSPELLABLE_EXPORT, '.long 0xffffffff'),
    target: formatTargetId(targetId),
    waveSize,
    signatures: signaturesOf(text),
    machineIr: () => decodeText(readBytes(generateMachineIr(compilation).path)),
  };
}

/** The first RUN line for the target counts. For a target that none names, only the first one's triple and text do. */
function chooseTarget(
  { fallbackTarget }: Launch,
  option: string | undefined,
  text: string,
): { targetId: TargetId; command: LlcCommand } {
  const commands = llcCommandsOf(text);
  const stated = /^attributes .*"target-cpu"="(gfx[\w-]+)"/m.exec(text)?.[1];
  const fromRunLine = commands.find(({ processor = '' }) => findTarget(processor) !== undefined)?.processor;
  const targetId = targetIdNamed(option || stated || fromRunLine || fallbackTarget || DEFAULT_TARGET.name);
  if (stated !== undefined && stated !== targetId.target.name) {
    throw new UsageError(describeConflict(targetIdNamed(stated), targetId));
  }
  const command =
    commands.find(({ processor }) => processor === targetId.target.name) ??
    commands.find(({ processor }) => processor === undefined);
  return { targetId, command: command ?? { ...(commands[0] ?? NO_COMMAND), features: [] } };
}

function targetIdNamed(name: string): TargetId {
  const targetId = parseTargetId(name);
  if ('error' in targetId) throw new UsageError(targetId.error);
  return targetId;
}

function featuresOf({ xnack, sramecc }: TargetId): string[] {
  const settings = Object.entries({ xnack, sramecc }).filter(([, isOn]) => isOn !== undefined);
  return settings.map(([name, isOn]) => `${isOn ? '+' : '-'}${name}`);
}

function toWaveSize(digits: string | undefined): WaveSize | undefined {
  return ([32, 64] as const).find((size) => String(size) === digits);
}
