/** Where the bytes of a variable are. Optimised code may keep each part somewhere else, or nowhere. */

export type Piece = { readonly size: number } & (
  | { readonly kind: 'memory'; readonly space: number; readonly address: bigint }
  /** `register` is DWARF's number. Upstream clang gives no offset, and in a vector register means the lane at hand. */
  | { readonly kind: 'register'; readonly register: number; readonly offset: number; readonly namesLane: boolean }
  | { readonly kind: 'value'; readonly bytes: Uint8Array }
  | { readonly kind: 'missing'; readonly reason: string }
);

export const OPTIMIZED_OUT = 'optimized out';

/** The size of a piece that reaches as far as its memory does. */
export const UNBOUNDED = Number.POSITIVE_INFINITY;

export function missing(size: number, reason = OPTIMIZED_OUT): Piece {
  return { kind: 'missing', size, reason };
}

export function inMemory(space: number, address: bigint, size = UNBOUNDED): Piece {
  return { kind: 'memory', space, address: BigInt.asUintN(64, address), size };
}

export function ofValue(bytes: Uint8Array): Piece {
  return { kind: 'value', bytes, size: bytes.length };
}

export function sizeOfPieces(pieces: readonly Piece[]): number {
  return pieces.reduce((sum, piece) => sum + piece.size, 0);
}

/** Exactly `size` bytes from `offset` on. Those that the pieces don't reach are missing. */
export function slicePieces(pieces: readonly Piece[], offset: number, size: number): Piece[] {
  const parts: Piece[] = [];
  let [skipped, wanted] = [offset, size];
  for (const piece of pieces) {
    if (skipped < piece.size && (wanted > 0 || parts.length === 0)) {
      const taken = Math.min(piece.size - skipped, wanted);
      parts.push(slicePiece(piece, skipped, taken));
      wanted = taken === UNBOUNDED ? 0 : wanted - taken;
    }
    skipped = Math.max(0, skipped - piece.size);
  }
  return wanted > 0 ? [...parts, missing(wanted)] : parts;
}

function slicePiece(piece: Piece, offset: number, size: number): Piece {
  switch (piece.kind) {
    case 'memory':
      return inMemory(piece.space, piece.address + BigInt(offset), size);
    case 'register':
      return { ...piece, offset: piece.offset + offset, size };
    case 'value':
      return ofValue(piece.bytes.subarray(offset, offset + size));
    case 'missing':
      return { ...piece, size };
  }
}
