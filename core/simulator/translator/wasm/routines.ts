import type { Callee, Code, ValueType } from './code';
import type { Locals } from './locals';
import { type JsFunction, ModuleBuilder } from './module';

/** Functions that many modules call. Each is written, compiled and optimised only once, in a module of its own. */
export class Routines {
  private readonly compiled = new Map<string, { run: JsFunction; parameters: readonly ValueType[] }>();

  constructor(private readonly memory: WebAssembly.Memory) {}

  /** The routine of this name, as `caller` knows it. `define` writes it the first time, in its own module. */
  callee(
    caller: ModuleBuilder,
    name: string,
    results: readonly ValueType[],
    define: (locals: Locals, module: ModuleBuilder) => Code,
  ): Callee {
    let routine = this.compiled.get(name);
    if (!routine) {
      const module = new ModuleBuilder();
      let parameters: readonly ValueType[] = [];
      const main = module.function(name, results, (locals) => {
        parameters = locals.parameterTypes;
        return define(locals, module);
      });
      routine = { run: module.instantiate(main, this.memory), parameters };
      this.compiled.set(name, routine);
    }
    return caller.import(routine.run, routine.parameters, results);
  }
}
