/** Tells from a file's content whose assembly it is. It needs no tables, so the extension can call it as files open. */

/** Most files say what they are in their first lines. */
const GLANCE_CHARACTERS = 4000;
/** The head of a file is enough, but llc states its target last. */
const HEAD_CHARACTERS = 200_000;
const TAIL_CHARACTERS = 20_000;

/** The patterns below see one space for each run of blanks. */
const LINE_ENDS = /[\r\n\u2028\u2029]\s*/g;
const BLANKS = /[^\S\n]+/g;
const COMMENTS = /\/\*[\s\S]*?(?:\*\/|(?![\s\S]))|\/\/.*|;.*|^# .*/gm;

const LLVM_DIRECTIVE =
  /^ ?\.(?:amdgcn_target|amdhsa_|amdgpu_|amd_(?:amdgpu|kernel_code)|hsa_code_object)|(?<!\w)\.amdgcn\.|elf64-amdgpu/im;
const SP3_CONSTRUCT = /^ ?(?:shader \w+ ?(?:$|asic|type)|(?:asic|wave_size) ?\( ?\w+ ?\)|type ?\( ?\w\w ?\))/m;
/** Many languages have these, so they count only beside AMDGPU instructions. */
const SP3_STATEMENT = /^ ?(?:var \w+ ?(?:=|$)|function \w+ ?(?:\(|$)|for var\b|end ?$)/m;
const GAS_DIRECTIVE = /^ ?\.(?:macro|set|text|globl|rept|if|include)\b/m;

const INSTRUCTION_FORMS = [
  /s_(?:endpgm|barrier|nop|waitcnt|wait_\w+|c?branch\w*)\b/,
  /(?:[sv]|ds|t?buffer|global|flat|scratch|image)_\w+ -?\|?(?:(?:[sva]|ttmp)(?:\d+\b|\[)|vcc|exec|m0\b|null\b|off\b)/,
  /[sv]_\w{1,40}_[biuf](?:16|24|32|64)\w{0,20} [^\s=:]/,
];
const AMDGPU_INSTRUCTION = new RegExp(
  `^ ?(?:[\\w.$]+: ?)?(?:${INSTRUCTION_FORMS.map((form) => form.source).join('|')})`,
  'im',
);

const FOREIGN_SIGNS = [
  /%(?:[re](?:[a-d]x|[sb]p|[sd]i|ip)|r\d+[dwb]?|[xyz]mm\d+)\b/,
  /^ ?\.(?:intel_syntax|att_syntax|code(?:16|32|64))\s/m,
  /^ ?\.(?:arch|cpu|thumb\w*|arm|syntax|eabi_attribute|fpu|option|attribute|abiversion)\s/m,
  /^ ?(?:mov|push|pop|lea|xor|add|sub|cmp) [re]?(?:[a-d]x|[sb]p|[sd]i)\b/im,
  /^ ?(?:ldr|str|ldp|stp|mov|add|sub|adrp|cmp|push|pop)\w{0,2} \{?(?:[xwr]\d+|sp|lr)\b/im,
  /^ ?(?:ret[ql]?|syscall|bx lr|blr|ecall) ?$/im,
];

/** `gas` is LLVM's syntax for AMDGPU, and `foreign` another processor's assembly. Without a sign there is no answer. */
export function recogniseDialect(text: string): 'gas' | 'sp3' | 'foreign' | undefined {
  if (LLVM_DIRECTIVE.test(codeIn(text.slice(0, GLANCE_CHARACTERS)))) return 'gas';
  const isLong = text.length > HEAD_CHARACTERS + TAIL_CHARACTERS;
  const head = codeIn(text.slice(0, isLong ? HEAD_CHARACTERS : undefined));
  if (LLVM_DIRECTIVE.test(head)) return 'gas';
  if (SP3_CONSTRUCT.test(head)) return 'sp3';
  if (AMDGPU_INSTRUCTION.test(head)) return SP3_STATEMENT.test(head) && !GAS_DIRECTIVE.test(head) ? 'sp3' : 'gas';
  if (FOREIGN_SIGNS.some((sign) => sign.test(head))) return 'foreign';
  const tail = isLong ? codeIn(text.slice(-TAIL_CHARACTERS)) : '';
  return LLVM_DIRECTIVE.test(tail) || AMDGPU_INSTRUCTION.test(tail) ? 'gas' : undefined;
}

function codeIn(text: string): string {
  return text.replace(LINE_ENDS, '\n').replace(COMMENTS, '').replace(BLANKS, ' ');
}
