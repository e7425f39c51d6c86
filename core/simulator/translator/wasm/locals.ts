import { type Code, unsigned, type ValueType } from './code';

export class Local {
  readonly get: Code;

  constructor(private readonly index: number) {
    this.get = [0x20, unsigned(index)];
  }

  set(value: Code): Code {
    return [value, 0x21, unsigned(this.index)];
  }

  tee(value: Code): Code {
    return [value, 0x22, unsigned(this.index)];
  }
}

/** The parameters and locals of one function. Parameters are declared first. */
export class Locals {
  readonly parameterTypes: ValueType[] = [];
  readonly localTypes: ValueType[] = [];

  parameter(type: ValueType): Local {
    return new Local(this.parameterTypes.push(type) - 1);
  }

  local(type: ValueType): Local {
    return new Local(this.parameterTypes.length + this.localTypes.push(type) - 1);
  }
}

/** Locals that are handed out again after `reset`: V8's compile time grows with locals times branches. */
export class LocalPool {
  private readonly pools = new Map<ValueType, { locals: Local[]; taken: number }>();

  constructor(private readonly locals: Locals) {}

  take(type: ValueType): Local {
    let pool = this.pools.get(type);
    if (!pool) {
      pool = { locals: [], taken: 0 };
      this.pools.set(type, pool);
    }
    return (pool.locals[pool.taken++] ??= this.locals.local(type));
  }

  reset(): void {
    for (const pool of this.pools.values()) pool.taken = 0;
  }
}
