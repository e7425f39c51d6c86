/** The services that make text: `printf`, `assert` and `abort`. */
import { Aperture } from '../../isa/registers';
import { activeLanesOf, type WaveAccess } from '../../isa/semantics/effect';
import type { WaveSize } from '../../isa/target';
import { viewOf } from '../../object/bytes';
import type { Service, ServiceOperand } from './calls';
import { formatPrintf } from './printf';

const ARGUMENT_BYTES = 8n;

/** A string without an end is cut here, rather than read to the end of a huge buffer. */
const LONGEST_STRING = 1 << 20;

/** `printf result format arguments count`, where each argument takes 64 bits. */
const printf: Service = ([result, format, values, count], waveSize) => {
  if (!result || !format || !values || !count) return undefined;
  return (wave) => {
    const formats = new Map<bigint, string>();
    // Reading may fault, and the instruction may then run again, so nothing is printed before all is read.
    const texts = activeLanes(wave, waveSize).map((lane) => {
      const address = lane.read(format);
      const template = formats.get(address) ?? lane.stringAt(address);
      if (lane.isSharedWithOthers(address)) formats.set(address, template);
      const words = lane.argumentsAt(lane.readPointer(values), Number(lane.read(count)));
      return { lane, text: formatPrintf(template, words, (start, most) => lane.stringAt(start, most)) };
    });
    for (const { lane, text } of texts) lane.write(result, text.length);
    if (texts.length > 0) wave.print(decode(texts.map(({ text }) => text).join('')));
  };
};

/** `assert condition file line function`. Windows has wide strings there. */
function assertion(characterBytes: number): Service {
  return ([condition, file, line, place], waveSize) => {
    if (!condition || !file || !line || !place) return undefined;
    return failing(waveSize, (lane) => {
      const text = (operand: ServiceOperand): string =>
        decode(lane.stringAt(lane.read(operand), LONGEST_STRING, characterBytes));
      const within = lane.read(place) === 0n ? '' : ` in ${text(place)}`;
      return `fails the assertion \`${text(condition)}\`${within} (${text(file)}:${lane.read(line)})`;
    });
  };
}

export const TEXT_SERVICES = new Map<string, Service>([
  ['printf', printf],
  ['assert', assertion(1)],
  ['wassert', assertion(2)],
  ['abort', (_, waveSize) => failing(waveSize, () => 'calls abort()')],
]);

/** Stops the run on the first active lane. */
function failing(waveSize: WaveSize, describe: (lane: Lane) => string): (wave: WaveAccess) => void {
  return (wave) => {
    const [lane] = activeLanes(wave, waveSize);
    if (lane !== undefined) wave.fail(lane.index, describe(lane));
  };
}

function activeLanes(wave: WaveAccess, waveSize: WaveSize): Lane[] {
  return activeLanesOf(wave, waveSize).map((index) => new Lane(wave, index, waveSize));
}

/** Until here a string has a character for each byte, as C counts them. */
function decode(bytes: string): string {
  return Buffer.from(bytes, 'latin1').toString();
}

class Lane {
  constructor(
    private readonly wave: WaveAccess,
    readonly index: number,
    private readonly waveSize: WaveSize,
  ) {}

  read({ register, isWide }: ServiceOperand): bigint {
    const word = (offset: number): bigint =>
      BigInt(this.wave.vectors[(register + offset) * this.waveSize + this.index] ?? 0);
    return isWide ? word(0) | (word(1) << 32n) : word(0);
  }

  /** One of 32 bits points to private memory. */
  readPointer(operand: ServiceOperand): bigint {
    return this.read(operand) | (operand.isWide ? 0n : BigInt(Aperture.private) << 32n);
  }

  write({ register }: ServiceOperand, value: number): void {
    this.wave.vectors[register * this.waveSize + this.index] = value;
  }

  isSharedWithOthers(address: bigint): boolean {
    return Number(address >> 32n) !== Aperture.private;
  }

  stringAt(start: bigint, most = LONGEST_STRING, characterBytes = 1): string {
    let text = '';
    while (text.length < most) {
      const [code = 0] = this.load(start + BigInt(text.length * characterBytes), 1);
      if (code === 0) break;
      text += String.fromCharCode(code);
    }
    return text;
  }

  argumentsAt(start: bigint, count: number): bigint[] {
    // In private memory, no more than a dword lies in one piece.
    const wordAt = (address: bigint): bigint => BigInt(viewOf(this.load(address, 4)).getUint32(0, true));
    return Array.from({ length: count }, (_, position) => {
      const address = start + BigInt(position) * ARGUMENT_BYTES;
      return wordAt(address) | (wordAt(address + 4n) << 32n);
    });
  }

  private load(address: bigint, bytes: number): Uint8Array {
    return this.wave.memory('load', 'flat', this.index, address, bytes);
  }
}
