/** YAML as it was written, before its scalars get their types. */

/** Lines count from the first of the block. */
export interface Position {
  readonly line: number;
  readonly column: number;
  readonly endColumn: number;
}

export type YamlNode = ScalarNode | ListNode | MapNode;

export interface ScalarNode {
  readonly kind: 'scalar';
  readonly text: string;
  /** It is quoted or tagged as a string. */
  readonly isString: boolean;
  readonly position: Position;
}

export interface ListNode {
  readonly kind: 'list';
  readonly items: readonly YamlNode[];
  readonly position: Position;
}

export interface MapNode {
  readonly kind: 'map';
  readonly members: ReadonlyMap<string, YamlNode>;
  readonly position: Position;
}

export interface Problem {
  readonly position: Position;
  readonly message: string;
}
