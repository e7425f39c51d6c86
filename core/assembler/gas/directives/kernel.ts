/** `.amdhsa_kernel` and the directives inside it. */

import type { Target } from '../../../isa/target';
import { MAIN_TARGETS } from '../../../isa/targets';
import { memoize } from '../../../support/memoize';
import { didYouMean } from '../../../support/suggest';
import { descriptorFieldNames } from '../../builder/descriptor';
import { SourceFault } from '../../builder/fault';
import { type Place, rangeOf } from '../../builder/place';
import type { PendingField } from '../../builder/program-builder';
import { BAD_VALUE, type Value } from '../../builder/symbol';
import { valueOf } from '../expressions/expression';
import type { Directives, Pass } from '../pass';
import type { Scanner } from '../source/scanner';

export interface OpenDescriptor {
  readonly place: Place;
  readonly fields: Map<string, PendingField>;
}

const fieldsByDirective = memoize(
  (target: Target) => new Map([...descriptorFieldNames(target)].map((name) => [`.amdhsa_${name}`, name])),
);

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

  if (descriptor === undefined) {
    throw new SourceFault(
      'syntax/descriptor',
      `${statement.name} belongs between .amdhsa_kernel and .end_amdhsa_kernel`,
    );
  }
  const { directive = '' } = statement;
  const name = fieldsByDirective(pass.machine.target).get(directive);
  if (name === undefined) throw unknownField(pass, directive);
  const earlier = descriptor.fields.get(name);
  if (earlier !== undefined) {
    const related = [{ range: rangeOf(earlier.place), message: 'the first value' }];
    throw new SourceFault('syntax/descriptor', `the descriptor already has ${statement.name}`, undefined, { related });
  }

  const start = scanner.position;
  let value: Value = BAD_VALUE;
  try {
    value = valueOf(pass.expression(scanner));
  } finally {
    // A bad value counts as present, so that it isn't reported as a missing one too.
    descriptor.fields.set(name, { value, place: pass.place(scanner.spanFrom(start)) });
  }
  if (name === 'wavefront_size32' && typeof value === 'bigint')
    pass.observed.descriptorWaveSizes.add(value === 0n ? 64 : 32);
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

function unknownField({ machine, statement }: Pass, directive: string): SourceFault {
  const span = { start: statement.start, end: statement.start + statement.name.length };
  const others = MAIN_TARGETS.filter((target) => fieldsByDirective(target).has(directive)).map((target) => target.name);
  if (others.length > 0) {
    return new SourceFault(
      'syntax/descriptor',
      `${machine.target.name} has no ${statement.name}; it is for ${others.join(', ')}`,
      span,
    );
  }
  const suggestion = didYouMean(statement.name, [...fieldsByDirective(machine.target).keys()]);
  return new SourceFault('syntax/descriptor', `a descriptor has no ${statement.name}${suggestion}`, span);
}
