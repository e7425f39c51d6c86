/** Resources and occupancy in words, the same in the editor and on the command line. */
import { countOf } from '../../support/wording';
import type { RegisterCounts } from '../registers/register-set';
import type { Occupancy } from './occupancy';
import type { Resources } from './resources';

/** `12 VGPRs, 1 SGPR`. AGPRs are named only if there are some. */
export function describeCounts({ vgprs, agprs, sgprs }: RegisterCounts): string {
  const accumulators = agprs > 0 ? [countOf(agprs, 'AGPR')] : [];
  return [countOf(vgprs, 'VGPR'), ...accumulators, countOf(sgprs, 'SGPR')].join(', ');
}

/** `4 of 10 waves per SIMD, limited by VGPRs: free 6 VGPRs for 5 waves` */
export function describeOccupancy({ occupancy, agprs, demand, spareVectorRegisters }: Resources): string {
  const { waves, maximum, limitedBy, nextStep } = occupancy;
  const figure = `${waves} of ${maximum} waves per SIMD`;
  if (limitedBy.length === 0) return figure;

  const { smallest, largest } = demand.workgroupSizes;
  const sizes = smallest === largest ? `${largest}` : `up to ${largest}`;
  const vectorUnit = agprs > 0 ? 'vector register' : 'VGPR';
  const request = spareVectorRegisters > 0 ? ` (the descriptor asks for ${demand.vectorRegisters})` : '';
  const names: Record<Occupancy['limitedBy'][number], string> = {
    vectorRegisters: `${vectorUnit}s${request}`,
    sgprs: 'SGPRs',
    ldsBytes: `LDS (in workgroups of ${sizes})`,
    workgroupSize: `the workgroup size (${sizes})`,
  };
  const limit = `${figure}, limited by ${limitedBy.map((resource) => names[resource]).join(' and ')}`;
  if (nextStep === undefined) return limit;

  const units = { vectorRegisters: vectorUnit, sgprs: 'SGPR', ldsBytes: 'LDS byte' };
  const savings = nextStep.savings.map(({ resource, amount }) => countOf(amount, units[resource]));
  return `${limit}: free ${savings.join(' and ')} for ${nextStep.waves} waves`;
}
