import { auditRow } from '#memory/ledger/history';
import { record } from '#memory/ledger/writes';
import type { Workspace } from '#memory/workspace';
import { Config, WORKSPACE_CONFIG, type ConfigFile } from '#memory/workspace/config';
import { groupBy, unique } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { redact } from '#platform/secrets';
import { stripControls } from '#platform/text';
import type { AutoApproval, Settings } from '#shared/config';
import { entrySection, type EntrySection } from '#shared/ctx';
import { deleteAllowance, readAllowance, saveAllowance, type Allowance } from './allowance';

// A repository's config comes from whoever wrote it. So its `auto_approve` is a request: it can always narrow what the
// user has set, and widens it only as far as the user has allowed.

type Standing = AutoApproval['standing'];

/** What is applied without review for one agent. */
export interface Policy {
  /** Each section that any config wants applied without review. */
  standings: Map<EntrySection, Standing>;
  /** Those of them that are. */
  sections: EntrySection[];
  excludedOwners: string[];
}

const STANDINGS: Record<Standing, string> = {
  own: 'In force, by your own config',
  allowed: 'In force, as you allowed it for this clone',
  not_allowed: 'Asked for by the repository, and not allowed',
  refused: 'Asked for by the repository, and refused by your own config',
};

function alone(file: Allowance | null, agent: string | undefined): Config {
  return new Config({ workspace: file && { path: '', diagnostics: [], ...file }, global: null }, agent);
}

function covers(config: Config, section: EntrySection): boolean {
  return config.get('auto_approve.all') || config.get('auto_approve.sections').includes(section);
}

function asksForAny(file: ConfigFile | null): file is ConfigFile {
  const layers = file ? [file.values, ...file.agents.map(({ values }) => values)] : [];
  return layers.some((values) => values['auto_approve.all'] || values['auto_approve.sections']?.length);
}

/** A file, or a part of it, that cannot be read may be where the user said no. */
function isInDoubt(file: ConfigFile | null): boolean {
  return (file?.diagnostics ?? []).some(
    ({ severity, code, message }) =>
      severity === 'error' && (!/^INVALID_(SETTING|GLOB)$/.test(code) || /auto_approve|must (be a )?map/.test(message)),
  );
}

export function policyFor(workspace: Workspace, config: Config, agent: string | undefined): Policy {
  const { files } = config;
  const allowance = asksForAny(files.workspace) ? readAllowance(workspace.ledger) : null;
  const [own, asked, allowed] = [alone(files.global, agent), alone(files.workspace, agent), alone(allowance, agent)];
  const saysNo =
    isInDoubt(files.global) || (own.layerOf('auto_approve.all') !== 'default' && !own.get('auto_approve.all'));
  const standingOf = (section: EntrySection): Standing | null => {
    const isWanted = covers(config.for(agent), section);
    if (isWanted && covers(own, section)) return 'own';
    if (!covers(asked, section)) return null;
    if (saysNo || !isWanted) return 'refused';
    return covers(allowed, section) ? 'allowed' : 'not_allowed';
  };
  const standings = new Map<EntrySection, Standing>();
  for (const section of entrySection.options) {
    const standing = standingOf(section);
    if (standing) standings.set(section, standing);
  }
  return {
    standings,
    sections: [...standings].flatMap(([section, standing]) => (isInForce(standing) ? [section] : [])),
    excludedOwners: unique([own, asked, allowed].flatMap((each) => each.get('auto_approve.excluded_owners'))),
  };
}

export function isInForce(standing: Standing): boolean {
  return standing === 'own' || standing === 'allowed';
}

/** The `auto_approve` settings as they take effect. */
export function settingsOf({ sections, excludedOwners }: Policy, config: Config): Partial<Settings> {
  const all = config.get('auto_approve.all') && sections.length === entrySection.options.length;
  return {
    'auto_approve.all': all,
    'auto_approve.sections': all ? config.get('auto_approve.sections') : sections,
    'auto_approve.excluded_owners': excludedOwners,
  };
}

function describe(workspace: Workspace, config: Config, agent: string | undefined, who: string): AutoApproval[] {
  const { standings, excludedOwners } = policyFor(workspace, config, agent);
  return [...groupBy(standings, ([, standing]) => standing)].map(([standing, entries]) => {
    const sections = entries.map(([section]) => section);
    const what = sections.length === entrySection.options.length ? 'every section' : sections.join(', ');
    const except = excludedOwners.length > 0 ? `, except entries owned by ${excludedOwners.join(', ')}` : '';
    const message = `${STANDINGS[standing]}: changes to ${what} from ${who}${except}.`;
    return { agent: agent ?? null, sections, standing, message: redact(stripControls(message)) };
  });
}

/** Every automatic approval that is asked for or in force, for any agent. */
export async function listAutoApprovals(workspace: Workspace): Promise<AutoApproval[]> {
  const config = await workspace.config();
  const summary = (agent?: string): string =>
    JSON.stringify(describe(workspace, config, agent, '').map(({ message }) => message));
  const profiles = [config.files.workspace, config.files.global].flatMap((file) => file?.agents ?? []);
  const agents = unique(profiles.map(({ name }) => name.toLowerCase())).filter((name) => summary(name) !== summary());
  return [
    ...describe(workspace, config, undefined, agents.length > 0 ? `anyone but ${agents.join(', ')}` : 'anyone'),
    ...agents.flatMap((agent) => describe(workspace, config, agent, agent)),
  ];
}

function audited({ ledger }: Workspace, reason: string, change: () => void): void {
  ledger.write(() => {
    change();
    record(ledger, [{ table: 'audit', row: auditRow({ ctx_path: WORKSPACE_CONFIG, change_type: 'config', reason }) }]);
  });
}

/** Allows what the repository's config asks for now, in place of anything that was allowed before. */
export async function allowAutoApproval(workspace: Workspace): Promise<AutoApproval[]> {
  const file = (await workspace.config()).files.workspace;
  if (!asksForAny(file))
    throw new CtxkitError(
      'invalid',
      `${WORKSPACE_CONFIG} asks for no automatic approval, so there is nothing to allow.`,
    );
  audited(workspace, 'Allow auto_approve in this clone', () => saveAllowance(workspace.ledger, file));
  return listAutoApprovals(workspace);
}

export function withdrawAutoApproval(workspace: Workspace): Promise<AutoApproval[]> {
  audited(workspace, 'Withdraw auto_approve in this clone', () => deleteAllowance(workspace.ledger));
  return listAutoApprovals(workspace);
}
