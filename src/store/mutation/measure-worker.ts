import { runAsWorker } from 'synckit';
import { measure } from './measure.js';

runAsWorker(measure);
