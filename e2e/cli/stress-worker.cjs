// usage: stress-worker.cjs CLI NAME CTX_PATH
// Runs the built CLI's commands in a loop, and prints what each one answered. A process for each command would spend
// its life starting up, and a kill would seldom meet a write.
const events = require('node:events');
const { writeSync } = require('node:fs');
const path = require('node:path');

const [cli, name, ctxPath] = process.argv.slice(2);

function tell(message) {
  writeSync(1, `${JSON.stringify(message)}\n`);
}

async function run(...args) {
  let output = '';
  process.exitCode = 0;
  process.stdout.write = (text) => (output += text);
  process.stdout.removeAllListeners('error');
  process.argv = [process.execPath, cli, ...args, '--json'];
  delete require.cache[require.resolve(cli)];
  setImmediate(() => require(cli));
  await events.once(process, 'beforeExit');
  if (process.exitCode !== 0) throw new Error(`${args.join(' ')}: ${output}`);
  return JSON.parse(output);
}

async function work() {
  for (let round = 0; ; round++) {
    const { context_receipt, context_receipt_error } = await run('inject', '--request', 'invoices', '--session', name);
    if (!context_receipt) throw new Error(context_receipt_error);
    const { receipt_id: receipt, facts } = context_receipt;
    tell({ served: receipt });
    await run('usage', '--receipt', receipt, '--cite', facts[0].id);
    tell({ reported: receipt });
    const gotcha = `Worker ${name} finished round ${round}.`;
    const { id } = await run('remember', gotcha, '--path', path.join(ctxPath, '..'), '--session', name);
    tell({ proposed: id });
    await run('apply', id);
    tell({ applied: id });
  }
}

work().catch((error) => {
  console.error(error.message);
  process.exit(1);
});
