/** Buffer loads and stores that convert, by a format in the instruction (`tbuffer`) or in the resource. */
import type { Define } from '../definition';
import { type Location, load, store } from '../operands/access';
import type { Step } from '../step';
import { type Int, int, pack } from '../values/int';
import { type Bool, bool } from '../values/value';
import type { Region } from './addressing';
import { bufferRegion, formatCodeOf, readResource } from './buffer-addressing';
import {
  decodeChannel,
  type ElementFormat,
  elementFormat,
  encodeChannel,
  fromSixteenBits,
  one,
  toSixteenBits,
} from './buffer-formats';
import { deliverToLds } from './lds-transfers';
import { setLoadedHalf } from './transfers';

/** What a mnemonic says. */
interface Form {
  readonly isTyped: boolean;
  /** `x` to `xyzw`. */
  readonly components: string;
  /** With 16-bit components: the half that the first one has. */
  readonly firstHalf: 'lo' | 'hi' | undefined;
}

/** One element of a buffer, in each lane. */
interface Element {
  readonly format: ElementFormat;
  /** For each component in registers, one of `Selector`, or the first channel's number and up. */
  readonly selectors: readonly Int[];
  /** The accesses that an element of any size may need. Each is made only if the size calls for it. */
  readonly pieces: readonly {
    readonly place: Location & { when: Bool };
    readonly bytes: number;
    readonly word: number;
  }[];
}

const Selector = { zero: 0, one: 1, firstChannel: 4 } as const;
const ELEMENT_SIZES = [1, 2, 4, 8, 12, 16];
const POSITIONS = [0, 1, 2, 3];

export function defineFormattedBuffers(define: Define): void {
  for (const prefix of ['buffer', 'tbuffer']) {
    for (const components of ['x', 'xy', 'xyz', 'xyzw']) {
      for (const firstHalf of [undefined, 'lo', 'hi'] as const) {
        const form = { isTyped: prefix === 'tbuffer', components, firstHalf };
        const d16 = firstHalf === 'hi' ? 'd16_hi' : 'd16';
        const stems = firstHalf === undefined ? ['format'] : [`format_${d16}`, `${d16}_format`];
        const names = (verb: string): string =>
          stems.map((stem) => `${prefix}_${verb}_${stem}_${components}`).join(' ');
        define(names('load'), (step) => loadFormatted(step, form));
        define(names('store'), (step) => storeFormatted(step, form));
      }
    }
  }
}

function loadFormatted(step: Step, form: Form): void {
  const { format, selectors, pieces } = elementAt(step, form);
  const loaded = pieces.map(({ place, bytes, word }) => {
    const [value = int(0)] = load(step, place, bytes);
    return { word, value: place.when.choose(value, 0) };
  });
  const words = POSITIONS.map((word) => union(loaded.filter((piece) => piece.word === word).map(({ value }) => value)));
  const channels = format.channels.map((channel) => decodeChannel(format, channel, pick(channel.start.shr(5), words)));
  const values = selectors.map((selector) => {
    return selector.eq(Selector.one).choose(one(format), pick(selector.sub(Selector.firstChannel), channels));
  });

  const source = `convert(buffer[address].${formatName(form)}).${swizzleName(form)}`;
  if (step.modifier('lds')) {
    deliverToLds(step, values, source);
    return;
  }
  if (form.firstHalf === undefined) step.setWords('vdst', values);
  else setHalves(step, form.firstHalf, format, values);
  // With `tfe`, one more register tells that the memory was resident.
  if (step.modifier('tfe')) step.setWord('vdst', step.registerCount('vdst') - 1, int(0));
  step.lines.push({ target: registersName('vdst', form), formula: source });
}

function storeFormatted(step: Step, form: Form): void {
  const { format, selectors, pieces } = elementAt(step, form);
  const values = selectors.map((_, position) => {
    if (form.firstHalf === undefined) return step.word('data0', position);
    const isHigh = form.firstHalf === 'hi' || position % 2 === 1;
    return fromSixteenBits(format, step.word('data0', position >> 1).shr(isHigh ? 16 : 0));
  });
  // A channel that no component goes to gets the first one on gfx12, and zero before.
  const fallback = (step.context.target.generation === 'gfx12' ? values[0] : undefined) ?? int(0);
  const channels = format.channels.map((channel, position) => {
    const isSource = selectors.map((selector) => selector.eq(Selector.firstChannel + position));
    const value = values.reduceRight((later, own, index) => isSource[index]?.choose(own, later) ?? later, fallback);
    return { word: channel.start.shr(5), bits: encodeChannel(format, channel, value) };
  });
  for (const { place, bytes, word } of pieces) {
    store(step, place, bytes, [union(channels.map((channel) => channel.word.eq(word).choose(channel.bits, 0)))]);
  }
  step.lines.push({
    target: `buffer[address].${formatName(form)}.${swizzleName(form)}`,
    formula: `convert(${registersName('data0', form)})`,
  });
}

function elementAt(step: Step, { isTyped, components }: Form): Element {
  const region = bufferRegion(step, isTyped ? 'typed' : 'formatted');
  const resource = readResource(step);
  const format = elementFormat(
    isTyped ? step.modifier('format') : formatCodeOf(step, resource),
    step.context.target.generation,
  );
  const selectors = POSITIONS.slice(0, components.length).map((position) => {
    return isTyped ? int(Selector.firstChannel + position) : resource.formatWord.field(3 * position, 3);
  });
  return { format, selectors, pieces: piecesOf(region, format.bytes) };
}

/** An element is in range as a whole or not at all. */
function piecesOf(region: Region, size: Int): Element['pieces'] {
  const fits = ELEMENT_SIZES.map((bytes) => size.eq(bytes).and(region.at(0, bytes).when ?? bool(true)));
  const inRange = fits.reduce((a, b) => a.or(b));
  const piece = (word: number, bytes: number, isNeeded: Bool): Element['pieces'][number] => {
    return { place: { ...region.at(4 * word, bytes), when: isNeeded.and(inRange) }, bytes, word };
  };
  return [
    ...[1, 2].map((bytes) => piece(0, bytes, size.eq(bytes))),
    ...POSITIONS.map((word) => piece(word, 4, size.ge(4 * word + 4))),
  ];
}

function setHalves(step: Step, firstHalf: 'lo' | 'hi', format: ElementFormat, values: readonly Int[]): void {
  const halves = values.map((value) => toSixteenBits(format, value));
  for (let position = 0; 2 * position < halves.length; position++) {
    const [low = int(0), high] = halves.slice(2 * position);
    if (high === undefined) setLoadedHalf(step, position, firstHalf, low);
    else step.setWord('vdst', position, pack(16, [low, high]));
  }
}

/** 0 for an index past the end. */
function pick(index: Int, values: readonly Int[]): Int {
  return values.reduceRight((later, value, position) => index.eq(position).choose(value, later), int(0));
}

function union(words: readonly Int[]): Int {
  return words.reduce((a, b) => a.or(b));
}

function formatName({ isTyped }: Form): string {
  return isTyped ? 'format' : '(resource.format)';
}

function swizzleName({ isTyped, components }: Form): string {
  return isTyped ? components : `(resource.dst_sel_${components})`;
}

function registersName(role: string, { components, firstHalf }: Form): string {
  if (firstHalf === undefined) return `${role}.${components}`;
  return `${role}.${components.length === 1 ? firstHalf : components}.b16`;
}
