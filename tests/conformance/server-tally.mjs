// Scores one run of the server scenarios, and ends with "N passed, N failed".
// Usage: node server-tally.mjs REVISION RESULTS_DIR
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

// Assent declares no deprecated feature, to servers or to apps, so these cannot be met.
const DEPRECATED = {
  'logging-set-level': 'logging',
  'tools-call-with-logging': 'logging',
  'tools-call-sampling': 'sampling',
  'input-required-result-basic-sampling': 'sampling',
  'input-required-result-capability-check': 'sampling',
  'input-required-result-basic-list-roots': 'roots',
  'input-required-result-multiple-input-requests': 'sampling and roots',
};

const [revision, results] = process.argv.slice(2);
const suite = new URL('../peers/node_modules/@modelcontextprotocol/conformance/', import.meta.url);
const requirements = readFileSync(new URL(`requirements/${revision}.yaml`, suite), 'utf8');
const scenarios = requirements.split(/^server:$/m)[1].split(/^client:$/m)[0].match(/(?<=^ +- )\S+/gm);

const totals = { passed: 0, failed: 0, checks: 0 };
for (const scenario of scenarios) {
  if (DEPRECATED[scenario]) {
    console.log(`left out  ${scenario}: it needs ${DEPRECATED[scenario]}, which the protocol has deprecated`);
    continue;
  }
  const folder = readdirSync(results).find((name) => name.replace(/-\d{4}-\d\d-\d\dT.*/, '') === `server-${scenario}`);
  const checks = folder ? JSON.parse(readFileSync(join(results, folder, 'checks.json'), 'utf8')) : [];
  const met = checks.filter(({ status }) => status === 'SUCCESS').length;
  const missed = checks.filter(({ status }) => status === 'FAILURE' || status === 'WARNING');
  // A scenario in which nothing was checked proves nothing.
  const verdict = met > 0 && missed.length === 0 ? 'passed' : 'failed';
  totals[verdict] += 1;
  totals.checks += met;
  if (verdict === 'failed') console.log(`FAILED    ${scenario}`);
  for (const { id, errorMessage } of missed) console.log(`          ${id}: ${errorMessage}`);
}
console.log(`Server, ${revision}, ${totals.checks} checks met: ${totals.passed} passed, ${totals.failed} failed`);
