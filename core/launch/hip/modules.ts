/** The code objects on the device, and the keys by which the program knows their kernels and variables. */
import { formatTargetId } from '../../isa/targets';
import { bundleSize, isBundle } from '../../object/bundle';
import { integerBytes, viewOf } from '../../object/bytes';
import { FILE_HEADER, SECTION_HEADER } from '../../object/elf/format';
import { hasElfMagic } from '../../object/elf/parse';
import type { DeviceMemory } from '../../simulator/device/device-memory';
import { EngineCache } from '../../simulator/engine-cache';
import { placeImage } from '../../simulator/device/image';
import { UserError } from '../../support/errors';
import type { EntryPoint } from '../entry-points';
import type { PlacedProgram } from '../prepare';
import { loadProgram, type Program, readProgram } from '../program';
import type { Launch } from '../schema';
import type { BuiltProgram } from './build';
import { type Calls, Handles, HipError, newHandle, Status } from './calls';
import { DEVICE_BASE, type Heap } from './heap';
import type { HostProcess } from './host-process';

export interface Module extends PlacedProgram {
  readonly engines: EngineCache;
}

export interface DeviceFunction {
  readonly module: Module;
  readonly entryPoint: EntryPoint;
}

export interface ModuleListener {
  loaded?(module: Module): void;
  unloaded?(module: Module): void;
}

interface Variable {
  readonly name: string;
  readonly address: number;
  readonly size: number;
}

export function placeModule(memory: DeviceMemory, program: Program): Module {
  return { program, memory, image: placeImage(memory, program.object), engines: new EngineCache(memory) };
}

export class Modules {
  private readonly modules = new Handles<Module>('module');
  /** By the address of the stub on the host, or by the handle that a module gave out. */
  private readonly functions = new Map<number, DeviceFunction>();
  /** By the address of the shadow on the host. */
  private readonly variables = new Map<number, Variable>();

  constructor(
    private readonly built: BuiltProgram,
    private readonly own: readonly Module[],
    private readonly heap: Heap,
    private readonly host: HostProcess,
    private readonly listener: ModuleListener,
  ) {}

  functionAt(key: number): DeviceFunction {
    const found = this.functions.get(key);
    if (found === undefined) throw new HipError(Status.invalidDeviceFunction, 'the device has no such kernel');
    return found;
  }

  calls(): Calls {
    return { ...this.registrationCalls(), ...this.moduleCalls() };
  }

  /** What clang's own code says about each source file before `main`. */
  private registrationCalls(): Calls {
    const { host, modules, heap } = this;
    return {
      registerSource: async (result, path, length) => {
        const source = await host.readText(path, length);
        const module = this.own.find(({ program }) => program.compilation?.source === source);
        if (!module) throw new UserError('the program is linked with HIP code that is not among its "sources"');
        host.writeWord(result, modules.add(module));
      },
      // What only the host's compilation has seen is refused when it is used.
      registerKernel: async (module, stub, name, length) => {
        const found = functionIn(modules.get(module), await host.readText(name, length));
        if (found) this.functions.set(stub, found);
      },
      registerVariable: async (module, shadow, name, length) => {
        const found = variableIn(modules.get(module), await host.readText(name, length));
        if (found) this.variables.set(shadow, found);
      },
      registerManagedVariable: async (module, pointer, nameAddress, length, size) => {
        const name = await host.readText(nameAddress, length);
        const address = heap.addManagedVariable(name, size);
        const onDevice = variableIn(modules.get(module), name);
        if (onDevice) heap.memory.bytes(onDevice.address - DEVICE_BASE, 8).set(integerBytes(address, 8));
        this.variables.set(address, { name, address, size });
        host.writeWord(pointer, address);
      },
      hipGetSymbol: (addressResult, sizeResult, shadow, offset, bytes) => {
        const variable = this.variables.get(shadow);
        if (!variable) {
          throw new HipError(Status.invalidSymbol, 'the symbol is not a __device__ or __constant__ variable');
        }
        if (offset + bytes > variable.size) {
          const reason = `${variable.name} has ${variable.size} bytes, too few for ${bytes} at offset ${offset}`;
          throw new HipError(Status.invalidValue, reason);
        }
        this.give({ ...variable, address: variable.address + offset }, addressResult, sizeResult);
      },
    };
  }

  private moduleCalls(): Calls {
    const { host, modules } = this;
    const { purpose } = this.built.compilation;
    return {
      hipModuleLoad: async (result, path, length) => {
        const launch = this.launchOf(await host.readText(path, length));
        this.load(result, () => loadProgram(launch, undefined, purpose));
      },
      hipModuleLoadData: async (result, image) => {
        const bytes = await host.read(image, await this.sizeOfImage(image));
        const name = 'the module from memory';
        this.load(result, () => readProgram(this.launchOf(name), name, bytes));
      },
      hipModuleUnload: (handle) => {
        const module = modules.remove(handle);
        for (const [key, found] of this.functions) if (found.module === module) this.functions.delete(key);
        this.listener.unloaded?.(module);
        module.engines.clear();
        module.memory.release(module.image.start);
      },
      hipModuleGetFunction: async (result, module, nameAddress, length) => {
        const name = await host.readText(nameAddress, length);
        const found = functionIn(modules.get(module), name);
        if (!found) throw new HipError(Status.notFound, `the module has no kernel with the symbol ${name}`);
        const key = newHandle();
        this.functions.set(key, found);
        host.writeWord(result, key);
      },
      hipModuleGetGlobal: async (addressResult, sizeResult, module, nameAddress, length) => {
        const name = await host.readText(nameAddress, length);
        const found = variableIn(modules.get(module), name);
        if (!found) throw new HipError(Status.notFound, `the module has no variable with the symbol ${name}`);
        this.give(found, addressResult, sizeResult);
      },
    };
  }

  private give({ address, size }: Variable, addressResult: number, sizeResult: number): void {
    if (addressResult !== 0) this.host.writeWord(addressResult, address);
    if (sizeResult !== 0) this.host.writeWord(sizeResult, size);
  }

  /** A module may be anything that a launch can name, assembly included, if it is for the program's device. */
  private launchOf(program: string): Launch {
    return { ...this.built.launch, program, target: formatTargetId(this.built.compilation.targetId) };
  }

  private load(result: number, read: () => Program): void {
    try {
      const module = placeModule(this.heap.memory, read());
      this.host.writeWord(result, this.modules.add(module));
      this.listener.loaded?.(module);
    } catch (error) {
      throw error instanceof UserError ? new HipError(Status.invalidImage, error.message) : error;
    }
  }

  /** The call gives no size, so the image's own headers must. */
  private async sizeOfImage(address: number): Promise<number> {
    const start = await this.host.read(address, FILE_HEADER.size);
    if (isBundle(start)) return bundleSize((offset, length) => this.host.read(address + offset, length));
    if (!hasElfMagic(start)) throw new HipError(Status.invalidImage, 'the image is neither a code object nor a bundle');
    const { sectionHeaderOffset, sectionCount } = FILE_HEADER.read(viewOf(start), 0);
    // Linkers put the section table last.
    return sectionHeaderOffset + sectionCount * SECTION_HEADER.size;
  }
}

function functionIn(module: Module, name: string): DeviceFunction | undefined {
  const entryPoint = module.program.kernels.find((kernel) => kernel.name === name);
  return entryPoint && { module, entryPoint };
}

function variableIn({ program, image }: Module, name: string): Variable | undefined {
  const symbol = program.object.symbols.find((candidate) => candidate.name === name && candidate.type !== 'function');
  return symbol && { name, address: DEVICE_BASE + image.start + symbol.address, size: symbol.size };
}
