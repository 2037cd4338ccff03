import type { Format, XmlElement } from '../report.js';

export const readPytest: Format<XmlElement> = () => null;
