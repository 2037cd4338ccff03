/** What an MSBuild project file says about its tests. No condition is evaluated, and no import but the usual two followed. */
import { createRequire } from 'node:module';
import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Checkout } from '../checkout.js';
import { foldersAbove, textOrEmpty } from '../text.js';

export interface CSharpProject {
  manifest: string;
  /** The project refers to a test framework, or calls itself a test project. */
  hasTests: boolean;
  /** The test framework, if it refers to just one. */
  runner: string | undefined;
  /** True for a file that it takes in by name or wildcard, false for one that it removes, else undefined. */
  lists(path: string): boolean | undefined;
  /** Every file below its folder is compiled unless it is removed. */
  takesFolder: boolean;
  /** The project may compile files from outside its folder. */
  linksFiles: boolean;
  /** The project refers to another project, so the code under test is there and not among its own files. */
  testsOthers: boolean;
}

/** A `Compile` item: a path or wildcard that is added to the sources, with exceptions, or removed from them. */
interface Item {
  path: string;
  compiles: boolean;
  but: string[];
}

interface Element {
  name: string;
  attributes: Record<string, string | undefined>;
  text: string;
  /** The element, or one around it, has a condition. */
  isConditional: boolean;
}

const RUNNERS: [string, RegExp][] = [
  ['xunit', /^xunit(?:\.v3(?:\.mtp.*)?)?(?:\.core)?(?:,|$)/i],
  ['nunit', /^NUnit(?:Lite|\.Framework)?(?:,|$)/i],
  ['mstest', /^(?:MSTest(?:\.TestFramework|\.Sdk)?(?:[,/]|$)|Microsoft\.VisualStudio\.QualityTools\.UnitTest)/i],
  ['tunit', /^TUnit(?:\.Engine|\.Core)?$/i],
  ['fixie', /^Fixie\b/i],
  ['mspec', /^Machine\.Specifications(?:,|$)/i],
  ['nspec', /^NSpec(?:,|$)/i],
];
const TEST_HOST = /^(?:Microsoft\.NET\.Test\.Sdk|xunit\.runner\.\w+|NUnit3TestAdapter|MSTest\.TestAdapter)$/i;

/** Reads the project files of a checkout, and those that they share once. */
export function projectReader(checkout: Checkout): (manifest: string) => CSharpProject {
  const read = new Map<string, Element[]>();
  const elementsAt = (path: string | undefined): Element[] => {
    if (path === undefined) return [];
    if (!read.has(path)) read.set(path, elementsOf(textOrEmpty(checkout, path)));
    return read.get(path) as Element[];
  };
  return (manifest) => {
    const nearest = (name: string) =>
      foldersAbove(manifest)
        .map((folder) => posix.join(folder, name))
        .find((path) => checkout.files.has(path));
    const own = elementsAt(manifest);
    const [before, after] = ['props', 'targets'].map((kind) => elementsAt(nearest(`Directory.Build.${kind}`)));
    // A shared file picks out the test projects by a condition.
    const applies = ({ isConditional }: Element) => !isConditional;
    return projectOf(manifest, [...(before ?? []).filter(applies), ...own, ...(after ?? []).filter(applies)]);
  };
}

function projectOf(manifest: string, elements: Element[]): CSharpProject {
  const property = (name: string) => elements.findLast((each) => each.name === name && !each.isConditional)?.text;
  const sdks = elements.flatMap(({ name, attributes }) => attributes[name === 'Sdk' ? 'Name' : 'Sdk'] ?? []);
  const references = elements.filter(({ name }) => /^(?:Package)?Reference$/.test(name));
  const packages = [...sdks, ...references.flatMap(({ attributes }) => attributes.Include ?? [])];
  const runners = RUNNERS.filter(([, names]) => packages.some((name) => names.test(name))).map(([runner]) => runner);

  const folder = posix.dirname(manifest);
  const excludes = elements.filter(({ name, isConditional }) => name === 'DefaultItemExcludes' && !isConditional);
  const items: Item[] = [
    ...excludes.flatMap(({ text }) => pathsOf(text, folder)).map((path) => ({ path, compiles: false, but: [] })),
    ...elements.filter(({ name }) => name === 'Compile').flatMap((element) => itemsOf(element, folder)),
  ];

  const isOff = (name: string) => property(name)?.toLowerCase() === 'false';
  const saysSo = property('IsTestProject')?.toLowerCase() === 'true';
  return {
    manifest,
    hasTests: saysSo || runners.length > 0 || packages.some((name) => TEST_HOST.test(name)),
    runner: runners.length === 1 ? runners[0] : undefined,
    lists: listerOf(items),
    linksFiles: items.some(({ path, compiles }) => compiles && !path.startsWith(`${folder.toLowerCase()}/`)),
    testsOthers: elements.some(({ name }) => name === 'ProjectReference'),
    takesFolder:
      !isOff('EnableDefaultCompileItems') &&
      !isOff('EnableDefaultItems') &&
      (sdks.length > 0 || !elements.some(({ name }) => name === 'Compile')),
  };
}

function itemsOf({ attributes: { Include, Exclude, Remove }, isConditional }: Element, folder: string): Item[] {
  // What only some builds remove, the others compile.
  const removed = isConditional ? [] : pathsOf(Remove, folder);
  return [
    ...removed.map((path) => ({ path, compiles: false, but: [] })),
    ...pathsOf(Include, folder).map((path) => ({ path, compiles: true, but: pathsOf(Exclude, folder) })),
  ];
}

/** In lower case, since MSBuild ignores case. A path with any other property in it is dropped. */
function pathsOf(written: string | undefined, folder: string): string[] {
  return (written ?? '')
    .replaceAll('\\', '/')
    .split(';')
    .map((each) => each.trim().replace(/^\$\(MSBuildProjectDirectory\)\//, ''))
    .filter((each) => each !== '' && !/[$@]\(/.test(each))
    .map((each) => posix.join(folder, each).toLowerCase());
}

/** The last item that fits a file decides. An old project names each of its files, so those are looked up. */
function listerOf(items: Item[]): CSharpProject['lists'] {
  const named = new Map(items.map(({ path }, index) => [path, index]));
  const wildcards = items.flatMap(({ path, but }, index) => {
    if (!/[*?]/.test(path)) return [];
    // MSBuild knows only `*`, `**` and `?`.
    const [glob = '', ...ignore] = [path, ...but].map((each) => each.replace(/[()[\]{}!+@|]/g, '\\$&'));
    return { index, fits: picomatch(glob, { dot: true, ignore }) };
  });
  return (file) => {
    const path = file.toLowerCase();
    const wildcard = wildcards.findLast(({ fits }) => fits(path));
    return items[Math.max(named.get(path) ?? -1, wildcard?.index ?? -1)]?.compiles;
  };
}

type XmlNode = Record<string, unknown>;

/** A project file's elements in document order; none if it is not XML. */
function elementsOf(text: string): Element[] {
  // Loaded on first use, since most repositories have no project file.
  const { XMLParser } = createRequire(import.meta.url)('fast-xml-parser') as typeof import('fast-xml-parser');
  const options = { preserveOrder: true, ignoreAttributes: false, attributeNamePrefix: '', parseTagValue: false };
  try {
    return flattened(new XMLParser({ ...options, processEntities: false }).parse(text), false);
  } catch {
    return [];
  }
}

function flattened(nodes: XmlNode[], isUnderCondition: boolean): Element[] {
  return nodes.flatMap((node) => {
    const [name, children] = Object.entries(node).find(([, value]) => Array.isArray(value)) ?? [];
    if (name === undefined) return [];
    const attributes = (node[':@'] ?? {}) as Element['attributes'];
    const isConditional = isUnderCondition || 'Condition' in attributes || name === 'Choose' || name === 'Target';
    const text = String((children as XmlNode[])[0]?.['#text'] ?? '');
    return [{ name, attributes, text, isConditional }, ...flattened(children as XmlNode[], isConditional)];
  });
}
