/** How many registers the address of an image instruction has. Its name says what the address holds. */
import type { Encoding } from '../opcode';

interface Dimension {
  /** After `SQ_RSRC_IMG_`. */
  readonly name: string;
  readonly coordinates: number;
  /** Components of one of the two gradients. */
  readonly gradient: number;
}

/** Indexed by the `dim` field. */
export const DIMENSIONS: readonly Dimension[] = [
  { name: '1D', coordinates: 1, gradient: 1 },
  { name: '2D', coordinates: 2, gradient: 2 },
  { name: '3D', coordinates: 3, gradient: 3 },
  { name: 'CUBE', coordinates: 3, gradient: 2 },
  { name: '1D_ARRAY', coordinates: 2, gradient: 1 },
  { name: '2D_ARRAY', coordinates: 3, gradient: 2 },
  { name: '2D_MSAA', coordinates: 3, gradient: 2 },
  { name: '2D_MSAA_ARRAY', coordinates: 4, gradient: 2 },
];

/** Registers of the node pointer, the ray's extent, its origin, its direction and what follows them. */
const RAY_PARTS = new Map([
  ['image_bvh_intersect_ray', [1, 1, 3, 3, 3]],
  ['image_bvh64_intersect_ray', [2, 1, 3, 3, 3]],
  ['image_bvh_dual_intersect_ray', [2, 2, 3, 3, 2]],
  ['image_bvh8_intersect_ray', [2, 2, 3, 3, 1]],
]);

export function addressLength({ opcode, modifiers }: Encoding): number {
  const ray = rayParts({ opcode, modifiers });
  if (ray !== undefined) return ray.reduce((sum, count) => sum + count);

  const parts = opcode.mnemonic.split('_');
  const count = (...names: string[]): number => names.filter((name) => parts.includes(name)).length;
  const { coordinates = 1, gradient = 1 } = DIMENSIONS[modifiers.dim ?? 0] ?? {};
  const components = count('resinfo') ? 1 : coordinates + count('l', 'cl', 'mip');
  const gradients = count('d', 'cd') * 2 * (count('g16') ? Math.ceil(gradient / 2) : gradient);
  return count('o', 'b', 'c') + gradients + (modifiers.a16 ? Math.ceil(components / 2) : components);
}

/** The registers in each entry when the address is written as a list. */
export function addressEntries(encoding: Encoding): number[] {
  const { opcode, machine } = encoding;
  const length = addressLength(encoding);
  const singles = (count: number): number[] => Array.from({ length: count }, () => 1);
  if (machine.target.generation === 'gfx10') return singles(length);

  // The last entry takes all that is left over. A sampler's field costs gfx12 one entry.
  const entries = Math.min(length, machine.target.limits.separateImageAddresses - Number(opcode.format === 'VSAMPLE'));
  return rayParts(encoding) ?? [...singles(entries - 1), length - entries + 1];
}

/** With `a16`, the direction and its inverse share three registers. */
function rayParts({ opcode, modifiers }: Pick<Encoding, 'opcode' | 'modifiers'>): number[] | undefined {
  return RAY_PARTS.get(opcode.mnemonic)?.slice(0, modifiers.a16 ? -1 : undefined);
}
