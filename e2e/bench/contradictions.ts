// usage: npm run bench -- contradictions FOLDER
// FOLDER has one folder for each repository, with its AGENTS.md or CLAUDE.md. A team's own rules seldom contradict each
// other, so each pair that is flagged within a repository is printed, to be read as a likely mistake.
// Rules are then turned round mechanically, to count how many of those are noticed.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { clashBetween, readRule, type Rule } from '#features/review/changes/neighbours/opposites';
import { sourceAt } from '#memory/sources/formats';
import { readSource } from '#memory/sources/read-source';
import { contextForbids } from '#memory/sources/stance';
import { clip, oneLine } from '#platform/text';

const [folder] = process.argv.slice(2);
if (!folder) throw new Error('Name a folder of repositories.');

const TURNS: Record<string, [RegExp, (found: string) => string]> = {
  'never to always': [/^(?:never|do not|don't)\b/i, () => 'Always'],
  'always to never': [/^always\b/i, () => 'Never'],
  'another number': [/(?<= )\d+(?= [a-z])/, (number) => String(Number(number) + 1)],
};

function rulesOf(repository: string): Rule[] {
  const facts = ['AGENTS.md', 'CLAUDE.md'].flatMap((name) => {
    const [source, path] = [sourceAt(name), join(repository, name)];
    return source && existsSync(path) ? readSource(source, readFileSync(path)).facts : [];
  });
  const rules = facts.map(({ fact: { context, content } }) => ({ context, content }));
  return [...new Map(rules.map((rule) => [JSON.stringify(rule), rule])).values()];
}

const shown = ({ context, content }: Rule): string => `    [${clip(context, 80)}] ${clip(oneLine(content), 300)}`;
const totals = { repositories: 0, rules: 0, pairs: 0, flagged: 0, flaggedWithoutHeading: 0 };
const noticed = Object.fromEntries(Object.keys(TURNS).map((name) => [name, { tried: 0, noticed: 0 }]));
for (const name of readdirSync(folder)) {
  const rules = rulesOf(join(folder, name));
  totals.repositories += Number(rules.length > 0);
  totals.rules += rules.length;
  const readings = rules.map(readRule);
  for (const [index, rule] of rules.entries()) {
    // An agent's proposal often has no heading to say what it is about. One that forbids is part of the rule.
    const bare = readRule({ context: contextForbids(rule.context) ? rule.context : '', content: rule.content });
    for (const [at, other] of rules.slice(0, index).entries()) {
      const [asWritten, asBare] = [clashBetween(readings[index], readings[at]), clashBetween(bare, readings[at])];
      totals.pairs++;
      totals.flagged += Number(asWritten !== null);
      totals.flaggedWithoutHeading += Number(asBare !== null);
      const label = asWritten?.kind ?? (asBare && `${asBare.kind}, without its heading`);
      if (label) console.log(`${name}: ${label}\n${shown(rule)}\n${shown(other)}`);
    }
    for (const [turn, [pattern, replace]] of Object.entries(TURNS)) {
      const content = rule.content.replaceAll('**', '');
      if (!pattern.test(content) || content.includes('\n')) continue;
      noticed[turn].tried++;
      const turned = readRule({ ...rule, content: content.replace(pattern, replace) });
      noticed[turn].noticed += Number(clashBetween(turned, readings[index]) !== null);
    }
  }
}
console.log(totals, noticed);
