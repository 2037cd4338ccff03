/**
 * What the pool loads in each thread. Piscina would `require` the ES module itself, and Node aborts the whole process
 * when a thread is ended during such a `require`, as it is after a run that had nothing to parse.
 */
const loading = import('./thread.js');

module.exports = async (task: import('./thread.js').Task): Promise<string> => (await loading).default(task);
