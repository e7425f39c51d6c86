/** Directives by which a file states its processor and its code object version. */
import type { TargetId } from '../../../isa/target';
import { formatTargetId, parseTargetId } from '../../../isa/targets';
import type { Abi } from '../../../object/code-object';
import { SourceFault } from '../../builder/fault';
import { rangeOf } from '../../builder/place';
import type { Directives, Pass } from '../pass';
import type { Scanner } from '../source/scanner';

export const TARGET_DIRECTIVES: Directives = {
  '.amdgcn_target': stateTriple,
  '.amd_amdgpu_isa': stateTriple,
  '.hsa_code_object_isa': stateVersion2Isa,
  '.amdhsa_code_object_version': (pass, scanner) => {
    pass.builder.version = pass.number(scanner, 'the code object version', 2, 6);
  },
  '.hsa_code_object_version': (pass, scanner) => {
    scanner.eachItem(() => pass.constant(scanner));
    pass.builder.version = 2;
  },
};

/** Also for the triples of RUN lines. Only the third part names the operating system. */
export function abiOfTriple(triple: string): Abi {
  const system = triple.split('-')[2];
  if (system === 'amdhsa') return 'hsa';
  return system === 'amdpal' ? 'pal' : 'plain';
}

function stateTriple(pass: Pass, scanner: Scanner): void {
  const start = scanner.position;
  const text = scanner.rawString();
  stateTarget(pass, text, scanner.spanFrom(start));
  if (text.startsWith('amdgcn-')) pass.builder.abi = abiOfTriple(text);
}

/** `.hsa_code_object_isa 9, 0, 6, "AMD", "AMDGPU"`; with no arguments it states nothing. */
function stateVersion2Isa(pass: Pass, scanner: Scanner): void {
  pass.builder.version = 2;
  if (scanner.atEnd) return;
  const start = scanner.position;
  const [major, minor, stepping] = [0, 1, 2].map((index) => {
    if (index > 0) scanner.expect(',');
    return pass.constant(scanner);
  });
  const span = scanner.spanFrom(start);
  scanner.rest();
  stateTarget(pass, `gfx${major}${minor}${stepping?.toString(16)}`, span);
}

function stateTarget(pass: Pass, text: string, span: SourceFault['span']): void {
  const targetId = parseTargetId(text);
  if ('error' in targetId) {
    // Every instruction of an unknown processor could be an error of its own.
    pass.leaving = 'file';
    throw new SourceFault('syntax/target', targetId.error, span);
  }
  const { observed, builder } = pass;
  if (observed.stated !== undefined) {
    if (!contradicts(observed.stated.targetId, targetId)) return;
    const related = [{ range: rangeOf(observed.stated.place), message: 'the first statement' }];
    throw new SourceFault(
      'syntax/target',
      `the file has already stated the target ${formatTargetId(observed.stated.targetId)}`,
      span,
      { related },
    );
  }
  observed.stated = { targetId, place: pass.place(span) };
  builder.targetId = targetId;
  if (targetId.target !== pass.machine.target) pass.leaving = 'file';
}

/** A setting that one of the two leaves open contradicts nothing. */
export function contradicts(a: TargetId, b: TargetId): boolean {
  const differ = (setting: 'xnack' | 'sramecc'): boolean => a[setting] !== undefined && b[setting] === !a[setting];
  return a.target !== b.target || differ('xnack') || differ('sramecc');
}
