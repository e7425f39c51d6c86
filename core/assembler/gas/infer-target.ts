/** Guesses the target of a file that names none, from the instructions and descriptor fields that it uses. */
import { hasMnemonic, mnemonicsOf } from '../../isa/opcodes';
import { defaultMachine, type Machine, type Target } from '../../isa/target';
import { descriptorFieldNames, requiredFields } from '../builder/descriptor';
import { bestTargets, PREFERRED_TARGETS } from '../target-choice';
import type { Scope } from './expressions/parser';
import { encodeText } from './instruction-memo';
import type { SourceFile } from './source/source-cache';
import type { Statement } from './source/statement';

interface Evidence {
  readonly mnemonics: Set<string>;
  readonly descriptorFields: Set<string>;
  /** Lines to try where the mnemonics leave a choice: `vcc_lo`, `sc0` and odd register pairs tell targets apart. */
  readonly samples: Statement[];
}

const INSTRUCTION_NAME = /^(?:[sv]|ds|buffer|tbuffer|global|flat|scratch|image|exp|export|lds)(?:_|$)/i;
const ENCODING_SUFFIX = /(?:_e32|_e64)?(?:_dpp|_sdwa)?$/;
const SAMPLES_PER_MNEMONIC = 2;
const DESCRIPTOR_PREFIX = '.amdhsa_';

export class TargetInference {
  private key: string | undefined;
  private target: Target | undefined;

  /** Nothing if no target fits better than another. */
  infer(files: Iterable<SourceFile>): Target | undefined {
    const evidence = collectEvidence(files);
    const key = [
      ...evidence.descriptorFields,
      ...evidence.mnemonics,
      ...evidence.samples.map((sample) => sample.text),
    ].join('\n');
    if (key !== this.key) this.target = chooseTarget(evidence);
    this.key = key;
    return this.target;
  }
}

function collectEvidence(files: Iterable<SourceFile>): Evidence {
  const counts = new Map<string, number>();
  const samples: Statement[] = [];
  const macros = new Set<string>();
  for (const { statements } of files) {
    for (const statement of statements) {
      if (statement.kind !== 'operation') continue;
      if (statement.directive === '.macro') macros.add(statement.text.slice(statement.rest).split(/[\s,]/, 1)[0] ?? '');
      const count = counts.get(statement.name) ?? 0;
      if (count >= SAMPLES_PER_MNEMONIC) continue;
      counts.set(statement.name, count + 1);
      if (!statement.text.includes('\\')) samples.push(statement);
    }
  }
  const isInstruction = (name: string): boolean => INSTRUCTION_NAME.test(name) && !macros.has(name);
  const names = [...counts.keys()];
  return {
    mnemonics: new Set(names.filter(isInstruction).map((name) => name.toLowerCase())),
    descriptorFields: new Set(
      names.filter((name) => name.startsWith(DESCRIPTOR_PREFIX)).map((name) => name.slice(DESCRIPTOR_PREFIX.length)),
    ),
    samples: samples.filter((sample) => isInstruction(sample.name)),
  };
}

function chooseTarget({ mnemonics, descriptorFields, samples }: Evidence): Target | undefined {
  const byNames = bestTargets(PREFERRED_TARGETS, (target) => {
    const known = descriptorFieldNames(target);
    const unknown = [...mnemonics].filter((name) => !hasMnemonic(target, name)).length;
    const missing = descriptorFields.has('kernel')
      ? requiredFields(target).filter((name) => !descriptorFields.has(name))
      : [];
    return unknown + missing.length + [...descriptorFields].filter((name) => !known.includes(name)).length;
  });
  const byOperands = bestTargets(byNames, (target) => {
    const machines: Machine[] = [defaultMachine(target)];
    if (descriptorFields.has('wavefront_size32')) machines.push({ target, waveSize: 64 });
    const scope: Scope = { targetId: { target }, lookUp: () => 0n };
    return samples.filter((sample) => machines.every((machine) => 'error' in encodeText(sample, machine, scope)))
      .length;
  });
  // Later targets accept many older names, but code is most likely for a target whose own names it uses.
  const best = bestTargets(byOperands, (target) => {
    const own = new Set(mnemonicsOf(target));
    return [...mnemonics].filter((name) => !own.has(name.replace(ENCODING_SUFFIX, ''))).length;
  });
  return best.length === PREFERRED_TARGETS.length ? undefined : best[0];
}
