/** What the names of the source mean in one frame, for one lane. */
import { AddressSpace, Tag } from '../../object/dwarf/constants';
import { inMemory, missing, ofValue, UNBOUNDED } from '../../object/dwarf/pieces';
import { arrayOf, type DataType, pointerTo, typeOf, VOID } from '../../object/dwarf/types';
import type { Entry } from '../../object/dwarf/units';
import { deviceAddress } from '../../simulator/device/device-memory';
import { UserError } from '../../support/errors';
import { ENTRY_SUFFIX, type TypeName } from '../expression/syntax';
import { bytesOfNumber, numberOf, type Value } from '../expression/value';
import type { WaveScope } from '../inspection/wave-scope';
import { builtInType } from './built-in-types';
import type { CompiledMap } from './compiled-map';
import { FrameLocations, type Whereabouts } from './frame-locations';
import { bodyOf, type DynamicArray, mayChange } from './function-text';
import type { SegmentFrame } from './segments';
import { convertedFor, isReference, numberTypeOf, SourceValue } from './source-value';
import { variablesIn } from './variables-in';

export class FrameNames {
  private readonly frame: SegmentFrame | undefined;
  private readonly isOutermost: boolean;
  private readonly isPrologue: boolean;
  private readonly locations: FrameLocations;

  constructor(
    private readonly map: CompiledMap,
    private readonly scope: WaveScope,
  ) {
    const segment = map.segmentAt(scope.pc);
    const frames = segment?.frames.slice(0, scope.depth) ?? [];
    this.frame = frames.at(-1);
    this.isOutermost = frames.length === 1;
    this.isPrologue = segment?.isPrologue ?? false;
    this.locations = new FrameLocations(map.compiled, scope, this.frame?.instance.scope?.outermost, this.isPrologue);
  }

  /** Parameters, and then variables as they are declared. Of two with one name, only the inner one has it. */
  locals(): string[] {
    const names = this.variables().flatMap((variable) => {
      const name = variable.name ?? '';
      const needsEntryValue = this.argumentOf(variable) && this.variableValue(variable).whyAbsent;
      return needsEntryValue ? [name, `${name}${ENTRY_SUFFIX}`] : [name];
    });
    return [...new Set([...names, ...this.dynamicArrays().map(({ name }) => name)])];
  }

  globals(): string[] {
    return [...new Set(this.map.globals.variables.map(({ name }) => name))];
  }

  lookup(name: string): SourceValue | undefined {
    if (name.endsWith(ENTRY_SUFFIX)) return this.entryValue(name.slice(0, -ENTRY_SUFFIX.length));
    const local = this.findLocal(name);
    if (local) return this.variableValue(local);
    return this.dynamicArray(name) ?? this.memberOfThis(name) ?? this.findGlobal(name);
  }

  findType({ name, pointers }: TypeName): DataType | undefined {
    const parameter = this.functionChildren().find(
      (child) => child.tag === Tag.templateTypeParameter && child.name === name,
    );
    let type = parameter
      ? typeOf(parameter)
      : (builtInType(name) ?? this.map.globals.findType(name, this.functionEntry));
    for (let level = 0; type && level < pointers; level++) type = pointerTo(type);
    return type;
  }

  /** Undefined if no type has the name. */
  cast(typeName: TypeName, value: Value): SourceValue | undefined {
    const type = this.findType(typeName);
    if (!type) return undefined;
    const numberType = numberTypeOf(type);
    if (!numberType) throw new UserError(`nothing can be cast to ${type.name}; cast its address to a pointer`);
    const isAddress = type.kind === 'pointer' && value instanceof SourceValue && value.target !== undefined;
    const number = convertedFor(type, isAddress ? value.flatPointer() : value);
    return new SourceValue(this.scope, type, [ofValue(bytesOfNumber(numberOf(numberType, number.value)))]);
  }

  private get functionEntry(): Entry | undefined {
    return this.frame?.instance.scope?.entry;
  }

  private functionChildren(): Entry[] {
    return this.functionEntry?.origins.flatMap(({ children }) => children) ?? [];
  }

  private variables(): readonly Entry[] {
    return this.frame?.scopes.flatMap(variablesIn) ?? [];
  }

  /** Clang puts the static variables of all blocks in the function's scope, so there the line must decide. */
  private findLocal(name: string): Entry | undefined {
    const matches = this.variables().filter((variable) => variable.name === name);
    const isDeclared = (variable: Entry): boolean =>
      (this.map.compiled.info.declarationOf(variable)?.line ?? 0) <= (this.frame?.place.line ?? 0) + 1;
    return matches.length > 1 ? (matches.findLast(isDeclared) ?? matches[0]) : matches[0];
  }

  private memberOfThis(name: string): SourceValue | undefined {
    const self = this.findLocal('this');
    const object = self && this.variableValue(self);
    if (!object?.memberNames().includes(name)) return undefined;
    return object.whyAbsent
      ? new SourceValue(this.scope, builtInType('int') ?? VOID, [missing(UNBOUNDED)])
      : object.member(name);
  }

  private findGlobal(name: string): SourceValue | undefined {
    const { globals } = this.map;
    const parameter = this.functionChildren().find(
      (child) => child.tag === Tag.templateValueParameter && child.name === name,
    );
    const variable = parameter ?? globals.findVariable(name, this.functionEntry);
    if (variable) return this.variableValue(variable);
    const enumerator = globals.findEnumerator(name, this.functionEntry);
    return enumerator && new SourceValue(this.scope, enumerator.type, [ofValue(enumerator.bytes)], true);
  }

  private variableValue(variable: Entry): SourceValue {
    const type = typeOf(variable);
    const valueAt = ({ pieces, isFixed }: Whereabouts): SourceValue =>
      new SourceValue(this.scope, type, pieces, isFixed && !isReference(type));
    const stated = valueAt(this.locations.find(variable, type) ?? { pieces: [missing(UNBOUNDED)], isFixed: false });
    if (!stated.whyAbsent) return stated;
    if (variable.tag === Tag.formalParameter) {
      return (this.isUnchanged(variable, type) ? this.argumentOf(variable) : undefined) ?? stated;
    }
    const offset = this.map.sharedMemory.offsetOf(variable, this.locations.kernel);
    if (typeof offset === 'string') return valueAt({ pieces: [missing(UNBOUNDED, offset)], isFixed: false });
    return offset === undefined
      ? stated
      : valueAt({ pieces: [inMemory(AddressSpace.local, BigInt(offset))], isFixed: true });
  }

  private entryValue(name: string): SourceValue | undefined {
    const parameter = this.variables().find(
      (variable) => variable.tag === Tag.formalParameter && variable.name === name,
    );
    return (
      parameter && (this.argumentOf(parameter) ?? new SourceValue(this.scope, typeOf(parameter), [missing(UNBOUNDED)]))
    );
  }

  /** What a kernel's parameter was given. Optimised code has no other place for it. */
  private argumentOf(parameter: Entry): SourceValue | undefined {
    const { kernel, call } = this.locations;
    if (parameter.tag !== Tag.formalParameter || call || !this.isOutermost) return undefined;
    const declared = parameter.origins.at(-1);
    const parameters = declared?.parent?.children.filter(({ tag }) => tag === Tag.formalParameter) ?? [];
    const args = kernel?.metadata?.args.filter(({ valueKind }) => !valueKind.startsWith('hidden_')) ?? [];
    const argument =
      args.length === parameters.length ? args[parameters.findIndex((other) => other === declared)] : undefined;
    const type = typeOf(parameter);
    if (argument?.size !== type.size) return undefined;
    const address = deviceAddress(this.scope.debuggee.dispatch.plan.kernarg + argument.offset);
    const bytes = this.scope.read({ space: 'global', address }, type.size);
    return new SourceValue(this.scope, type, [ofValue(bytes)], !isReference(type));
  }

  private isUnchanged({ name }: Entry, type: DataType): boolean {
    if (this.isPrologue || type.isConst) return true;
    const body = this.frame && bodyOf(this.map.compiled.files, this.frame.instance.declaration);
    return name !== undefined && body !== undefined && numberTypeOf(type) !== undefined && !mayChange(body, name);
  }

  private dynamicArrays(): readonly DynamicArray[] {
    return this.frame ? this.map.sharedMemory.dynamicArraysFor(this.frame.instance) : [];
  }

  /** All of them start where the kernel's own LDS ends. */
  private dynamicArray(name: string): SourceValue | undefined {
    const array = this.dynamicArrays().find((candidate) => candidate.name === name);
    const start = this.locations.kernel?.descriptor.groupSegmentSize;
    if (!array || start === undefined) return undefined;
    const element = this.findType({ name: array.elementType, pointers: 0 }) ?? VOID;
    const length = Math.floor(this.scope.debuggee.dispatch.plan.dynamicLdsBytes / (element.size || 1));
    const type = element.size > 0 ? arrayOf(element, length) : element;
    return new SourceValue(this.scope, type, [inMemory(AddressSpace.local, BigInt(start))], true);
  }
}
