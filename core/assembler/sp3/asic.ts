/** The families that `asic()` names, and the choice of a target among them. */
import { hasMnemonic } from '../../isa/opcodes';
import type { Generation, Target } from '../../isa/target';
import { findTarget, TARGETS } from '../../isa/targets';
import { didYouMean } from '../../support/suggest';
import { bestByOwnNames, bestTargets, PREFERRED_TARGETS } from '../target-choice';
import type { Tree } from './syntax/tree';

const ofGeneration = (generation: Generation): Target[] => TARGETS.filter((target) => target.generation === generation);
const named = (pattern: RegExp): Target[] => TARGETS.filter(({ name }) => pattern.test(name));

const FAMILIES = new Map<string, readonly Target[]>([
  ['DEFAULT', TARGETS],
  ['GFX9', ofGeneration('gfx9')],
  ['ALDEBARAN', named(/^gfx90a/)],
  ['MI200', named(/^gfx90a/)],
  ['MI300', named(/^gfx(94|9-4)/)],
  ['GFX10', ofGeneration('gfx10')],
  ['GFX10_1', named(/^gfx10-?1/)],
  ['GFX10_3', named(/^gfx10-?3/)],
  ['GFX11', ofGeneration('gfx11')],
  ['GFX11_5', named(/^gfx115/)],
  ['GFX12', ofGeneration('gfx12')],
]);

const BEFORE_GFX9 = /^(?:SI|CI|VI|GFX[678])$/;

/** Its members, or why there is no such family. A processor's own name will do too. */
export function familyNamed(name: string): readonly Target[] | string {
  const processor = findTarget(name);
  const family = FAMILIES.get(name.replace('.', '_')) ?? (processor && [processor]);
  if (family !== undefined) return family;
  if (BEFORE_GFX9.test(name)) return `${name} is not supported: the oldest family is GFX9`;
  const names = [...FAMILIES.keys()];
  return `${name || 'this'} is no known family${didYouMean(name, names) || `: use one of ${names.join(', ')}`}`;
}

/** The members that have the most of the file's instructions, the likeliest first. */
export function likelyTargets(family: readonly Target[], tree: Tree): readonly Target[] {
  const preferred = PREFERRED_TARGETS.filter((target) => family.includes(target));
  const written = new Set<string>();
  for (const operation of tree.operations) {
    if (operation.kind === 'instruction') written.add(operation.mnemonic.name);
  }
  const mnemonics = [...written].map((name) => name.toLowerCase());
  const lacking = (target: Target): number => mnemonics.filter((name) => !hasMnemonic(target, name)).length;
  const able = bestTargets(preferred.length > 0 ? preferred : family, lacking);
  return [...new Set([...bestByOwnNames(able, mnemonics), ...able])];
}
