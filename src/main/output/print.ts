/** What a command writes to stdout and stderr: its report, warnings and progress. */
import { pipeline } from 'node:stream/promises';
import { type Pieces, written } from '../system/write-output.js';
import { inertLine } from './inert.js';

/** One line on stderr. */
export function warn(message: string): void {
  console.error(inertLine(`useless: ${message}`));
}

export function print(pieces: Pieces): Promise<void> {
  return written('the report', pipeline(pieces, process.stdout, { end: false }));
}

/** Work that ends sooner than this shows nothing. */
const QUIET_MS = 700;
const REDRAW_MS = 100;
const LOG_EVERY_MS = 60_000;

type Work<Result> = (show: (status: string) => void) => Promise<Result>;
type Stream = Pick<NodeJS.WriteStream, 'isTTY' | 'columns' | 'write'>;

/** Keeps one line of a terminal up to date while `work` runs, and leaves it blank. */
export async function withProgress<Result>(work: Work<Result>, stream: Stream = process.stderr): Promise<Result> {
  if (!canRedraw(stream)) return work(() => {});
  let status = '';
  let drawn = '';
  const draw = (text: string) => {
    // Truncated, because a carriage return cannot erase a line that has wrapped.
    if (text !== drawn) stream.write(`\r${text.slice(0, (stream.columns || 80) - 1)}\x1b[K`);
    drawn = text;
  };
  let timer = setTimeout(() => {
    timer = setInterval(() => draw(status), REDRAW_MS);
  }, QUIET_MS);
  try {
    return await work((text) => {
      status = text;
    });
  } finally {
    clearTimeout(timer);
    draw('');
  }
}

/** Progress for long runs. Where a line cannot be redrawn, as in a CI log, it prints a new one each minute. */
export async function withLoggedProgress<Result>(work: Work<Result>, stream: Stream = process.stderr): Promise<Result> {
  if (canRedraw(stream)) return withProgress(work, stream);
  let status = '';
  const timer = setInterval(
    () => status && stream.write(`${inertLine(`useless: progress: ${status}`)}\n`),
    LOG_EVERY_MS,
  );
  try {
    return await work((text) => {
      status = text;
    });
  } finally {
    clearInterval(timer);
  }
}

function canRedraw(stream: Stream): boolean {
  return stream.isTTY && process.env.TERM !== 'dumb';
}

/** `about 40 s left`, `about 3 h 19 min left`. */
export function timeLeft(ms: number): string {
  return `about ${roughly(ms)} left`;
}

function roughly(ms: number): string {
  if (ms < 90_000) return `${Math.ceil(ms / 1000)} s`;
  const minutes = Math.round(ms / 60_000);
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
