/** `.amdhsa_kernel` and the directives inside it. */
import { MAIN_TARGETS } from '../../../isa/targets';
import { didYouMean } from '../../../support/suggest';
import { descriptorFieldNames } from '../../builder/descriptor';
import type { PendingField } from '../../builder/program-builder';
import { type Place, rangeOf, SourceFault } from '../../builder/reporter';
import { BAD_VALUE } from '../../builder/symbol';
import { valueOf } from '../expressions/expression';
import type { Directives, Pass } from '../pass';
import type { Scanner } from '../source/scanner';

export interface OpenDescriptor {
  readonly place: Place;
  readonly fields: Map<string, PendingField>;
}

const PREFIX = '.amdhsa_';

export const KERNEL_DIRECTIVES: Directives = {
  '.amdhsa_kernel': openDescriptor,
  '.end_amdhsa_kernel': (pass) => {
    if (pass.descriptor === undefined)
      throw new SourceFault('syntax/unmatched', 'this .end_amdhsa_kernel has no .amdhsa_kernel');
    pass.descriptor = undefined;
  },
};

export function runDescriptorField(pass: Pass, scanner: Scanner): void {
  const { descriptor, statement } = pass;
  const name = (statement.directive ?? '').slice(PREFIX.length);
  if (descriptor === undefined) {
    throw new SourceFault(
      'syntax/descriptor',
      `${statement.name} belongs between .amdhsa_kernel and .end_amdhsa_kernel`,
    );
  }
  if (!descriptorFieldNames(pass.machine.target).has(name)) throw unknownField(pass, name);
  const earlier = descriptor.fields.get(name);
  if (earlier !== undefined) {
    const related = [{ range: rangeOf(earlier.place), message: 'the first value' }];
    throw new SourceFault('syntax/descriptor', `the descriptor already has ${statement.name}`, undefined, { related });
  }

  const start = scanner.position;
  // Until the value is read, the field counts as present, so that a bad value isn't reported as a missing one too.
  descriptor.fields.set(name, { value: BAD_VALUE, place: pass.place() });
  const value = valueOf(pass.expression(scanner));
  descriptor.fields.set(name, { value, place: pass.place(scanner.spanFrom(start)) });
  if (name === 'wavefront_size32' && typeof value === 'bigint')
    pass.findings.descriptorWaveSizes.add(value === 0n ? 64 : 32);
}

export function closeForgottenDescriptor(pass: Pass): void {
  if (pass.descriptor === undefined) return;
  pass.builder.reporter.report(
    pass.descriptor.place,
    'syntax/unclosed',
    'this .amdhsa_kernel has no .end_amdhsa_kernel',
  );
  pass.descriptor = undefined;
}

function openDescriptor(pass: Pass, scanner: Scanner): void {
  closeForgottenDescriptor(pass);
  const place = pass.place();
  pass.descriptor = { place, fields: new Map() };
  pass.builder.addKernel(scanner.name(), pass.descriptor.fields, place);
}

function unknownField({ machine, statement }: Pass, name: string): SourceFault {
  const span = { start: statement.start, end: statement.start + statement.name.length };
  const others = MAIN_TARGETS.filter((target) => descriptorFieldNames(target).has(name)).map((target) => target.name);
  if (others.length > 0) {
    return new SourceFault(
      'syntax/descriptor',
      `${machine.target.name} has no ${statement.name}; it is for ${others.join(', ')}`,
      span,
    );
  }
  const suggestion = didYouMean(
    statement.name,
    [...descriptorFieldNames(machine.target)].map((known) => PREFIX + known),
  );
  return new SourceFault('syntax/descriptor', `a descriptor has no ${statement.name}${suggestion}`, span);
}
