/** What follows a successful run. */
import type { DeviceMemory } from '../simulator/device/device-memory';
import { countOf } from '../support/wording';
import { type DeviceBuffer, firstChangeIn } from './data/buffers';
import { ELEMENT_TYPES, formatElement } from './data/element-types';
import type { PreparedLaunch } from './prepare';
import { saveBuffers } from './data/save';

const SHOWN_ELEMENTS = 8;

/** Saves the buffers, and returns a summary with a line for each that changed. */
export async function finishLaunch({ entryPoint, dispatch, buffers, memory }: PreparedLaunch): Promise<string> {
  const { machine, workgroupCount, wavesPerGroup } = dispatch.plan;
  const shape = `${countOf(workgroupCount, 'workgroup')} of ${countOf(wavesPerGroup, 'wave')}`;
  // Compared first, since a buffer may be saved over the file that it came from.
  const lines = [...buffers].flatMap(([name, buffer]) => describeBuffer(name, buffer, memory) ?? []);
  await saveBuffers(buffers, memory);
  const heading = `${entryPoint.plainName} finished on ${machine.target.name}: ${shape}`;
  return [heading, ...(lines.length === 0 && buffers.size > 0 ? ['no buffer changed'] : lines)].join('\n');
}

function describeBuffer(name: string, buffer: DeviceBuffer, memory: DeviceMemory): string | undefined {
  const { type, count, shape, savePath } = buffer;
  const heading = `${name}: ${type}[${shape.join(', ')}]`;
  const saved = savePath === undefined ? '' : ` (saved to ${savePath})`;
  const firstChange = firstChangeIn(buffer, memory);
  if (firstChange === undefined) return savePath === undefined ? undefined : `${heading} unchanged${saved}`;

  const first = firstChange < SHOWN_ELEMENTS ? 0 : firstChange;
  const element = ELEMENT_TYPES[type];
  const values = Array.from({ length: Math.min(SHOWN_ELEMENTS, count - first) }, (_, offset) =>
    formatElement(type, element.read(memory.view(buffer), (first + offset) * element.bytes)),
  );
  const skipped = first === 0 ? '' : `..., [${first}] `;
  return `${heading} = ${skipped}${values.join(', ')}${first + values.length < count ? ', ...' : ''}${saved}`;
}
