import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { InputError } from '../../../shared/errors.js';
import { oneLine } from '../../system/read-input.js';
import { WHAT, type XmlElement } from './report.js';

/** In document order, a node is `{ tag: children, ':@': attributes }`, or `{ '#text': text }`. */
type OrderedNode = Record<string, unknown>;

const parser = new XMLParser({
  preserveOrder: true,
  ignoreAttributes: false,
  attributeNamePrefix: '',
  ignoreDeclaration: true,
  ignorePiTags: true,
  parseTagValue: false,
  // Also what decodes `&#xE9;`, which mocha writes for an accent.
  htmlEntities: true,
});

/** The root element. Whatever a runner printed after it is ignored. */
export function parseXml(text: string, path: string): XmlElement | undefined {
  const rootTag = /<([\w:]+)/.exec(text)?.[1];
  const closing = `</${rootTag}>`;
  const xml = text.includes(closing) ? text.slice(0, text.lastIndexOf(closing) + closing.length) : text;
  try {
    const verdict = XMLValidator.validate(xml);
    if (verdict === true) return elementsOf(parser.parse(xml))[0];
    throw new Error(
      xml.includes(closing) ? `${oneLine(verdict.err.msg)} (line ${verdict.err.line})` : 'it is cut short',
    );
  } catch (error) {
    throw new InputError(`the ${WHAT} ${path} is not valid XML: ${oneLine((error as Error).message)}.`);
  }
}

function elementsOf(nodes: OrderedNode[]): XmlElement[] {
  return nodes.flatMap(({ ':@': attributes = {}, ...node }) =>
    Object.entries(node)
      .filter(([, children]) => Array.isArray(children))
      .map(([tag, children]) => ({
        tag,
        attributes: attributes as XmlElement['attributes'],
        children: elementsOf(children as OrderedNode[]),
      })),
  );
}
