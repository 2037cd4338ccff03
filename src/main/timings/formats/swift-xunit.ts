import type { Format, XmlElement } from '../report.js';

export const readSwiftXunit: Format<XmlElement> = () => null;
