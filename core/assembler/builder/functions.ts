/** Divides the instructions of a section among kernels, functions and bare code. */
import type { AssembledFunction, SourceKernel } from '../assembly';
import { siteOf } from './place';
import { CodeEntry } from './placed-instruction';
import type { SectionBuffer } from './section';
import type { ProgramSymbol } from './symbol';

interface Start {
  readonly label: ProgramSymbol | undefined;
  readonly kind: AssembledFunction['kind'];
  readonly entryIndex: number;
}

/** `labels` are those of this section. */
export function functionsIn(
  section: SectionBuffer,
  labels: readonly ProgramSymbol[],
  kernels: ReadonlyMap<string, SourceKernel>,
): AssembledFunction[] {
  const starts = findStarts(section, labels, kernels);
  return starts.flatMap(({ label, kind, entryIndex }, index) => {
    const end = starts[index + 1]?.entryIndex ?? section.code.length;
    if (kind === 'bare' && end === entryIndex) return [];
    const first = new CodeEntry(section, entryIndex);
    const kernel = kind === 'kernel' && label !== undefined ? kernels.get(label.name) : undefined;
    const address = kernel?.entry ?? label?.address ?? first.address;
    const last = end > entryIndex ? new CodeEntry(section, end - 1) : undefined;
    return {
      name: label?.name ?? '',
      kind,
      range: label?.place === undefined ? first.site : siteOf(label.place),
      address,
      size: last === undefined ? 0 : last.address + last.size - address,
      first: section.firstIndex + entryIndex,
      end: section.firstIndex + end,
      kernel,
    };
  });
}

function findStarts(
  section: SectionBuffer,
  labels: readonly ProgramSymbol[],
  kernels: ReadonlyMap<string, SourceKernel>,
): Start[] {
  const kindOf = (label: ProgramSymbol): Start['kind'] => {
    if (kernels.has(label.name)) return 'kernel';
    return label.type === 'function' ? 'function' : 'bare';
  };
  const candidates = labels
    .map((label) => ({ label, kind: kindOf(label), entryIndex: label.entryIndex }))
    .filter(({ label, kind, entryIndex }) => kind !== 'bare' || label.binding === 'global' || entryIndex === 0)
    .sort((a, b) => a.entryIndex - b.entryIndex || a.label.offset - b.label.offset);

  const starts: Start[] = [];
  for (const start of candidates) {
    // A label without a type names code only where no function has begun.
    const previous = starts.at(-1);
    const isInside = previous !== undefined && (previous.kind !== 'bare' || previous.entryIndex === start.entryIndex);
    if (start.kind !== 'bare' || !(isInside || start.label.isTemporary)) starts.push(start);
  }
  const hasUnnamedStart = section.code.length > 0 && starts[0]?.entryIndex !== 0;
  return hasUnnamedStart ? [{ label: undefined, kind: 'bare', entryIndex: 0 }, ...starts] : starts;
}
