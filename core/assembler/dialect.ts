/** Tells from a file's content whose assembly it is. It needs no tables, so the extension can call it as files open. */

/** The head of a file is enough, but llc states its target last. */
const HEAD_CHARACTERS = 200_000;
const TAIL_CHARACTERS = 20_000;

const COMMENTS = /\/\*[\s\S]*?(?:\*\/|$)|\/\/.*|^[^\S\n]*(?:;|#[^\S\n]).*/gm;

const LLVM_DIRECTIVE =
  /^[^\S\n]*\.(?:amdgcn_target|amdhsa_|amdgpu_|amd_(?:amdgpu|kernel_code)|hsa_code_object)|(?<!\w)\.amdgcn\.|elf64-amdgpu/im;
const SP3_CONSTRUCT =
  /^[^\S\n]*(?:shader[^\S\n]+\w+[^\S\n]*(?:$|;|asic|type)|(?:asic|wave_size)[^\S\n]*\([^\S\n]*\w+[^\S\n]*\)|type[^\S\n]*\([^\S\n]*\w\w[^\S\n]*\))/m;
/** Many languages have these, so they count only beside AMDGPU instructions. */
const SP3_STATEMENT =
  /^[^\S\n]*(?:var[^\S\n]+\w+[^\S\n]*(?:=|$)|function[^\S\n]+\w+[^\S\n]*(?:\(|$)|for[^\S\n]+var\b|end[^\S\n]*$)/m;
const GAS_DIRECTIVE = /^[^\S\n]*\.(?:macro|set|text|globl|rept|if|include)\b/m;

const AMDGPU_INSTRUCTION =
  /^[^\S\n]*(?:[\w.$]+:[^\S\n]*)?(?:s_(?:endpgm|barrier|nop|waitcnt|wait_\w+|c?branch\w*)\b|(?:[sv]|ds|buffer|tbuffer|global|flat|scratch|image)_\w+[^\S\n]+-?\|?(?:(?:[sva]|ttmp)(?:\d+\b|\[)|vcc|exec|m0\b|null\b|off\b)|[sv]_\w+_[biuf](?:16|24|32|64)\w*[^\S\n]+[^\s=:])/im;

const FOREIGN_SIGNS = [
  /%(?:[re](?:[a-d]x|[sb]p|[sd]i|ip)|r\d+[dwb]?|[xyz]mm\d+)\b/,
  /^[^\S\n]*\.(?:intel_syntax|att_syntax|code(?:16|32|64)|arch|cpu|thumb\w*|arm|syntax|eabi_attribute|fpu|option|attribute|abiversion)\s/m,
  /^[^\S\n]*(?:mov|push|pop|lea|xor|add|sub|cmp)[^\S\n]+[re]?(?:[a-d]x|[sb]p|[sd]i)\b/im,
  /^[^\S\n]*(?:ldr|str|ldp|stp|mov|add|sub|adrp|cmp|push|pop)\w{0,2}[^\S\n]+\{?(?:[xwr]\d+|sp|lr)\b/im,
  /^[^\S\n]*(?:ret[ql]?|syscall|bx lr|blr|ecall)[^\S\n]*$/im,
];

/** `gas` is LLVM's syntax for AMDGPU, and `foreign` another processor's assembly. Without a sign there is no answer. */
export function recogniseDialect(text: string): 'gas' | 'sp3' | 'foreign' | undefined {
  const isLong = text.length > HEAD_CHARACTERS + TAIL_CHARACTERS;
  const head = text.slice(0, isLong ? HEAD_CHARACTERS : undefined).replace(COMMENTS, '');
  if (LLVM_DIRECTIVE.test(head)) return 'gas';
  if (SP3_CONSTRUCT.test(head)) return 'sp3';
  if (AMDGPU_INSTRUCTION.test(head)) return SP3_STATEMENT.test(head) && !GAS_DIRECTIVE.test(head) ? 'sp3' : 'gas';
  if (FOREIGN_SIGNS.some((sign) => sign.test(head))) return 'foreign';
  const tail = isLong ? text.slice(-TAIL_CHARACTERS) : '';
  return LLVM_DIRECTIVE.test(tail) || AMDGPU_INSTRUCTION.test(tail) ? 'gas' : undefined;
}
