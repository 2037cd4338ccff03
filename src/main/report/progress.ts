/** Work that ends sooner than this shows nothing. */
const QUIET_MS = 700;
const REDRAW_MS = 100;

type Stream = Pick<NodeJS.WriteStream, 'isTTY' | 'columns' | 'write'>;

/** Keeps one line of a terminal up to date while `work` runs, and leaves it blank. */
export async function withProgress<Result>(
  work: (show: (status: string) => void) => Promise<Result>,
  stream: Stream = process.stderr,
): Promise<Result> {
  if (!stream.isTTY || process.env.TERM === 'dumb') return work(() => {});
  let status = '';
  let drawn = '';
  const draw = (text: string) => {
    // A line that wrapped could not be taken back.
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
