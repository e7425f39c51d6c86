/** What the device and its kernels say about themselves. */
import { LARGEST_WORKGROUP, occupancyOf } from '../../analysis/resources/occupancy';
import { type Machine, vectorFile } from '../../isa/target';
import { formatTargetId } from '../../isa/targets';
import { CAPACITY } from '../../simulator/device/device-memory';
import { COMPUTE_UNITS } from '../../simulator/entry/workgroup-starter';
import type { Compilation } from '../../toolchain/compile';
import { machineOf } from '../setup';
import { type Calls, HipError, Status } from './calls';
import type { HostProcess } from './host-process';
import type { DeviceFunction, Modules } from './modules';

export function propertyCalls({ targetId, waveSize }: Compilation, modules: Modules, host: HostProcess): Calls {
  const { target } = targetId;
  const machine = { target, waveSize };
  const units = unitsPerMultiprocessor(machine);
  const simds = target.limits.simdsPerComputeUnit * units;
  const multiprocessors = COMPUTE_UNITS / units;
  return {
    hipGetDeviceProperties(name, major, minor, lanes, processors, threads, registers, groupLds, processorLds, memory) {
      // The last two characters of a name such as gfx90a are the minor version and the stepping.
      const [, majorDigits, minorDigit] = /^gfx(\d+)(?:-(\d)-|-|(\d)\w$)/.exec(target.name)?.filter(Boolean) ?? [];
      host.write(name, Buffer.from(formatTargetId(targetId)));
      host.writeInt(major, Number(majorDigits ?? 0));
      host.writeInt(minor, Number(minorDigit ?? 0));
      host.writeInt(lanes, waveSize);
      host.writeInt(processors, multiprocessors);
      host.writeInt(threads, simds * target.limits.wavesPerSimd * waveSize);
      host.writeInt(registers, simds * vectorFile(machine).size * waveSize);
      host.writeWord(groupLds, target.limits.ldsBytes);
      host.writeWord(processorLds, target.limits.ldsBytes * units);
      host.writeWord(memory, CAPACITY);
    },
    hipFuncGetAttributes(key, threads, registers, dynamicLds, staticLds, scratch) {
      const found = modules.functionAt(key);
      const { descriptor, metadata } = found.entryPoint.kernel ?? {};
      host.writeInt(threads, largestBlockOf(found));
      host.writeInt(registers, metadata?.vgprCount ?? descriptor?.vgprs ?? 0);
      host.writeInt(dynamicLds, target.limits.ldsBytes - (descriptor?.groupSegmentSize ?? 0));
      host.writeWord(staticLds, descriptor?.groupSegmentSize ?? 0);
      host.writeWord(scratch, descriptor?.privateSegmentSize ?? 0);
    },
    hipOccupancyMaxActiveBlocks(result, key, blockSize, dynamicLdsBytes) {
      if (blockSize === 0) throw new HipError(Status.invalidValue);
      host.writeInt(result, activeBlocks(modules.functionAt(key), blockSize, dynamicLdsBytes));
    },
    hipOccupancyMaxPotentialBlockSize(gridResult, blockResult, key, dynamicLdsBytes, limit) {
      const found = modules.functionAt(key);
      let best = { size: 0, blocks: 0 };
      for (let size = Math.min(largestBlockOf(found), limit || LARGEST_WORKGROUP); size > 0; size -= waveSize) {
        const blocks = activeBlocks(found, size, dynamicLdsBytes);
        if (size * blocks > best.size * best.blocks) best = { size, blocks };
      }
      host.writeInt(gridResult, best.blocks * multiprocessors);
      host.writeInt(blockResult, best.size);
    },
  };
}

/** Where compute units come in pairs, HIP counts the pairs. */
function unitsPerMultiprocessor({ target }: Machine): number {
  return target.features.has('workgroupProcessors') ? 2 : 1;
}

function largestBlockOf({ entryPoint }: DeviceFunction): number {
  return entryPoint.kernel?.metadata?.maxFlatWorkgroupSize || LARGEST_WORKGROUP;
}

/** How many workgroups one multiprocessor holds at once. */
function activeBlocks(found: DeviceFunction, blockSize: number, dynamicLdsBytes: number): number {
  const { kernel } = found.entryPoint;
  const machine = machineOf(found.module.program, found.entryPoint);
  const { limits } = machine.target;
  const ldsBytes = (kernel?.descriptor.groupSegmentSize ?? 0) + dynamicLdsBytes;
  if (blockSize > largestBlockOf(found) || ldsBytes > limits.ldsBytes) return 0;
  const demand = {
    vectorRegisters: kernel?.descriptor.vgprs ?? 0,
    sgprs: kernel?.metadata?.sgprCount ?? 0,
    ldsBytes,
    workgroupSizes: { smallest: blockSize, largest: blockSize },
    workgroupProcessorMode: true,
  };
  const units = unitsPerMultiprocessor(machine);
  const waves = occupancyOf(demand, machine).waves * limits.simdsPerComputeUnit * units;
  return Math.floor(Math.min(waves / Math.ceil(blockSize / machine.waveSize), (limits.ldsBytes * units) / ldsBytes));
}
