import type { Monitor, WatchedAccess } from './translator/engine';

export interface AccessListener {
  notice(access: WatchedAccess): void;
}

export type Follower = Required<Pick<Monitor, 'jumps' | 'translated'>>;

/** Lets a debugger follow waves, and see their memory accesses after the sanitizer if there is one. */
export class AccessTap implements Monitor {
  follower: Follower | undefined;
  private listeners: readonly AccessListener[] = [];
  /** The sanitizer, unless accesses are being diverted. */
  private told: Monitor | undefined;

  constructor(private readonly sanitizer: Monitor | undefined) {
    this.told = sanitizer;
  }

  /** Until the function that is returned is called. */
  listen(added: readonly AccessListener[]): () => void {
    this.listeners = [...this.listeners, ...added];
    return () => {
      this.listeners = this.listeners.filter((listener) => !added.includes(listener));
    };
  }

  /** For instructions that are only tried: nobody but `listener` hears of what `work` does. */
  divert(listener: AccessListener, work: () => void): void {
    const { listeners } = this;
    this.listeners = [listener];
    this.told = undefined;
    try {
      work();
    } finally {
      this.listeners = listeners;
      this.told = this.sanitizer;
    }
  }

  watches(pc: number): boolean {
    return this.sanitizer?.watches(pc) ?? false;
  }

  registerMask(pc: number): number {
    return this.sanitizer?.registerMask(pc) ?? 0;
  }

  before(wave: number, pc: number): void {
    this.told?.before(wave, pc);
  }

  after(wave: number, pc: number): void {
    this.told?.after(wave, pc);
  }

  jumps(pc: number, target: number): boolean {
    return this.follower?.jumps(pc, target) ?? false;
  }

  translated(): boolean {
    return this.follower?.translated() ?? false;
  }

  interest(): ReturnType<Monitor['interest']> {
    return this.listeners.length > 0 ? 'all' : (this.sanitizer?.interest() ?? 'none');
  }

  access(wave: number, access: WatchedAccess): void {
    this.told?.access(wave, access);
    for (const listener of this.listeners) listener.notice(access);
  }
}
