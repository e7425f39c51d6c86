/** HIP's functions as the stand-in runtime sends them. Its headers in core/toolchain say what the words mean. */

/** Each takes a call's words, and throws a `HipError` unless the call succeeds. */
export type Calls = Readonly<Record<string, (...words: number[]) => Promise<void> | void>>;

/** Values of `hipError_t`. */
export const Status = {
  success: 0,
  invalidValue: 1,
  outOfMemory: 2,
  invalidConfiguration: 9,
  invalidSymbol: 13,
  invalidDeviceFunction: 98,
  invalidImage: 200,
  invalidHandle: 400,
  notFound: 500,
  alreadyRegistered: 712,
  notRegistered: 713,
  notSupported: 801,
} as const;

/** The program gets the status, and goes on. It may never look at that, so the user is told the message, if any. */
export class HipError extends Error {
  constructor(
    readonly status: number,
    message = '',
  ) {
    super(message);
  }
}

/** Lower numbers stand for the default streams. */
let nextHandle = 0x1000;

/** No number is given out twice, so a stale one is always refused. */
export function newHandle(): number {
  return nextHandle++;
}

/** What a program holds a number for. */
export class Handles<Thing> {
  private readonly things = new Map<number, Thing>();

  constructor(private readonly noun: string) {}

  add(thing: Thing): number {
    const handle = newHandle();
    this.things.set(handle, thing);
    return handle;
  }

  get(handle: number): Thing {
    const thing = this.things.get(handle);
    if (thing !== undefined) return thing;
    throw new HipError(Status.invalidHandle, `the ${this.noun} was never created, or has been destroyed`);
  }

  remove(handle: number): Thing {
    const thing = this.get(handle);
    this.things.delete(handle);
    return thing;
  }
}
