import type { Gate } from '../../shared/facts.js';
import { MACHINE_PATH } from '../analysis/paths.js';
import type { SwiftFile } from './file.js';
import { flatten, type Node } from './parse.js';
import { stringOf } from './syntax.js';

const NEEDS_SOMETHING =
  /\b(?:environment|getenv|env|file exists|is executable|which|find executable|(?:gpu|mtl|metal|cuda|mlx|ffmpeg|ffprobe|docker)s?|home directory|installed|api key)\b/;
const SAYS_MISSING = /\b(?:gpu|metal|cuda|ffmpeg|docker|install(?:ed)?|opt in|model (?:root|files?|weights)|on path)\b/;
const OPT_IN = /\b[A-Z][A-Z\d]*_[A-Z\d_]+=|\b[Ss]et [A-Z][A-Z\d]*_/;
/** A test that is skipped on a build server, or on request, still runs by default. */
const BUILD_SERVER = /\b(?:ci|swiftci|github actions)\b/;
const OPT_OUT = /^(?:[A-Z\d]+_)*(?:SKIP|DISABLE)_/;

/** What a skip depends on, from its condition and all that feeds it, or else from how it is worded. */
export function gateKindOf(condition: Node[], wording: Node[], file: SwiftFile): Gate['on'] {
  const trail = file.trail(condition);
  const strings = trail.flatMap((node) => stringOf(node) ?? []);
  // Everyone has a home directory to put a model in, but not someone else's.
  if (strings.some((text) => MACHINE_PATH.test(text) && !text.startsWith('~'))) return 'machine';
  const words = wordsOf(trail);
  if (BUILD_SERVER.test(words) || strings.some((text) => OPT_OUT.test(text))) return 'platform';
  if (NEEDS_SOMETHING.test(words)) return 'dependency';
  if (
    condition.every(({ kind }) => kind === 'directive') ||
    trail.some(({ text }) => /^#(?:un)?available$/.test(text))
  ) {
    return 'platform';
  }
  const message = flatten(wording);
  return SAYS_MISSING.test(wordsOf(message)) || message.some(({ text }) => OPT_IN.test(text))
    ? 'dependency'
    : 'platform';
}

/** `hasGPUDevice` becomes `has gpu device`. */
function wordsOf(nodes: Node[]): string {
  const text = nodes.flatMap(({ kind, text }) => (kind === 'name' || kind === 'string' ? text : [])).join(' ');
  return (text.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []).join(' ').toLowerCase();
}
