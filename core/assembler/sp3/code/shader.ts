/** A shader's properties, and the kernel that they describe. */
import { FIRST_AGPR, Scalar } from '../../../isa/registers';
import type { Target } from '../../../isa/target';
import { alignUp } from '../../../object/bytes';
import { ACCUM_GRANULE } from '../../../object/descriptor-fields';
import { SectionFlag, SectionType } from '../../../object/elf/format';
import { DESCRIPTOR_ALIGNMENT, ENTRY_ALIGNMENT } from '../../builder/descriptor';
import { SourceFault } from '../../builder/fault';
import type { Place } from '../../builder/place';
import type { PendingField } from '../../builder/program-builder';
import { locate } from '../../preprocessor/lines';
import { includeRegisters, type RegisterExtents } from '../../register-extents';
import { familyNamed } from '../asic';
import { evaluate, onlyArgumentOf } from '../run/evaluate';
import type { Pass } from '../run/pass';
import { type Scope, SPOILT, Variable } from '../run/scope';
import { requireInteger } from '../run/values';
import type { CallExpression, Expression, Routine } from '../syntax/tree';

export interface Shader {
  readonly routine: Routine;
  /** Around the top level's scope. It holds `s_tgid_x` and the like. */
  readonly predefined: Scope;
  readonly properties: Map<string, { readonly value: number; readonly place: Place }>;
  /** Its first instruction's number. */
  readonly first: number;
  /** It has had no instruction but `s_branch` so far. */
  awaitsVersion: boolean;
}

/** It ends the run, since the code that follows is for a processor that we don't know. */
export class UnknownFamily extends SourceFault {}

/** The highest value of each property that is a number. */
const HIGHEST = new Map([
  ['wave_size', 64],
  ['user_sgpr_count', 31],
  ['tgid_x_en', 1],
  ['tgid_y_en', 1],
  ['tgid_z_en', 1],
  ['tidig_comp_cnt', 2],
  ['vgpr_count', 256],
  ['sgpr_count', 112],
  ['trap_present', 1],
]);

export const PROPERTY_NAMES = ['asic', 'type', ...HIGHEST.keys()];

const STAGES = ['CS', 'PS', 'VS', 'GS', 'ES', 'HS', 'LS'];
const AXES = ['x', 'y', 'z'];
export const WORKGROUP_IDS = AXES.map((axis) => `s_tgid_${axis}`);

const ARCHITECTED_WORKGROUP_X = Scalar.ttmp0 + 9;

const KEEP_DENORMALS = 3;

export function beginShader(pass: Pass, routine: Routine, predefined: Scope): Shader {
  const { builder } = pass;
  builder.align(ENTRY_ALIGNMENT);
  const symbol = builder.symbolNamed(routine.name.name);
  builder.defineLabel(symbol, placeOfName(routine));
  symbol.type = 'function';
  symbol.binding = 'global';
  return { routine, predefined, properties: new Map(), first: pass.scopes.length, awaitsVersion: true };
}

export function runProperty(pass: Pass, call: CallExpression): void {
  const { shader } = pass;
  const { name } = call.callee;
  const argument = onlyArgumentOf(call);
  if (name === 'asic') {
    stateFamily(pass, argument);
  } else if (name === 'type') {
    const stage = wordOf(argument);
    if (!STAGES.includes(stage))
      throw new SourceFault('syntax/name', `a shader's type is one of ${STAGES.join(', ')}`, argument);
  } else if (shader === undefined && name !== 'wave_size') {
    if (!pass.tree.isUnbalanced)
      throw new SourceFault('syntax/unmatched', `${name}() belongs in a shader`, call.callee);
  } else {
    setNumber(pass, name, argument);
  }
}

/** Gives the shader a descriptor. Its register counts follow the registers that it names, unless it states them. */
export function endShader(pass: Pass, shader: Shader): void {
  const { builder, target } = pass;
  const { routine, properties } = shader;
  const place = placeOfName(routine);
  const property = (name: string, otherwise = 0): PendingField => {
    const stated = properties.get(name);
    return { value: BigInt(stated?.value ?? otherwise), place: stated?.place ?? place };
  };
  const implied = (value: number): PendingField => ({ value: BigInt(value), place });

  const { vgprs, agprs, sgprs } = registersNamed(pass, shader);
  const ownVgprs = properties.get('vgpr_count')?.value ?? vgprs;
  const accumOffset = alignUp(Math.max(1, ownVgprs), ACCUM_GRANULE);
  const isUnified = target.features.has('unifiedVectorFile');
  const allVgprs = isUnified && agprs > 0 ? accumOffset + agprs : Math.max(ownVgprs, agprs);
  const ownSgprs = Math.min(properties.get('sgpr_count')?.value ?? sgprs, target.limits.sgprs);
  const fields = new Map([
    ['next_free_vgpr', allVgprs === ownVgprs ? property('vgpr_count', vgprs) : implied(allVgprs)],
    ['next_free_sgpr', { ...property('sgpr_count'), value: BigInt(ownSgprs) }],
    ['user_sgpr_count', property('user_sgpr_count')],
    ['system_vgpr_workitem_id', property('tidig_comp_cnt')],
    ['float_denorm_mode_32', implied(KEEP_DENORMALS)],
  ]);
  for (const axis of AXES) fields.set(`system_sgpr_workgroup_id_${axis}`, property(`tgid_${axis}_en`));
  if (isUnified) fields.set('accum_offset', implied(accumOffset));

  const code = builder.section;
  const symbol = builder.symbolNamed(routine.name.name);
  symbol.size = code.size - symbol.offset;
  builder.section = builder.sectionNamed('.rodata', SectionType.progbits, SectionFlag.alloc);
  builder.align(DESCRIPTOR_ALIGNMENT);
  builder.addKernel(routine.name.name, fields, place);
  builder.section = code;
}

export function wordOf(expression: Expression | undefined): string {
  return expression?.kind === 'name' ? expression.name.toUpperCase() : '';
}

function placeOfName({ line, name }: Routine): Place {
  return { ...locate(line, name), call: undefined };
}

function stateFamily(pass: Pass, argument: Expression): void {
  const name = wordOf(argument);
  const family = familyNamed(name);
  if (typeof family === 'string') throw new UnknownFamily('syntax/target', family, argument);
  if (name === 'DEFAULT') return;
  pass.stated.family ??= { name, place: pass.place(argument) };
  if (pass.stated.family.name !== name && !family.includes(pass.target))
    throw new SourceFault(
      'syntax/target',
      `a file has one target, and this one is for ${pass.stated.family.name}`,
      argument,
    );
}

function setNumber(pass: Pass, name: string, argument: Expression): void {
  const { shader } = pass;
  let isValid = false;
  try {
    const value = Number(requireInteger(evaluate(pass, argument), name, argument));
    const highest = HIGHEST.get(name) ?? 0;
    if (name === 'wave_size') stateWaveSize(pass, value, argument);
    if (value < 0 || value > highest)
      throw new SourceFault('syntax/range', `${name} must be from 0 to ${highest}, not ${value}`, argument);
    shader?.properties.set(name, { value, place: pass.place(argument) });
    isValid = true;
  } finally {
    if (shader !== undefined) placeWorkgroupIds(shader, pass.target);
    const axis = /^tgid_(.)/.exec(name)?.[1];
    if (!isValid && axis !== undefined) shader?.predefined.add(`s_tgid_${axis}`, new Variable(SPOILT, 0, undefined));
  }
}

function stateWaveSize(pass: Pass, size: number, argument: Expression): void {
  if (size !== 32 && size !== 64)
    throw new SourceFault('syntax/range', `a wave has 32 or 64 lanes, not ${size}`, argument);
  if (size === 32 && !pass.target.features.has('wave32')) {
    pass.misfits.set(pass.line, (target) => target.features.has('wave32'));
    throw new SourceFault('syntax/target', `waves on ${pass.target.name} have 64 lanes`, argument);
  }
  pass.stated.waveSize ??= size;
  if (pass.stated.waveSize !== size)
    throw new SourceFault(
      'syntax/target',
      `a file has one wave size, and this one's is ${pass.stated.waveSize}`,
      argument,
    );
}

/** Those that are enabled follow the user SGPRs. With architected SGPRs only x has a register to itself. */
function placeWorkgroupIds({ predefined, properties }: Shader, { features }: Target): void {
  const isArchitected = features.has('architectedSgprs');
  const first = isArchitected ? ARCHITECTED_WORKGROUP_X : (properties.get('user_sgpr_count')?.value ?? 0);
  const enabled = (isArchitected ? ['x'] : AXES).filter((axis) => properties.get(`tgid_${axis}_en`)?.value === 1);
  for (const [position, axis] of enabled.entries()) {
    predefined.add(`s_tgid_${axis}`, new Variable({ kind: 'scalar', index: first + position, count: 1 }, 0, undefined));
  }
}

function registersNamed({ builder, target }: Pass, { first }: Shader): RegisterExtents & { agprs: number } {
  const counts = { vgprs: 0, sgprs: 0, agprs: 0 };
  for (const instruction of new Set(builder.section.code.instructions.slice(first))) {
    if (typeof instruction !== 'object') continue;
    includeRegisters(counts, instruction, target);
    for (const { value } of instruction.operands) {
      if (value.kind === 'vector') counts.agprs = Math.max(counts.agprs, value.index + value.count - FIRST_AGPR);
    }
  }
  return counts;
}
