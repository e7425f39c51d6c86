/** Guesses the target of a file that names none, from the instructions and descriptor fields that it uses. */
import { hasMnemonic } from '../../isa/opcodes';
import { defaultMachine, type Machine, type Target } from '../../isa/target';
import { descriptorFieldNames, requiredFields } from '../builder/descriptor';
import { bestByOwnNames, bestTargets, PREFERRED_TARGETS } from '../target-choice';
import { encodeText } from './encode-statement';
import type { Statement } from './source/statement';

interface Evidence {
  readonly mnemonics: readonly string[];
  readonly descriptorFields: readonly string[];
  readonly hasVersion2Header: boolean;
  /** A line of each shape. Where mnemonics leave a choice, `vcc_lo`, `sc0` or an odd register pair may decide. */
  readonly samples: readonly Statement[];
}

const INSTRUCTION_NAME = /^(?:[sv]|ds|buffer|tbuffer|global|flat|scratch|image|exp|export|lds)(?:_|$)/i;
const DESCRIPTOR_PREFIX = '.amdhsa_';
const MAX_SAMPLES = 1000;
const MAX_SHAPED_CHARACTERS = 300;

export class TargetInference {
  private readonly shapes = new WeakMap<Statement, string>();
  /** By processor and wave size. */
  private readonly verdicts = new WeakMap<Statement, Map<string, boolean>>();

  /** Nothing if no target fits better than another. */
  infer(lines: Iterable<Statement>): Target | undefined {
    const { mnemonics, descriptorFields, hasVersion2Header, samples } = this.collectEvidence(lines);
    const byNames = bestTargets(PREFERRED_TARGETS, (target) => {
      const unknown = mnemonics.filter((name) => !hasMnemonic(target, name));
      return unknown.length + descriptorMisfits(target, descriptorFields);
    });
    const byOperands = bestTargets(byNames, (target) => {
      const machines: Machine[] = [defaultMachine(target)];
      if (descriptorFields.includes('wavefront_size32')) machines.push({ target, waveSize: 64 });
      return samples.filter((sample) => !machines.some((machine) => this.isValid(sample, machine))).length;
    });
    // A version 2 header can't say where the AGPRs start, so it is hardly meant for a unified file.
    const isTooNew = ({ features }: Target): number => Number(hasVersion2Header && features.has('unifiedVectorFile'));
    const best = bestTargets(bestByOwnNames(byOperands, mnemonics), isTooNew);
    return best.length === PREFERRED_TARGETS.length ? undefined : best[0];
  }

  private collectEvidence(lines: Iterable<Statement>): Evidence {
    const byShape = new Map<string, Statement>();
    const macros = new Set<string>();
    for (const line of lines) {
      const statement = line.next ?? line;
      if (statement.kind !== 'operation') continue;
      if (statement.directive === '.macro') macros.add(statement.text.slice(statement.rest).split(/[\s,]/, 1)[0] ?? '');
      const shape = statement.directive ?? this.shapeOf(statement);
      if (!byShape.has(shape)) byShape.set(shape, statement);
    }
    const instructions = [...byShape.values()].filter(({ name }) => INSTRUCTION_NAME.test(name) && !macros.has(name));
    const fields = [...byShape.keys()].filter((shape) => shape.startsWith(DESCRIPTOR_PREFIX));
    return {
      mnemonics: [...new Set(instructions.map(({ name }) => name.toLowerCase()))],
      descriptorFields: fields.map((name) => name.slice(DESCRIPTOR_PREFIX.length)),
      hasVersion2Header: byShape.has('.amd_kernel_code_t'),
      samples: instructions.filter(({ text }) => !text.includes('\\')).slice(0, MAX_SAMPLES),
    };
  }

  /** The line without its numbers, except for whether a range of registers starts at an odd one. */
  private shapeOf(statement: Statement): string {
    let shape = this.shapes.get(statement);
    if (shape === undefined) {
      const operands = statement.text.slice(statement.rest, statement.rest + MAX_SHAPED_CHARACTERS);
      const outline = operands.replace(/(?<=v\[)\d*[13579]:/g, ']odd[').replace(/\[[^\]]*\]|\d\w*|\s/g, '');
      // A line with a macro's parameter can't be tried, so it tells only its mnemonic.
      shape = statement.text.includes('\\') ? statement.name : `${statement.name} ${outline}`;
      this.shapes.set(statement, shape);
    }
    return shape;
  }

  private isValid(sample: Statement, machine: Machine): boolean {
    const verdicts = this.verdicts.get(sample) ?? new Map<string, boolean>();
    this.verdicts.set(sample, verdicts);
    const key = `${machine.target.name} ${machine.waveSize}`;
    const verdict =
      verdicts.get(key) ?? 'instruction' in encodeText(sample, machine, { targetId: machine, lookUp: () => 0n });
    verdicts.set(key, verdict);
    return verdict;
  }
}

function descriptorMisfits(target: Target, fields: readonly string[]): number {
  if (!fields.includes('kernel')) return 0;
  const known = descriptorFieldNames(target);
  const missing = requiredFields(target).filter((name) => !fields.includes(name));
  return missing.length + fields.filter((name) => !known.has(name)).length;
}
