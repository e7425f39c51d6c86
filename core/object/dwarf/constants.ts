/** The numbers of DWARF's tags, attributes and line programs, as far as we read them. */

export const Tag = {
  arrayType: 0x01,
  classType: 0x02,
  enumerationType: 0x04,
  formalParameter: 0x05,
  lexicalBlock: 0x0b,
  member: 0x0d,
  pointerType: 0x0f,
  referenceType: 0x10,
  structureType: 0x13,
  subroutineType: 0x15,
  typedef: 0x16,
  unionType: 0x17,
  inheritance: 0x1c,
  inlinedSubroutine: 0x1d,
  subrangeType: 0x21,
  baseType: 0x24,
  constType: 0x26,
  enumerator: 0x28,
  subprogram: 0x2e,
  templateTypeParameter: 0x2f,
  templateValueParameter: 0x30,
  variable: 0x34,
  volatileType: 0x35,
  restrictType: 0x37,
  namespace: 0x39,
  rvalueReferenceType: 0x42,
  atomicType: 0x47,
} as const;

export const Attribute = {
  location: 0x02,
  name: 0x03,
  byteSize: 0x0b,
  bitOffset: 0x0c,
  bitSize: 0x0d,
  lineTable: 0x10,
  lowPc: 0x11,
  highPc: 0x12,
  language: 0x13,
  compilationFolder: 0x1b,
  constantValue: 0x1c,
  producer: 0x25,
  upperBound: 0x2f,
  abstractOrigin: 0x31,
  addressClass: 0x33,
  count: 0x37,
  memberLocation: 0x38,
  declarationFile: 0x3a,
  declarationLine: 0x3b,
  declaration: 0x3c,
  encoding: 0x3e,
  frameBase: 0x40,
  specification: 0x47,
  type: 0x49,
  ranges: 0x55,
  callFile: 0x58,
  callLine: 0x59,
  dataBitOffset: 0x6b,
  enumClass: 0x6d,
  linkageName: 0x6e,
  stringOffsetsBase: 0x72,
  addressesBase: 0x73,
  rangeListsBase: 0x74,
  allCallSites: 0x7a,
  alignment: 0x88,
  locationListsBase: 0x8c,
  gnuVector: 0x2107,
  gnuAllCallSites: 0x2117,
  llvmAddressSpace: 0x3e10,
} as const;

export const Encoding = {
  boolean: 2,
  float: 4,
  signed: 5,
  signedCharacter: 6,
  unsigned: 7,
  unsignedCharacter: 8,
  unicode: 16,
} as const;

/** C++ in its editions from 1998 to 2023, and HIP. */
export const CPP_LANGUAGES: readonly number[] = [0x04, 0x19, 0x1a, 0x21, 0x2a, 0x2b, 0x3a, 0x30];

/** As AMDGPU numbers them. A `wave` address counts through the private memory of all lanes, interleaved by dword. */
export const AddressSpace = { global: 0, generic: 1, local: 3, lane: 5, wave: 6 } as const;

export const LineOpcode = {
  extended: 0,
  copy: 1,
  advancePc: 2,
  advanceLine: 3,
  setFile: 4,
  setColumn: 5,
  negateStatement: 6,
  constantAddPc: 8,
  fixedAdvancePc: 9,
  setPrologueEnd: 10,
} as const;

export const ExtendedLineOpcode = { endSequence: 1, setAddress: 2 } as const;

/** The fields of a version 5 list of files or folders. */
export const LineContent = { path: 1, folder: 2 } as const;
