import { INCLUDE_FOLDER } from './compile';

/** HIP's headers, wherever they were installed; clang's own; and the C++ library's. */
const LIBRARY_FOLDER = /[\\/](?:include[\\/](?:hip|c\+\+)|clang[\\/][\d.]+[\\/]include)[\\/]/;

/** Whether a file that debug information names comes with the tools, and so is none of the user's. */
export function isLibraryFile(path: string): boolean {
  return path.startsWith(INCLUDE_FOLDER) || LIBRARY_FOLDER.test(path);
}
