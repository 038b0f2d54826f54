// Colours for code. The grammars are large, so this module loads with the first block that names a language.
import { common, createLowlight } from "lowlight";

const lowlight = createLowlight(common);

export type Piece = ReturnType<typeof lowlight.highlight>["children"][number];

export function highlight(language: string, text: string): Piece[] | undefined {
  return lowlight.registered(language) ? lowlight.highlight(language, text).children : undefined;
}
