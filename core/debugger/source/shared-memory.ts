/** Where `__shared__` variables are. Upstream clang lays them out after it has described them, and so doesn't say. */
import { alignUp } from '../../object/bytes';
import type { Kernel } from '../../object/code-object';
import { Attribute, Tag } from '../../object/dwarf/constants';
import type { CodeScope } from '../../object/dwarf/scopes';
import { typeOf } from '../../object/dwarf/types';
import type { Entry } from '../../object/dwarf/units';
import { UserError } from '../../support/errors';
import type { Compilation } from '../../toolchain/compile';
import { findSharedVariables, type SharedVariable } from '../../toolchain/shared-variables';
import { bodyOf, type DynamicArray, dynamicArraysIn } from './function-text';
import type { Compiled, Instance } from './segments';
import { variablesIn } from './variables-in';

const SHARED_KEYWORD = /\b(?:__shared__|__local|local|address_space\s*\(\s*3\s*\)|loader_uninitialized)(?!\w)/;
const UNKNOWN_PLACE = "the code object doesn't say where in LDS this is";
const LOCAL_TYPE_TAGS: readonly number[] = [Tag.classType, Tag.structureType];

/** LLVM aligns each variable as far as its size allows, up to this. */
const WIDEST_ALIGNMENT = 16;

export class SharedMemory {
  private found: readonly SharedVariable[] | undefined;
  private readonly dynamicArrays = new Map<Instance, readonly DynamicArray[]>();

  constructor(
    private readonly compiled: Compiled,
    private readonly compilation: Compilation | undefined,
  ) {}

  /** For a variable without a location: its offset, or why that is unknown. Undefined if it is not in the LDS. */
  offsetOf(variable: Entry, kernel: Kernel | undefined): number | string | undefined {
    if (!kernel?.descriptor.groupSegmentSize || !this.mayBeShared(variable)) return undefined;
    const inferred = this.inferLayout(kernel);
    const { compilation } = this;
    if (inferred && (inferred.size === 1 || !compilation)) return inferred.get(variable);
    if (!compilation) return UNKNOWN_PLACE;
    try {
      this.found ??= findSharedVariables(compilation);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return UNKNOWN_PLACE;
    }
    const line = this.compiled.info.declarationOf(variable)?.line;
    const owner = variable.parent?.tag === Tag.subprogram ? symbolOf(variable.parent) : undefined;
    return this.found.find(
      (other) =>
        other.kernel === kernel.name && other.name === variable.name && other.line === line && other.owner === owner,
    )?.offset;
  }

  /** Those that a function declares, and those of its file that stand outside any braces. */
  dynamicArraysFor(instance: Instance): readonly DynamicArray[] {
    const { files } = this.compiled;
    const cached = this.dynamicArrays.get(instance);
    if (cached) return cached;
    const atTopLevel = files.codeLines(instance.declaration.file).filter((line) => line.startsWith('extern'));
    const arrays = dynamicArraysIn([bodyOf(files, instance.declaration) ?? '', ...atTopLevel].join('\n'));
    this.dynamicArrays.set(instance, arrays);
    return arrays;
  }

  /** A macro may hide the keyword; but unless a function is optimised, all its other variables have locations. */
  private mayBeShared(variable: Entry): boolean {
    const { info, files } = this.compiled;
    const { parent } = variable;
    if (variable.tag !== Tag.variable || variable.has(Attribute.constantValue)) return false;
    if (parent?.tag === Tag.lexicalBlock) return false;
    const declaration = info.declarationOf(variable);
    const file = declaration && files.find(declaration.file);
    const above = file === undefined ? '' : files.codeLines(file).slice(0, declaration?.line).slice(-8).join(' ');
    const statements = above.split(/[;{}]/).filter((text) => text.includes(variable.name ?? ''));
    if (statements.some((text) => SHARED_KEYWORD.test(text) && !text.includes('*'))) return true;
    const isOptimized = info.functions.some((scope) => scope.entry.unit === variable.unit && scope.isOptimized);
    return !variable.has(Attribute.location) && (!isOptimized || statements.some((text) => SHARED_KEYWORD.test(text)));
  }

  /**
   * If a kernel's own variables fill its LDS exactly, and no other function can name them, they lie
   * in the order of falling alignment, falling size and rising symbol.
   */
  private inferLayout(kernel: Kernel): Map<Entry, number> | undefined {
    const scope = this.compiled.info.functions.find(
      (candidate) => symbolOf(candidate.entry)?.endsWith(kernel.name) && this.sharedIn(candidate).length > 0,
    );
    const variables = scope ? this.sharedIn(scope) : [];
    if (!scope || (variables.length > 1 && !this.isPrivate(scope))) return undefined;
    const isMangled = /\.(?:c|cl)$/.test(scope.entry.unit.root.name ?? '') === false;
    const symbol = ({ name = '' }: Entry): string => (isMangled ? `${name.length}${name}` : name);
    const sorted = variables
      .map((entry) => ({ entry, size: typeOf(entry).size }))
      .sort((left, right) => right.size - left.size || (symbol(left.entry) < symbol(right.entry) ? -1 : 1));
    const layout = new Map<Entry, number>();
    let end = 0;
    for (const { entry, size } of sorted) {
      const alignment = Math.min(WIDEST_ALIGNMENT, 2 ** Math.ceil(Math.log2(size)));
      if (end !== alignUp(end, alignment) || (entry.has(Attribute.alignment) && sorted.length > 1)) return undefined;
      layout.set(entry, end);
      end += size;
    }
    return end === kernel.descriptor.groupSegmentSize ? layout : undefined;
  }

  private sharedIn(scope: CodeScope): Entry[] {
    return variablesIn(scope).filter((variable) => this.mayBeShared(variable));
  }

  /** A lambda can name its function's variables, and the optimiser may move an address into a function that is called. */
  private isPrivate(scope: CodeScope): boolean {
    const { code, imageStart } = this.compiled;
    const calls = [...code.transfers].filter(
      ([pc, { returnPc }]) => returnPc !== undefined && scope.holds(pc - imageStart),
    );
    const declaresType = scope.entry.children.some(({ tag }) => LOCAL_TYPE_TAGS.includes(tag));
    return calls.length === 0 || (!scope.isOptimized && !declaresType);
  }
}

function symbolOf(subprogram: Entry): string | undefined {
  return subprogram.holderOf(Attribute.linkageName).text(Attribute.linkageName) ?? subprogram.name;
}
