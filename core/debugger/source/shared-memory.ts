/** Where `__shared__` variables are. Upstream clang lays them out after it has described them, and so doesn't say. */
import type { Kernel } from '../../object/code-object';
import { Attribute, CPP_LANGUAGES, Tag } from '../../object/dwarf/constants';
import type { CodeScope } from '../../object/dwarf/scopes';
import { typeOf } from '../../object/dwarf/types';
import type { Entry } from '../../object/dwarf/units';
import { UserError } from '../../support/errors';
import type { Compilation } from '../../toolchain/compile';
import { findSharedVariables, type SharedVariable } from '../../toolchain/shared-variables';
import { bodyOf, type DynamicArray, dynamicArraysIn } from './function-text';
import { type Compiled, type Instance, KERNEL_BODY_PREFIX } from './segments';
import { variablesIn } from './variables-in';

const SHARED_KEYWORD = /\b(?:__shared__|__local|local|address_space\s*\(\s*3\s*\))(?!\w)/;
const UNKNOWN_PLACE = 'its place in the LDS is unknown';
/** In lines. */
const LONGEST_DECLARATION = 8;
const LOCAL_TYPE_TAGS: readonly number[] = [Tag.classType, Tag.structureType];

/** LLVM aligns each variable as far as its size allows, up to this. */
const WIDEST_ALIGNMENT = 16;

export class SharedMemory {
  /** Null if clang failed to say. */
  private found: readonly SharedVariable[] | null | undefined;
  private readonly layouts = new Map<Kernel, ReadonlyMap<Entry, number> | undefined>();
  private readonly dynamicArrays = new Map<Instance, readonly DynamicArray[]>();

  constructor(
    private readonly compiled: Compiled,
    private readonly compilation: Compilation | undefined,
  ) {}

  /** For a variable without a location: its offset, or why that is unknown. Undefined if it is not in the LDS. */
  offsetOf(variable: Entry, kernel: Kernel | undefined): number | string | undefined {
    if (!kernel?.descriptor.groupSegmentSize || !this.mayBeShared(variable)) return undefined;
    if (!this.layouts.has(kernel)) this.layouts.set(kernel, this.inferLayout(kernel));
    const inferred = this.layouts.get(kernel);
    if (inferred) return inferred.get(variable);
    if (this.found === undefined) this.found = this.askClang();
    if (!this.found) return UNKNOWN_PLACE;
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

  private askClang(): readonly SharedVariable[] | null {
    try {
      return this.compilation ? findSharedVariables(this.compilation) : null;
    } catch (error) {
      if (error instanceof UserError) return null;
      throw error;
    }
  }

  /** A macro may hide the keyword; but unless the code is optimised, all other variables have locations. */
  private mayBeShared(variable: Entry): boolean {
    const { info, files } = this.compiled;
    const isStatic = variable.tag === Tag.variable && variable.parent?.tag !== Tag.lexicalBlock;
    if (!isStatic || variable.has(Attribute.constantValue)) return false;
    const isOptimized = info.functions.some((scope) => scope.entry.unit === variable.unit && scope.isOptimized);
    if (!isOptimized && !variable.has(Attribute.location)) return true;
    const { file = '', line = 0 } = info.declarationOf(variable) ?? {};
    const path = line > 0 ? files.find(file) : undefined;
    const text =
      path === undefined
        ? ''
        : files
            .codeLines(path)
            .slice(Math.max(0, line - LONGEST_DECLARATION), line)
            .join(' ');
    // A pointer to the LDS has the keyword too.
    const declaration = text.split(/[;{}]/).findLast((statement) => statement.includes(variable.name ?? '')) ?? '';
    return SHARED_KEYWORD.test(declaration) && (declaration.includes('__shared__') || !/^[^[=]*\*/.test(declaration));
  }

  /**
   * If a kernel's own variables fill its LDS exactly, and no other function can name them, they lie in the order of
   * falling alignment, falling size and rising symbol. This needs no compiler.
   */
  private inferLayout(kernel: Kernel): ReadonlyMap<Entry, number> | undefined {
    const symbols: unknown[] = [kernel.name, `${KERNEL_BODY_PREFIX}${kernel.name}`];
    const scope = this.compiled.info.functions.find(
      (candidate) => symbols.includes(symbolOf(candidate.entry)) && this.sharedIn(candidate).length > 0,
    );
    const variables = scope ? this.sharedIn(scope) : [];
    if (!scope || (variables.length > 1 && (!this.isPrivate(scope) || variables.some(mayBeAlignedFurther)))) {
      return undefined;
    }
    const layout = new Map<Entry, number>();
    let end = 0;
    for (const variable of variables.sort(byPlaceInLds)) {
      const { size } = typeOf(variable);
      if (end % Math.min(WIDEST_ALIGNMENT, 2 ** Math.ceil(Math.log2(size))) !== 0) return undefined;
      layout.set(variable, end);
      end += size;
    }
    return end === kernel.descriptor.groupSegmentSize ? layout : undefined;
  }

  private sharedIn(scope: CodeScope): Entry[] {
    return variablesIn(scope).filter((variable) => this.mayBeShared(variable));
  }

  /** A lambda can name its function's variables, and the optimiser may move an address into a callee. */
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

function mayBeAlignedFurther(variable: Entry): boolean {
  let type = typeOf(variable);
  while (type.kind === 'array' && !type.isVector) type = type.element;
  return variable.has(Attribute.alignment) || type.size > WIDEST_ALIGNMENT || type.isAligned === true;
}

/** A C++ symbol has the length of the name in front of it. */
function byPlaceInLds(left: Entry, right: Entry): number {
  const isMangled = CPP_LANGUAGES.includes(left.unit.root.number(Attribute.language) ?? 0);
  const symbol = ({ name = '' }: Entry): string => (isMangled ? `${name.length}${name}` : name);
  return typeOf(right).size - typeOf(left).size || (symbol(left) < symbol(right) ? -1 : 1);
}
