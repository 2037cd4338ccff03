import type { Format, XmlElement } from '../report.js';

export const readTrx: Format<XmlElement> = () => null;
