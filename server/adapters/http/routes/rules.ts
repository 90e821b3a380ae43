import { Hono } from 'hono';
import { excuseBreak, listOutcomes, ruleDetail, ruleSources, rulesReport } from '#features/observe/rules/rules';
import { rulesSummary } from '#features/observe/rules/summary';
import { setCheck, setOnBreak } from '#features/review/changes/set-check';
import { periodQuery, trendQuery } from '#shared/period';
import * as rules from '#shared/rules';
import { workspaceOf, type ApiEnv } from '../context';
import { withBody, withQuery } from '../operation';

export const ruleRoutes = new Hono<ApiEnv>()
  .get(
    '/rules',
    withQuery(rules.rulesQuery, { summary: 'Each rule with its status and counts', returns: rules.rulesReport }),
    async (c) => c.json(await rulesReport(workspaceOf(c), c.req.valid('query'))),
  )
  .get(
    '/rules/summary',
    withQuery(trendQuery, {
      summary: 'The rules broken most, the trend, and what rules cost',
      returns: rules.rulesSummary,
    }),
    async (c) => c.json(await rulesSummary(workspaceOf(c), c.req.valid('query'))),
  )
  .get(
    '/rules/sources',
    withQuery(periodQuery, { summary: 'The files that hold rules, worst first', returns: rules.ruleSources }),
    async (c) => c.json(await ruleSources(workspaceOf(c), c.req.valid('query'))),
  )
  .get(
    '/rules/detail',
    withQuery(rules.ruleQuery, { summary: 'One rule, with its trend and rewordings', returns: rules.ruleDetail }),
    async (c) => c.json(await ruleDetail(workspaceOf(c), c.req.valid('query'))),
  )
  .get(
    '/rules/outcomes',
    withQuery(rules.outcomesQuery, {
      summary: 'Each time that a rule was followed or broken',
      returns: rules.outcomeList,
    }),
    async (c) => c.json(await listOutcomes(workspaceOf(c), c.req.valid('query'))),
  )
  .post(
    '/rules/excuse',
    withBody(rules.excuseInput, {
      summary: 'Mark an outcome "not a break", or take that back',
      returns: rules.ruleDetail,
    }),
    async (c) => c.json(await excuseBreak(workspaceOf(c), c.req.valid('json'))),
  )
  .post(
    '/rules/check',
    withBody(rules.setCheckInput, { summary: 'Confirm, write, turn off or reset a check', returns: rules.ruleDetail }),
    async (c) => c.json(await setCheck(workspaceOf(c), c.req.valid('json'))),
  )
  .post(
    '/rules/on-break',
    withBody(rules.onBreakInput, {
      summary: 'Record, remind or block when a rule is broken',
      returns: rules.ruleDetail,
    }),
    async (c) => c.json(await setOnBreak(workspaceOf(c), c.req.valid('json'))),
  );
