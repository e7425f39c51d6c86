import type { RefObject } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../../core/support/errors';
import type { Answer, Query, RequestName, Subject } from '../messages';
import { request } from './bridge';

export interface ViewProps {
  readonly subject: Subject;
  readonly saved: object;
}

export interface Outcome<Name extends RequestName> {
  /** What this is the outcome of, which may not be the latest query yet. */
  readonly query?: Query<Name>;
  readonly answer?: Answer<Name>;
  readonly problem?: string;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** What the user last did, or why it failed. */
export interface Notices {
  readonly notice: { readonly text: string; readonly isError: boolean } | undefined;
  /** Resolves to whether the action succeeded. */
  readonly attempt: (action: Promise<unknown>, success?: string) => Promise<boolean>;
}

const NOTICE_MILLISECONDS = 8000;

/**
 * Keeps an answer up to date. The last one stays until the next arrives, so nothing flickers, and only one request is
 * under way at a time, so a held key or a dragged scroll bar builds no queue.
 */
export function useAnswer<Name extends RequestName>(
  name: Name,
  query: Query<Name> | undefined,
  { state, revision }: Subject,
): Outcome<Name> {
  const [settled, setSettled] = useState<Outcome<Name> & { key?: string }>({});
  const key = query && state === 'present' ? JSON.stringify([revision, query]) : undefined;
  const progress = useRef({ key, isAsking: false });
  progress.current.key = key;
  useLayoutEffect(() => {
    if (!query || key === undefined || key === settled.key || progress.current.isAsking) return;
    progress.current.isAsking = true;
    const settle = (outcome: Outcome<Name>): void => {
      progress.current.isAsking = false;
      // A failure of an outdated request, such as one that a step overtook, says nothing about the present.
      const isMoot = outcome.problem !== undefined && progress.current.key !== key;
      setSettled((last) => (isMoot ? { ...last, key: undefined } : { ...outcome, query, key }));
    };
    request(name, query).then(
      (answer) => settle({ answer }),
      (error: unknown) => settle({ problem: messageOf(error) }),
    );
  }, [key, settled]);
  return settled;
}

export function usePreferences<Preferences extends object>(
  defaults: Preferences,
  saved: object,
): [Preferences, (changes: Partial<Preferences>) => void] {
  const [preferences, setPreferences] = useState({ ...defaults, ...saved });
  const change = (changes: Partial<Preferences>): void => {
    const changed = { ...preferences, ...changes };
    setPreferences(changed);
    // The object outlives the view's components, which start anew with each session.
    void request('savePreferences', Object.assign(saved, changed));
  };
  return [preferences, change];
}

export function useNotices(): Notices {
  const [notice, setNotice] = useState<Notices['notice']>(undefined);
  useEffect(() => {
    const timer = setTimeout(() => setNotice(undefined), NOTICE_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [notice]);
  const attempt: Notices['attempt'] = async (action, success) => {
    try {
      await action;
      setNotice(success === undefined ? undefined : { text: success, isError: false });
      return true;
    } catch (error) {
      setNotice({ text: messageOf(error), isError: true });
      return false;
    }
  };
  return { notice, attempt };
}

/** The element's size inside its scroll bars. */
export function useSize(element: RefObject<HTMLElement | null>): Size {
  const [size, setSize] = useState<Size>({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const target = element.current;
    if (!target) return undefined;
    const measure = (): void => {
      // A hidden view has no size, and keeps its place for when it is shown again.
      if (target.clientWidth > 0) setSize({ width: target.clientWidth, height: target.clientHeight });
    };
    const observer = new ResizeObserver(measure);
    observer.observe(target);
    measure();
    return () => observer.disconnect();
  }, []);
  return size;
}

/** A number that changes with the colour theme, for what is drawn on a canvas. */
export function useTheme(): number {
  const [changes, setChanges] = useState(0);
  useEffect(() => {
    const observer = new MutationObserver(() => setChanges((count) => count + 1));
    observer.observe(document.documentElement, { attributeFilter: ['style'] });
    return () => observer.disconnect();
  }, []);
  return changes;
}
