/** Reads the part of the Itanium C++ name mangling that kernels commonly use. */
import { plainName } from '../../object/plain-name';

export interface Demangled {
  /** With namespaces and template arguments. */
  readonly name: string;
  /** In parentheses; empty if they are not known. */
  readonly parameters: string;
}

/** For a symbol with lambdas, expressions or function types, it gives just the function's own name. */
export function demangle(symbol: string): Demangled {
  try {
    return new Demangler(symbol).readFunction();
  } catch (error) {
    if (error !== UNREADABLE) throw error;
    return { name: plainName(symbol), parameters: '' };
  }
}

const UNREADABLE = new Error('not a mangled name that can be read');

/** A short symbol can refer back to its own parts until it stands for gigabytes. */
const LONGEST_TEXT = 20_000;
const DEEPEST_NESTING = 200;

const BUILT_IN_TYPES: Readonly<Record<string, string>> = {
  v: 'void',
  b: 'bool',
  c: 'char',
  a: 'signed char',
  h: 'unsigned char',
  s: 'short',
  t: 'unsigned short',
  i: 'int',
  j: 'unsigned int',
  l: 'long',
  m: 'unsigned long',
  x: 'long long',
  y: 'unsigned long long',
  n: '__int128',
  o: 'unsigned __int128',
  f: 'float',
  d: 'double',
  e: 'long double',
  Dh: 'half',
  Dn: 'std::nullptr_t',
  DF16_: '_Float16',
  DF16b: 'std::bfloat16_t',
};

const LITERAL_SUFFIXES: Readonly<Record<string, string>> = {
  int: '',
  'unsigned int': 'u',
  long: 'l',
  'unsigned long': 'ul',
  'long long': 'll',
  'unsigned long long': 'ull',
};

const DECLARATORS: Readonly<Record<string, string>> = { P: '*', R: '&', O: '&&' };
const QUALIFIERS: Readonly<Record<string, string>> = { K: ' const', V: ' volatile', r: ' restrict' };

class Demangler {
  private position = 0;
  private depth = 0;
  /** What `S_`, `S0_` and so on stand for. */
  private readonly seen: string[] = [];
  /** What `T_`, `T0_` and so on stand for: the arguments of the function's own name. */
  private templateArguments: string[] = [];

  constructor(private readonly symbol: string) {}

  readFunction(): Demangled {
    this.expect(/_Z/y);
    const name = this.readName();
    const returnsType = name.endsWith('>');
    const types = [];
    while (this.take(/$|\./y) === undefined) types.push(this.readType());
    const parameters = types.slice(returnsType ? 1 : 0).filter((type) => type !== '' && type !== 'void');
    return { name, parameters: types.length === 0 ? '' : `(${parameters.join(', ')})` };
  }

  /** All that leads up to the whole name can be referred to later. */
  private readName(): string {
    const isNested = this.take(/N[rVK]*/y) !== undefined;
    let name = this.take(/St/y) === undefined ? '' : 'std';
    let isNew = false;
    for (let parts = 0; isNested ? this.take(/E/y) === undefined : parts === 0 || this.peek() === 'I'; parts++) {
      if (isNew) this.remember(name);
      const earlier = name === '' ? this.readBackReference() : undefined;
      isNew = earlier === undefined;
      if (earlier !== undefined) name = earlier;
      else if (this.peek() === 'I') name += this.readTemplateArguments();
      else name += (name === '' ? '' : '::') + this.readIdentifier();
    }
    return name;
  }

  private readIdentifier(): string {
    const length = Number(this.expect(/L?(\d+)/y)[1]);
    const name = this.symbol.slice(this.position, this.position + length);
    this.position += length;
    if (name.length < length) throw UNREADABLE;
    return name.startsWith('_GLOBAL__N') ? '(anonymous namespace)' : name;
  }

  private readBackReference(): string | undefined {
    const number = this.take(/S([\dA-Z]*)_/y)?.[1];
    if (number === undefined) return undefined;
    return known(this.seen[number === '' ? 0 : Number.parseInt(number, 36) + 1]);
  }

  private readTemplateArguments(): string {
    this.expect(/I/y);
    const isOwn = this.depth === 0;
    const values = this.readArguments();
    if (isOwn) this.templateArguments = values;
    return `<${values.filter((value) => value !== '').join(', ')}>`;
  }

  private readArguments(): string[] {
    return this.nested(() => {
      const values = [];
      while (this.take(/E/y) === undefined) {
        if (this.take(/J/y) !== undefined) values.push(this.readArguments().join(', '));
        else values.push(this.take(/L/y) === undefined ? this.readType() : this.readLiteral());
      }
      return values;
    });
  }

  private readLiteral(): string {
    const type = this.readType();
    const value = known(this.expect(/(n?\d+)E/y)[1]).replace('n', '-');
    if (type === 'bool') return String(value !== '0');
    return Object.hasOwn(LITERAL_SUFFIXES, type) ? value + LITERAL_SUFFIXES[type] : `(${type})${value}`;
  }

  private readType(): string {
    const builtIn = this.take(/[a-z]|D[hn]|DF16[_b]/y)?.[0];
    if (builtIn !== undefined) return known(BUILT_IN_TYPES[builtIn]);
    const earlier = this.readBackReference();
    if (earlier !== undefined && this.peek() !== 'I') return earlier;
    return this.remember(
      this.nested(() => (earlier === undefined ? this.readNewType() : earlier + this.readTemplateArguments())),
    );
  }

  private readNewType(): string {
    const declarator = this.take(/[PRO]/y)?.[0];
    if (declarator !== undefined) return this.readType() + DECLARATORS[declarator];

    // An address space and the qualifiers after it count as one step.
    const space = this.take(/U(?=\d)/y) === undefined ? '' : ` ${this.readIdentifier()}`;
    const qualifiers = this.expect(/r?V?K?/y)[0]
      .split('')
      .reverse();
    const suffix = qualifiers.map((letter) => QUALIFIERS[letter]).join('') + space;
    if (suffix !== '') return this.readType() + suffix;

    const lanes = this.take(/Dv(\d+)_/y)?.[1];
    if (lanes !== undefined) return `${this.readType()} vector[${lanes}]`;
    const parameter = this.take(/T(\d*)_/y)?.[1];
    if (parameter !== undefined) return known(this.templateArguments[parameter === '' ? 0 : Number(parameter) + 1]);
    // A pack is kept as one text, so only a pack by itself can be expanded.
    return this.take(/Dp(?=T)/y) === undefined ? this.readName() : this.readType();
  }

  private nested<Result>(read: () => Result): Result {
    if (++this.depth > DEEPEST_NESTING) throw UNREADABLE;
    const result = read();
    this.depth--;
    return result;
  }

  private remember(text: string): string {
    if (text.length > LONGEST_TEXT) throw UNREADABLE;
    this.seen.push(text);
    return text;
  }

  private peek(): string | undefined {
    return this.symbol[this.position];
  }

  private take(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.position;
    const match = pattern.exec(this.symbol) ?? undefined;
    if (match !== undefined) this.position = pattern.lastIndex;
    return match;
  }

  private expect(pattern: RegExp): RegExpExecArray {
    return known(this.take(pattern));
  }
}

function known<Value>(value: Value | undefined): Value {
  if (value === undefined) throw UNREADABLE;
  return value;
}
