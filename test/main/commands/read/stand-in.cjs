// Plays a model's program, in the protocol of the name that it is started by. It logs each call, and takes its
// steps from script.json: for each test file a list, of which the last repeats.
const fs = require('node:fs');
const path = require('node:path');

const [, , home, name, ...args] = process.argv;
const prompt = fs.readFileSync(0, 'utf8');
const file = /^file: (.*)$/m.exec(prompt)[1];
const script = JSON.parse(fs.readFileSync(path.join(home, 'script.json'), 'utf8'));
const steps = script[file] ?? script['*'];
const step = steps[Math.min(claimTurn(), steps.length - 1)];
const reply = typeof step.reply === 'string' ? step.reply : JSON.stringify(step.reply);

/** Reads of one file can run at once, so each takes its turn by being the first to make a file. */
function claimTurn() {
  const call = { name, args, file, prompt, pid: process.pid, cwd: process.cwd(), entries: fs.readdirSync('.') };
  const switches = ['SAFE_MODE', 'DISABLE_ATTACHMENTS'].filter((each) => process.env[`CLAUDE_CODE_${each}`] === '1');
  const draft = path.join(home, `${process.pid}.draft`);
  fs.writeFileSync(draft, JSON.stringify({ ...call, model: process.env.USELESS_MODEL, switches }));
  for (let turn = 0; ; turn++) {
    try {
      fs.linkSync(draft, path.join(home, 'calls', `${encodeURIComponent(file)}.${turn}.json`));
      return turn;
    } catch (error) {
      if (error.code !== 'EEXIST') throw error;
    }
  }
}

const say = (message) => console.log(JSON.stringify(message));
const protocols = {
  claude() {
    if (!args.includes('-p')) throw new Error('this would be an interactive session');
    if (args[args.indexOf('--output-format') + 1] !== 'json') return console.log(reply);
    say({ type: 'result', subtype: 'success', is_error: Boolean(step.fail), result: step.fail ?? reply });
  },
  codex() {
    if (args[0] !== 'exec' || !args.includes('--skip-git-repo-check'))
      throw new Error('Not inside a trusted directory');
    console.error('Reading prompt from stdin...');
    if (!args.includes('--json')) return console.log(reply);
    say({ type: 'thread.started', thread_id: '1' });
    say({ type: 'error', message: 'Reconnecting... 1/5' });
    say({ type: 'item.completed', item: { type: 'reasoning', text: 'Thinking' } });
    if (step.fail) return say({ type: 'turn.failed', error: { message: step.fail } });
    say({ type: 'item.completed', item: { type: 'agent_message', text: reply } });
    say({ type: 'turn.completed', usage: {} });
  },
  model() {
    console.error(step.fail ?? '{"progress": 1}');
    if (!step.fail) console.log(reply);
  },
};

if (reply !== undefined || step.fail) protocols[name]();
if (step.fail) process.exitCode = 1;
if (step.hang) {
  fs.writeFileSync(path.join(home, 'hanging'), '');
  setInterval(() => {}, 1000);
}
