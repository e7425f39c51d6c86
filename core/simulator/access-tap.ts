import type { Monitor, WatchedAccess } from './translator/engine';

export interface AccessListener {
  notice(access: WatchedAccess): void;
}

export type Follower = Required<Pick<Monitor, 'jumped' | 'translated'>>;

/** Lets a debugger follow waves, and see their memory accesses after the sanitizer if there is one. */
export class AccessTap implements Monitor {
  follower: Follower | undefined;
  private listeners: readonly AccessListener[] = [];

  constructor(private readonly sanitizer: Monitor | undefined) {}

  /** Until the function that is returned is called. */
  listen(added: readonly AccessListener[]): () => void {
    this.listeners = [...this.listeners, ...added];
    return () => {
      this.listeners = this.listeners.filter((listener) => !added.includes(listener));
    };
  }

  watches(pc: number): boolean {
    return this.sanitizer?.watches(pc) ?? false;
  }

  registerMask(pc: number): number {
    return this.sanitizer?.registerMask(pc) ?? 0;
  }

  before(wave: number, pc: number): void {
    this.sanitizer?.before(wave, pc);
  }

  after(wave: number, pc: number): void {
    this.sanitizer?.after(wave, pc);
  }

  jumped(pc: number): boolean {
    return this.follower?.jumped(pc) ?? false;
  }

  translated(): boolean {
    return this.follower?.translated() ?? false;
  }

  interest(): ReturnType<Monitor['interest']> {
    return this.listeners.length > 0 ? 'all' : (this.sanitizer?.interest() ?? 'none');
  }

  access(wave: number, access: WatchedAccess): void {
    this.sanitizer?.access(wave, access);
    for (const listener of this.listeners) listener.notice(access);
  }
}
