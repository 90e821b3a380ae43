import type { Host, Places } from '#hosts/host';
import { isRecord } from '#platform/collections';
import { openFile, openFileInside, type EditableFile, type FileEdit } from '#platform/file-edits';
import { MCP_PROGRAM } from '#platform/programs';
import { addHooks, addWarmHooks, hookedEvents, removeHooks, removeWarmHooks } from './hook-entries';
import { JsonSettings } from './json-settings';
import { isOurCopy, packagedHooks, packagedSkills } from './packaged';
import { tomlServer, withoutTomlServer, withTomlServer } from './toml-settings';

export interface Plan {
  edits: FileEdit[];
  warnings: string[];
}

/** A file that is installed whole. */
interface Copy {
  file: EditableFile;
  text: string;
  /** The user has written it, or taken it over. */
  isForeign: boolean;
}

const SERVER_PATH = ['mcpServers', 'ctxkit'];

/** What the entry runs, as one line. */
function commandOf(entry: unknown): string {
  return isRecord(entry)
    ? [entry.command, entry.args]
        .flat()
        .filter((word) => typeof word === 'string')
        .join(' ')
    : '';
}

function keptWarning({ file }: Copy, kind: string): string {
  return `${file.name} is a ${kind} of your own, so it was kept`;
}

function addCopy(plan: Plan, copy: Copy, kind: string): void {
  const { file, text, isForeign } = copy;
  if (isForeign) plan.warnings.push(keptWarning(copy, kind));
  // A checkout may have changed only the line ends.
  else plan.edits.push({ file, text: file.text?.replaceAll('\r\n', '\n') === text ? file.text : text });
}

/** One host's files, in a project or in the user's own folders. Nothing here writes. */
export class HostFiles {
  readonly host: Host;
  readonly places: Places;
  /** Null for the user's own. */
  private readonly root: string | null;
  private readonly opened = new Map<string, { file: EditableFile; settings: JsonSettings }>();

  constructor(host: Host, root: string | null) {
    this.host = host;
    this.root = root;
    this.places = root === null ? host.install.global() : host.install.project;
  }

  private open(place: string): EditableFile {
    return this.root === null ? openFile(place) : openFileInside(this.root, place);
  }

  /** Gemini CLI keeps hooks and servers in one file, so both must edit the same text. */
  settingsAt(place: string): JsonSettings {
    const known = this.opened.get(place);
    if (known) return known.settings;
    const file = this.open(place);
    const settings = new JsonSettings(file, this.host.install.allowsComments);
    this.opened.set(place, { file, settings });
    return settings;
  }

  private get isToml(): boolean {
    return this.places.mcp.endsWith('.toml');
  }

  /** OpenCode's plugin adds the server by itself. */
  private get isServerInPlugin(): boolean {
    return this.host.install.template !== undefined && this.places.mcp === this.places.hooks;
  }

  hookedEvents(): string[] {
    const { template, hooks } = this.host.install;
    if (template !== undefined) {
      const file = this.open(this.places.hooks);
      // A host runs nothing from JSON that does not parse, and reading it as settings says where the fault is.
      const text = (template.endsWith('.json') ? new JsonSettings(file, false) : file).text ?? '';
      const isNamed = (event: string): boolean => new RegExp(`\\b${event}\\b`).test(text);
      return text.includes(`hook ${this.host.name}`) ? Object.keys(hooks).filter(isNamed) : [];
    }
    return hookedEvents(this.settingsAt(this.places.hooks), this.host);
  }

  /** The command of the server named ctxkit, or null when there is none. */
  serverCommand(): string | null {
    const { mcp } = this.places;
    if (this.isServerInPlugin) return this.open(mcp).text?.includes(MCP_PROGRAM) ? MCP_PROGRAM : null;
    const entry = this.isToml ? tomlServer(this.open(mcp)) : this.settingsAt(mcp).objectAt(['mcpServers']).ctxkit;
    return entry === undefined ? null : commandOf(entry);
  }

  private finish({ edits, warnings }: Plan): Plan {
    const settingsEdits = [...this.opened.values()].map(({ file, settings }) => ({ file, text: settings.text }));
    return { edits: [...settingsEdits, ...edits], warnings };
  }

  private copyAt(place: string, text: string): Copy {
    const file = this.open(place);
    return { file, text, isForeign: file.text !== null && !isOurCopy(file.text) };
  }

  private skillFiles(): Copy[] {
    return packagedSkills().map(({ name, text }) => this.copyAt(`${this.places.skills}/${name}/SKILL.md`, text));
  }

  /** Where the hooks that call the MCP server go, if this host can have them here. */
  get warmPlace(): string | undefined {
    const { warm } = this.host.install;
    if (!warm || process.platform === 'win32') return undefined;
    return this.root === null ? this.places.hooks : warm.personal?.file;
  }

  get warmObjection(): string | null {
    const { personal } = this.host.install.warm ?? {};
    return personal && this.root !== null ? personal.objection(this.settingsAt(personal.file).objectAt([])) : null;
  }

  /** Null for a host whose hooks are entries in its settings. */
  private hooksFile(): Copy | null {
    const { template } = this.host.install;
    return template === undefined ? null : this.copyAt(this.places.hooks, packagedHooks(template));
  }

  private addServer(plan: Plan): void {
    const [{ mcp }, server] = [this.places, this.serverCommand()];
    if (this.isToml) {
      const file = this.open(mcp);
      plan.edits.push({ file, text: server === null ? withTomlServer(file) : file.text });
    } else if (server === null) {
      this.settingsAt(mcp).add(SERVER_PATH, { command: MCP_PROGRAM, args: [] });
    }
    if (server !== null && !server.includes(MCP_PROGRAM))
      plan.warnings.push(`${mcp}: another MCP server is named ctxkit, so ours was not added`);
  }

  private removeServer(plan: Plan): void {
    const [{ mcp }, server] = [this.places, this.serverCommand()];
    if (server === MCP_PROGRAM && this.isToml) {
      const file = this.open(mcp);
      plan.edits.push({ file, text: withoutTomlServer(file) });
    } else if (server === MCP_PROGRAM) {
      this.settingsAt(mcp).remove(SERVER_PATH);
    } else if (server !== null) {
      plan.warnings.push(`${mcp}: the MCP server named ctxkit has a command of your own, so it was kept`);
    }
  }

  private planWarmHooks(): void {
    if (this.warmPlace === undefined) return;
    const isOurs = this.serverCommand()?.includes(MCP_PROGRAM) ?? true;
    if (isOurs && this.warmObjection === null) addWarmHooks(this.settingsAt(this.warmPlace), this.host);
    else removeWarmHooks(this.settingsAt(this.warmPlace));
  }

  planInstall({ mayBeWarm }: { mayBeWarm: boolean }): Plan {
    const [plan, hooksFile]: [Plan, Copy | null] = [{ edits: [], warnings: [] }, this.hooksFile()];
    if (hooksFile) addCopy(plan, hooksFile, 'file');
    else addHooks(this.settingsAt(this.places.hooks), this.host);
    if (!this.isServerInPlugin) this.addServer(plan);
    if (mayBeWarm) this.planWarmHooks();
    for (const skill of this.skillFiles()) addCopy(plan, skill, 'skill');
    return this.finish(plan);
  }

  planUninstall({ keepSkills }: { keepSkills: boolean }): Plan {
    const [plan, hooksFile]: [Plan, Copy | null] = [{ edits: [], warnings: [] }, this.hooksFile()];
    if (!hooksFile) plan.warnings.push(...removeHooks(this.settingsAt(this.places.hooks), this.host));
    else if (hooksFile.isForeign) plan.warnings.push(keptWarning(hooksFile, 'file'));
    else plan.edits.push({ file: hooksFile.file, text: null });
    if (!this.isServerInPlugin) this.removeServer(plan);
    if (this.warmPlace) removeWarmHooks(this.settingsAt(this.warmPlace));

    const skills = keepSkills ? [] : this.skillFiles().filter(({ isForeign }) => !isForeign);
    plan.edits.push(...skills.map(({ file }) => ({ file, text: null })));
    return this.finish(plan);
  }
}
