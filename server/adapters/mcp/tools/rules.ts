import * as z from 'zod/mini';
import { rulesReport, worstFirst } from '#features/observe/rules/rules';
import { proposeChecks } from '#features/review/proposed-checks/propose';
import { listUnchecked } from '#features/review/proposed-checks/unchecked';
import { parseInput } from '#platform/input';
import { proposeChecksInput, uncheckedQuery } from '#shared/check-proposals';
import { paging } from '#shared/fields';
import { rulesQuery } from '#shared/rules';
import { RULE_STATUSES } from '#shared/vocabulary';
import { count, oneOf, SESSION, text, type Tool } from '../tool';

const input = z.extend(rulesQuery, { limit: paging(20).limit });

export const RULES_TOOL: Tool = {
  name: 'ctxkit.rules',
  title: 'Report on the rules',
  description: 'Which rules agents broke, followed or never needed, worst first.',
  isReadOnly: true,
  arguments: {
    source: text('A rule file or folder'),
    since: text('Such as 30d'),
    status: oneOf([...RULE_STATUSES]),
    limit: count('Default: 20'),
  },
  run: async ({ args, workspace }) => {
    const { limit, ...query } = parseInput(input, args);
    const { rules, ...report } = await rulesReport(workspace(), query);
    return { ...report, rules: worstFirst(rules).slice(0, limit), rules_omitted: Math.max(0, rules.length - limit) };
  },
};

export const CHECKS_TOOL: Tool = {
  name: 'ctxkit.checks',
  title: 'Draft checks for rules',
  description:
    'Lists the rules that have no check, and how to write one. With `checks`, proposes them for a person to review.',
  isReadOnly: false,
  arguments: {
    checks: {
      type: 'array',
      items: {
        type: 'object',
        properties: { key: text('The rule’s key'), check: { type: 'object' }, reason: text('One sentence') },
        required: ['key', 'check'],
      },
    },
    source: text('A rule file or folder'),
    offset: { type: 'integer', minimum: 0 },
    ...SESSION,
  },
  run: ({ args, workspace: open, session }) => {
    const workspace = open();
    if (args.checks === undefined) return listUnchecked(workspace, parseInput(uncheckedQuery, args));
    return proposeChecks(
      workspace,
      parseInput(proposeChecksInput, { checks: args.checks, session: session(workspace) }),
    );
  },
};
