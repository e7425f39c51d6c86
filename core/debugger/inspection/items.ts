/** The rows of the variables view. Each is an expression, so it can also be watched, changed and broken on. */
import type { Debuggee } from '../debuggee';
import { type Expression, parseExpression } from '../expression/syntax';
import { numberOf, type Value } from '../expression/value';
import { isAtAccess } from './address';
import { registerUseOf } from './registers';
import type { WaveScope } from './wave-scope';

export interface Item {
  readonly name: string;
  readonly expression: Expression;
  readonly text: string;
  /** For the row of one lane. */
  readonly lane?: number;
}

export interface ItemGroup {
  readonly name: string;
  readonly holdsRegisters: boolean;
  readonly items: readonly Item[];
}

/** Those that the hardware may fill at the start of a wave are shown even if the code never names them. */
const LEAST_SGPRS = 16;

export function itemOf(text: string, name = text): Item {
  return { name, text, expression: parseExpression(text) };
}

export function scopeGroups({ code, dispatch, buffers, hasDescriptor, sourceMap }: Debuggee): ItemGroup[] {
  const { plan } = dispatch;
  const use = registerUseOf(code);
  const symbols = new Set(sourceMap.assembly.names());
  const named = (name: string, label: string, isHidden: boolean): Item => {
    // Any function of the source may have a variable of that name.
    const text = isHidden || sourceMap.hasSource ? `$${name}` : name;
    return { name: label, text, expression: { kind: 'name', name: text } };
  };
  const register = (name: string, label = name): Item => named(name, label, symbols.has(name) || buffers.has(name));
  const file = (prefix: string, count: number): Item[] =>
    Array.from({ length: count }, (_, index) => register(`${prefix}${index}`));

  const ttmps = [...use.ttmps].sort((left, right) => left - right).map((index) => register(`ttmp${index}`));
  const state = ['exec', 'vcc', 'scc', 'm0', 'pc', 'mode'].map((name) => register(name, name.toUpperCase()));
  const memories = [
    ...[...buffers.keys()].map((name) => named(name, name, symbols.has(name))),
    ...(plan.ldsBytes > 0 ? [itemOf(`local#0[0:${plan.ldsBytes / 4 - 1}]`, 'LDS')] : []),
    ...(plan.scratchBytes > 0 ? [itemOf(`private_lane#0[0:${plan.scratchBytes / 4 - 1}]`, 'Scratch')] : []),
  ];
  const vgprs = hasDescriptor ? plan.vgprs : Math.max(1, use.vgprs);
  return [
    { name: 'Vector registers', holdsRegisters: true, items: file('v', vgprs) },
    { name: 'Accumulation registers', holdsRegisters: true, items: file('a', use.agprs) },
    {
      name: 'Scalar registers',
      holdsRegisters: true,
      items: [...file('s', Math.max(use.sgprs, LEAST_SGPRS)), ...ttmps],
    },
    { name: 'State', holdsRegisters: true, items: [...state, itemOf('blockIdx'), itemOf('threadIdx')] },
    { name: 'Buffers', holdsRegisters: false, items: memories },
  ].filter(({ items }) => items.length > 0);
}

/** At a memory instruction. */
export function accessGroups({ debuggee, wave, pc, sourceNames }: WaveScope): ItemGroup[] {
  if (sourceNames || !isAtAccess(debuggee, wave, pc)) return [];
  return [
    { name: 'Access', holdsRegisters: false, items: [itemOf('$_address', 'address'), itemOf('*$_address', 'content')] },
  ];
}

/** Those of a frame that have any rows. */
export function variableGroups({ debuggee, pc, depth, sourceNames }: WaveScope): ItemGroup[] {
  const locals = sourceNames?.locals() ?? [];
  const groups: Record<string, readonly string[]> = sourceNames
    ? { Locals: locals, Globals: sourceNames.globals().map((name) => (locals.includes(name) ? `::${name}` : name)) }
    : { Variables: debuggee.sourceMap.assembly.localsAt(pc, depth) };
  const itemNamed = (name: string): Item => ({ name, text: name, expression: { kind: 'name', name } });
  return Object.entries(groups)
    .map(([name, names]) => ({ name, holdsRegisters: false, items: names.map(itemNamed) }))
    .filter(({ items }) => items.length > 0);
}

export function elementItem(parent: Item, index: number): Item {
  const expression: Expression = { kind: 'index', object: parent.expression, first: constant(index) };
  return { name: `[${index}]`, text: `${operand(parent)}[${index}]`, expression };
}

export function laneItem(parent: Item, lane: number): Item {
  const expression: Expression = { kind: 'inLane', operand: parent.expression, lane: constant(lane) };
  return { name: `lane ${lane}`, text: `${operand(parent)}@${lane}`, expression, lane };
}

export function memberItem(parent: Item, name: string): Item {
  const expression: Expression = { kind: 'member', object: parent.expression, name, path: undefined };
  return { name, text: `${operand(parent)}.${name}`, expression };
}

function constant(number: number): { kind: 'constant'; value: Value } {
  return { kind: 'constant', value: numberOf('i64', number) };
}

/** The item's text, in parentheses unless a postfix operator binds to the whole of it anyway. */
function operand({ expression, text }: Item): string {
  return ['cast', 'sizeof', 'unary', 'binary', 'choice'].includes(expression.kind) ? `(${text})` : text;
}
