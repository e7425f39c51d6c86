import { ByteWriter, Callee, type Code, unsigned, ValueType } from './code';
import { Locals } from './locals';

export type JsFunction = (...args: never[]) => unknown;

interface Signature {
  readonly parameters: readonly ValueType[];
  readonly results: readonly ValueType[];
}

const MAGIC_AND_VERSION = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const Section = { custom: 0, types: 1, imports: 2, functions: 3, exports: 7, code: 10 } as const;
const Kind = { function: 0, table: 1, memory: 2 } as const;
const FUNCTION_NAMES = 1;
const FUNCTION_TYPE = 0x60;
const SHARED_MEMORY_LIMITS = [0x03, 0, unsigned(65536)];
const FUNCTION_TABLE_TYPE = [0x70, 0x00, 0];
const END = 0x0b;

/** Collects functions and imports, and turns them into one running function. */
export class ModuleBuilder {
  private readonly imports = new Map<JsFunction, Signature & { callee: Callee }>();
  private readonly functions: (Signature & { name: string; callee: Callee; locals: Locals; body: Code })[] = [];

  /** `table` holds the functions that indirect calls can reach. */
  constructor(private readonly table?: WebAssembly.Table) {}

  import(implementation: JsFunction, parameters: readonly ValueType[], results: readonly ValueType[] = []): Callee {
    const entry = this.imports.get(implementation) ?? { callee: new Callee(this.imports.size), parameters, results };
    this.imports.set(implementation, entry);
    return entry.callee;
  }

  /** Adds a function, whose name profilers show. */
  function(name: string, results: readonly ValueType[], define: (locals: Locals) => Code): Callee {
    const callee = new Callee();
    const locals = new Locals();
    const body = define(locals);
    this.functions.push({ name, callee, locals, body, parameters: locals.parameterTypes, results });
    return callee;
  }

  instantiate<Main extends JsFunction>(main: Callee, memory: WebAssembly.Memory): Main {
    const functions = Object.fromEntries([...this.imports.keys()].entries());
    const instance = new WebAssembly.Instance(new WebAssembly.Module(this.encode(main)), {
      host: { ...functions, memory, ...(this.table && { table: this.table }) },
    });
    return instance.exports.main as Main;
  }

  encode(main: Callee): Uint8Array<ArrayBuffer> {
    const imports = [...this.imports.values()];
    const { functions } = this;
    // Each function has a type of its own, at its own index.
    const all = [...imports, ...functions];
    for (const [index, { callee }] of all.entries()) callee.index = index;

    const writer = new ByteWriter();
    const section = (id: number, entries: readonly Code[]): void => {
      writer.write(id);
      writer.writeSized(() => writer.write(list(entries)));
    };
    writer.write(MAGIC_AND_VERSION);
    section(Section.types, all.map(functionType));
    section(Section.imports, [
      ...imports.map(({ callee }) => [name('host'), name(`${callee.index}`), Kind.function, callee]),
      [name('host'), name('memory'), Kind.memory, SHARED_MEMORY_LIMITS],
      ...(this.table ? [[name('host'), name('table'), Kind.table, FUNCTION_TABLE_TYPE]] : []),
    ]);
    section(
      Section.functions,
      functions.map(({ callee }) => callee),
    );
    section(Section.exports, [[name('main'), Kind.function, main]]);
    writer.write(Section.code);
    writer.writeSized(() => {
      writer.write(unsigned(functions.length));
      for (const { locals, body } of functions) {
        const declarations = list(locals.localTypes.map((type) => [1, ValueType[type]]));
        writer.writeSized(() => writer.write([declarations, body, END]));
      }
    });
    writer.write(Section.custom);
    writer.writeSized(() => {
      writer.write(name('name'));
      section(
        FUNCTION_NAMES,
        functions.map((each) => [each.callee, name(each.name)]),
      );
    });
    return writer.result();
  }
}

function functionType({ parameters, results }: Signature): Code {
  const types = (names: readonly ValueType[]): Code => list(names.map((type) => ValueType[type]));
  return [FUNCTION_TYPE, types(parameters), types(results)];
}

function list(entries: readonly Code[]): Code {
  return [unsigned(entries.length), entries];
}

function name(text: string): Code {
  return list([...new TextEncoder().encode(text)]);
}
