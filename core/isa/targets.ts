/** Every processor that Lanewise knows, and the ways to look one up. */
import { didYouMean } from '../support/suggest';
import type { Feature, Generation, Limits, Pipeline, Target, TargetId } from './target';

interface Family {
  readonly generation: Generation;
  readonly pipeline: Pipeline;
  readonly features: readonly Feature[];
  readonly limits: Limits;
}

const GCN5: Family = {
  generation: 'gfx9',
  pipeline: 'gcn5',
  features: ['xnack'],
  limits: {
    sgprs: 102,
    sgprFile: { size: 800, granule: 16 },
    vgprFile: { size: 256, granule: 4 },
    wavesPerSimd: 10,
    simdsPerComputeUnit: 4,
    ldsBytes: 64 * 1024,
    ldsGranuleBytes: 512,
    constantBusReads: 1,
    separateImageAddresses: 0,
  },
};
const VEGA20 = extend(GCN5, ['sramecc']);
const CDNA1 = redesign('cdna1', VEGA20, ['agprs']);
const CDNA2 = redesign(
  'cdna2',
  CDNA1,
  ['unifiedVectorFile', 'alignedVectorTuples', 'wideDpp', 'packedWorkItemIds', 'flushingDots'],
  { vgprFile: { size: 512, granule: 8 }, wavesPerSimd: 8 },
);
const CDNA3 = redesign('cdna3', CDNA2, [
  'architectedFlatScratch',
  'denormalFloatAtomics',
  'scopeCacheBits',
  'scratchWithoutAddress',
  'scratchWithBothAddresses',
  'saturatingMfma',
  'maxPrefersFirst',
  'chiplets',
]);
const CDNA3_FNUZ = extend(CDNA3, ['fnuzFloats']);
const CDNA4 = redesign('cdna4', CDNA3, [], { ldsBytes: 160 * 1024, ldsGranuleBytes: 1280 });

const RDNA: Family = {
  generation: 'gfx10',
  pipeline: 'rdna1',
  features: ['wave32', 'workgroupProcessors'],
  limits: {
    sgprs: 106,
    sgprFile: undefined,
    vgprFile: { size: 512, granule: 8 },
    wavesPerSimd: 16,
    simdsPerComputeUnit: 2,
    ldsBytes: 64 * 1024,
    ldsGranuleBytes: 512,
    constantBusReads: 2,
    separateImageAddresses: 13,
  },
};
const RDNA1 = extend(RDNA, ['xnack'], {
  vgprFile: { size: 512, granule: 4 },
  wavesPerSimd: 20,
});
const RDNA2 = redesign('rdna2', RDNA, ['scratchWithoutAddress', 'cycleRegister', 'holdCounter']);
const RDNA3_FEATURES: readonly Feature[] = [
  'scratchWithBothAddresses',
  'packedWorkItemIds',
  'architectedFlatScratch',
  'registerHalves',
  'denormalFloatAtomics',
];
const RDNA3: Family = {
  ...redesign('rdna3', RDNA2, RDNA3_FEATURES, { separateImageAddresses: 5 }),
  generation: 'gfx11',
};
const RDNA3_LARGE = extend(RDNA3, [], { vgprFile: { size: 768, granule: 12 } });
const RDNA3_5 = redesign('rdna3.5', RDNA3, ['maxPrefersFirst']);
const RDNA3_5_LARGE = redesign('rdna3.5', RDNA3_LARGE, ['maxPrefersFirst']);
const RDNA4: Family = { ...redesign('rdna4', RDNA3_5_LARGE, ['architectedSgprs']), generation: 'gfx12' };

export const TARGETS: readonly Target[] = [
  processor('gfx900', 0x2c, GCN5),
  processor('gfx902', 0x2d, GCN5, 'gfx900'),
  processor('gfx904', 0x2e, GCN5),
  processor('gfx906', 0x2f, VEGA20),
  processor('gfx908', 0x30, CDNA1),
  processor('gfx909', 0x31, GCN5, 'gfx900'),
  processor('gfx90a', 0x3f, extend(CDNA2, ['flushingMfma'])),
  processor('gfx90c', 0x32, GCN5, 'gfx900'),
  processor('gfx940', 0x40, CDNA3_FNUZ, 'gfx942'),
  processor('gfx941', 0x4b, CDNA3_FNUZ, 'gfx942'),
  processor('gfx942', 0x4c, CDNA3_FNUZ),
  processor('gfx950', 0x4f, CDNA4),
  processor('gfx1010', 0x33, RDNA1),
  processor('gfx1011', 0x34, RDNA1),
  processor('gfx1012', 0x35, RDNA1, 'gfx1011'),
  processor('gfx1013', 0x42, RDNA1),
  processor('gfx1030', 0x36, RDNA2),
  processor('gfx1031', 0x37, RDNA2, 'gfx1030'),
  processor('gfx1032', 0x38, RDNA2, 'gfx1030'),
  processor('gfx1033', 0x39, RDNA2, 'gfx1030'),
  processor('gfx1034', 0x3e, RDNA2, 'gfx1030'),
  processor('gfx1035', 0x3d, RDNA2, 'gfx1030'),
  processor('gfx1036', 0x45, RDNA2, 'gfx1030'),
  processor('gfx1100', 0x41, RDNA3_LARGE),
  processor('gfx1101', 0x46, RDNA3_LARGE, 'gfx1100'),
  processor('gfx1102', 0x47, RDNA3, 'gfx1100'),
  processor('gfx1103', 0x44, RDNA3, 'gfx1100'),
  processor('gfx1150', 0x43, RDNA3_5),
  processor('gfx1151', 0x4a, RDNA3_5_LARGE, 'gfx1150'),
  processor('gfx1152', 0x55, RDNA3_5, 'gfx1150'),
  processor('gfx1153', 0x58, RDNA3_5, 'gfx1150'),
  processor('gfx1200', 0x48, RDNA4, 'gfx1201'),
  processor('gfx1201', 0x4e, RDNA4),
  processor('gfx9-generic', 0x51, extend(GCN5, ['generic'])),
  processor('gfx9-4-generic', 0x5f, extend(CDNA3, ['generic'])),
  processor('gfx10-1-generic', 0x52, extend(RDNA1, ['generic']), 'gfx1010'),
  processor('gfx10-3-generic', 0x53, extend(RDNA2, ['generic']), 'gfx1030'),
  processor('gfx11-generic', 0x54, extend(RDNA3, ['generic']), 'gfx1100'),
  processor('gfx12-generic', 0x59, extend(RDNA4, ['generic']), 'gfx1201'),
];

/** One well-known processor for each design, oldest first: those to offer, to infer and to name in messages. */
export const MAIN_TARGETS: readonly Target[] = [
  ['gfx900', 'gfx906', 'gfx908', 'gfx90a', 'gfx942', 'gfx950'],
  ['gfx1010', 'gfx1030', 'gfx1100', 'gfx1150', 'gfx1201'],
]
  .flat()
  .map(targetNamed);

export function findTarget(name: string): Target | undefined {
  const wanted = name.toLowerCase();
  return TARGETS.find((target) => target.name === wanted);
}

/** For names that are written in our own code. What users write goes through `parseTargetId`. */
export function targetNamed(name: string): Target {
  const target = findTarget(name);
  if (target === undefined) throw new Error(`no target is named ${name}`);
  return target;
}

export function targetWithElfFlags(flags: number): Target | undefined {
  return TARGETS.find((target) => target.elfMachine === (flags & 0xff));
}

/** Reads `gfx90a`, `gfx90a:xnack-`, the older `gfx906+xnack+sram-ecc`, or any of them after a triple. */
export function parseTargetId(text: string): TargetId | { readonly error: string } {
  const id = text
    .trim()
    .toLowerCase()
    .replace(/^amdgcn-.*?-(?=gfx)/, '');
  const [name = '', ...settings] = id.split(/(?=:|\+[a-z])/);
  const target = findTarget(name);
  if (target === undefined) return { error: describeUnknownTarget(name) };

  const chosen: { xnack?: boolean; sramecc?: boolean } = {};
  for (const setting of settings) {
    const feature = /^(?::(\w+)[+-]|\+(\w+))$/.exec(setting.replace('sram-ecc', 'sramecc'))?.slice(1).join('');
    if (feature !== 'xnack' && feature !== 'sramecc') {
      return { error: `'${setting}' is not a target setting: write :xnack+, :xnack-, :sramecc+ or :sramecc-` };
    }
    if (!target.features.has(feature)) return { error: `${name} has no ${feature} setting` };
    chosen[feature] = !setting.endsWith('-');
  }
  return { target, ...chosen };
}

export function formatTargetId(id: TargetId): string {
  const settings = (['sramecc', 'xnack'] as const)
    .filter((feature) => id[feature] !== undefined)
    .map((feature) => `:${feature}${id[feature] ? '+' : '-'}`);
  return id.target.name + settings.join('');
}

function describeUnknownTarget(name: string): string {
  const isProcessorName = /^gfx\d{2,3}[\da-f]$/.test(name);
  const names = TARGETS.map((target) => target.name);
  const suggestion = isProcessorName ? '' : didYouMean(name, names);
  const supported = MAIN_TARGETS.map((target) => target.name).join(', ');
  return `unsupported target '${name}'${suggestion || `: the targets are ${supported} and their siblings`}`;
}

function extend(base: Family, features: readonly Feature[], limits: Partial<Limits> = {}): Family {
  return { ...base, features: [...base.features, ...features], limits: { ...base.limits, ...limits } };
}

function redesign(pipeline: Pipeline, ...changes: Parameters<typeof extend>): Family {
  return { ...extend(...changes), pipeline };
}

function processor(name: string, elfMachine: number, family: Family, instructionSet = name): Target {
  return { ...family, name, elfMachine, instructionSet, features: new Set(family.features) };
}
