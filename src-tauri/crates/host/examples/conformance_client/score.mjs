// Scores what the suite left in a results folder: node score.mjs FOLDER REVISION...
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

const REQUIREMENTS = 'tests/peers/node_modules/@modelcontextprotocol/conformance/requirements';
// The suite passes a client that stops half-way, which is right only where the server is at fault.
const MUST_GIVE_UP = /scope-retry-limit|mismatch|iss-(supported-missing|wrong-issuer|unexpected|normalized)/;
const [results, ...revisions] = process.argv.slice(2);

/** @returns {string[]} The client scenarios that the suite scores for `revision`. */
function scored(/** @type {string} */ revision) {
  const list = readFileSync(join(REQUIREMENTS, `${revision}.yaml`), 'utf8').match(/^client:\n((?: .*\n)+)/m)[1];
  return [...list.matchAll(/^ +- (\S+)/gm)].map((match) => match[1]);
}

/** @returns {string} A file of one scenario's results, or '' if the scenario left none. */
function read(/** @type {string} */ run, /** @type {string} */ scenario, /** @type {string} */ file) {
  const parent = join(results, run, dirname(scenario));
  const named = (/** @type {string} */ folder) => folder.replace(/-\d{4}-\d\d-\d\dT.*$/, '') === basename(scenario);
  const path = join(parent, (existsSync(parent) && readdirSync(parent).find(named)) || '.', file);
  return existsSync(path) ? readFileSync(path, 'utf8') : '';
}

const totals = { passed: 0, failed: 0 };
function report(/** @type {boolean} */ passed, /** @type {string} */ line) {
  totals[passed ? 'passed' : 'failed'] += 1;
  console.log(`${passed ? 'ok    ' : 'FAILED'} ${line}`);
}

for (const revision of revisions) {
  for (const scenario of scored(revision)) {
    const checks = JSON.parse(read(revision, scenario, 'checks.json') || '[]');
    const good = checks.filter((check) => check.status === 'SUCCESS');
    const bad = checks.filter((check) => ['FAILURE', 'WARNING'].includes(check.status));
    const error = read(revision, scenario, 'stderr.txt').trim();
    const faults = bad.map((check) => `; ${check.id}: ${check.status}`);
    if (MUST_GIVE_UP.test(scenario) !== Boolean(error)) faults.push(`; ${error || 'the client did not give up'}`);
    report(good.length > 0 && faults.length === 0, `${revision} ${scenario} (${good.length} checks${faults.join('')})`);
  }

  // This scenario's server records whether any tool was called.
  const run = `${revision}-denied`;
  const denied = read(run, 'tools_call', 'stdout.txt').match(/^denied: /gm)?.length ?? 0;
  const silent = read(run, 'tools_call', 'checks.json').includes('Tool was not called by client');
  report(denied > 0 && silent, `${revision} deny all (${denied} denied, ${silent ? '0 calls' : 'a call'} arrived)`);
}

if (totals.failed > 0) console.log(`The suite's own output is in ${results}.`);
console.log(`${totals.passed} passed, ${totals.failed} failed`);
process.exitCode = totals.failed > 0 ? 1 : 0;
