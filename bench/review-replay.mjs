// Reviews each of the last 100 commits that touch a repository's tests. Prints one line of JSON for each commit.
// Usage: USELESS_CORPUS=folder node bench/review-replay.mjs hono express repomix flask > replay.jsonl
import { withPool } from '../dist/main/pipeline/pool.js';
import { checkOut, git, review, withClone } from './reviewing.mjs';

const COMMITS = 100;
const TESTS = ['test', 'tests', '*.test.*', '*.spec.*'];

await withPool({ jobs: 1 }, async (extract) => {
  for (const repo of process.argv.slice(2)) {
    await withClone(repo, async (root) => {
      const commits = git(root, 'rev-list', '--no-merges', `-${COMMITS}`, 'HEAD', '--', ...TESTS).match(/\w+/g) ?? [];
      let gated = 0;
      for (const commit of commits) {
        checkOut(root, commit);
        const { changes, unread } = await review(extract, root, `${commit}~`);
        if (changes.some(({ gates }) => gates)) gated++;
        console.log(JSON.stringify({ repo, commit, changes, unread }));
      }
      console.error(`${repo}: ${gated} of ${commits.length} commits gate`);
    });
  }
});
