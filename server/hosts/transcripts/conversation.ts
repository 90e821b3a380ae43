import { quickHash } from '#platform/ids';
import { IMPORT_LIMITS } from '#shared/limits/import';
import type { Activity, RuleText } from '../events';
import { promptOf } from '../payload';
import { eventId } from '../read-event';
import type { Part, Reading, TranscriptEvent } from './reader';

const MOST_HELD = 50;
/** A host's ids are at least this long, and unique. A proxy or a mock may count from 1 in each run. */
const UNIQUE_ID_LENGTH = 20;
const SETTLED_MS = IMPORT_LIMITS.settledMinutes * 60_000;

/** Where and when a row was written. */
export interface Setting {
  at: string;
  cwd: string;
  branch: string | null;
  subagent: string | null;
}

/** Turns what a host's rows say into events, in the ways that all hosts share. */
export class Conversation {
  readonly part: Part;
  readonly reading: Reading;
  /** That of the row being read. */
  setting: Setting;
  /** The events that are complete, for the caller to take. */
  readonly ready: TranscriptEvent[] = [];
  /** Called before the file's end is dealt with. */
  onEnd: (isSettled: boolean) => void = () => {};
  private readonly agent: string;
  /** A host writes the rule files that came with an event after it, so events wait here until the model next speaks. */
  private held: TranscriptEvent[] = [];
  /** The main agent's last words, while nothing has followed them. */
  private answer: { message: string; setting: Setting; isFinal: boolean; place: unknown[] } | null = null;
  /** Rule files that stand before the event which they came with. */
  private readonly early: RuleText[] = [];
  private hasBegun = false;

  constructor(agent: string, part: Part, reading: Reading) {
    this.agent = agent;
    this.part = part;
    this.reading = reading;
    this.setting = { at: part.startedAt, cwd: part.cwd ?? '', branch: null, subagent: part.subagent };
  }

  private begin(): void {
    this.hasBegun = true;
    const { session, subagent, startedAt: at, cwd, isFork } = this.part;
    if (subagent !== null) return;
    const setting = { ...this.setting, at, cwd: cwd ?? '', subagent };
    this.add({ type: 'start', source: isFork ? 'fork' : 'startup' }, [session], setting);
  }

  /** `identity` tells it from all others of its type, in any session. `turn` is the host's id for the prompt. */
  add(activity: Activity, identity: unknown[], setting = this.setting, turn: string | null = null): void {
    if (!this.hasBegun) this.begin();
    if (this.held.length >= MOST_HELD) this.release();
    const [{ session }, key] = [this.part, quickHash(JSON.stringify([this.agent, activity.type, ...identity]))];
    const id = eventId(session, activity, turn) ?? `evt_${quickHash(`${session} ${key}`)}`;
    const { at, cwd, branch, subagent } = setting;
    const { agent } = this;
    this.held.push({
      id,
      key,
      origin: 'transcript',
      at,
      agent,
      session,
      subagent,
      fingerprint: null,
      cwd,
      branch,
      ...activity,
    });
    this.loaded(this.early.splice(0));
  }

  prompt(text: string, identity: unknown[], turn: string | null = null): void {
    const activity = promptOf(text);
    if (!activity) return;
    this.endTurn();
    this.add(activity, [...identity, text], this.setting, turn);
  }

  /** `place` tells apart two calls whose ids are the same. */
  call(activity: Activity | null | undefined, place: unknown[], setting = this.setting): void {
    if (!activity || !('call' in activity)) return;
    const { id, input } = activity.call;
    this.add(activity, id !== null && id.length >= UNIQUE_ID_LENGTH ? [id] : [id, input, ...place], setting);
  }

  /** The rule files that an agent began with, or began again with after compaction. */
  loadedAtStart(rules: RuleText[]): void {
    if (!this.hasBegun) this.begin();
    const opening = this.held.findLast(({ type }) => type === 'start' || type === 'subagent' || type === 'compacted');
    if (opening ?? this.held.at(-1)?.type === 'prompt') this.loaded(rules, opening);
    else this.early.push(...rules);
  }

  /** The rule files that came with an event, by default the latest. */
  loaded(rules: RuleText[], event = this.held.at(-1)): void {
    if (event && rules.length > 0) event.rules = [...(event.rules ?? []), ...rules];
  }

  /** The latest event brought these, and none that would have to be worked out. */
  loadedOnly(rules: RuleText[]): void {
    const event = this.held.at(-1);
    if (event) event.rules = [...(event.rules ?? []), ...rules];
  }

  /** The model speaks or acts, so all that it was given before is known. */
  release(): void {
    for (const event of this.held) {
      if (this.reading.tellsRules) event.rules ??= [];
      this.ready.push(event);
    }
    this.held = [];
  }

  /** With `isFinal`, the host says that the turn ends with these words. */
  said(message: string, isFinal = false, place: unknown[] = [this.setting.at]): void {
    if (this.setting.subagent === null) this.answer = { message, setting: this.setting, isFinal, place };
  }

  /** The turn goes on, or was stopped, so what was last said is no answer. */
  unsay(): void {
    if (this.setting.subagent === null) this.answer = null;
  }

  endTurn(): void {
    const { answer } = this;
    this.answer = null;
    if (answer)
      this.add({ type: 'turn_end', message: answer.message }, [...answer.place, answer.message], answer.setting);
  }

  /** A line is lost, and may have held anything. */
  gap(line: number): void {
    const { session, subagent } = this.part;
    this.add({ type: 'gap', cause: 'unreadable_event' }, [session, subagent, line]);
  }

  end(): void {
    const isSettled = Date.now() - Date.parse(this.setting.at) > SETTLED_MS;
    this.onEnd(isSettled);
    if (isSettled || this.answer?.isFinal) this.endTurn();
    this.reading.isOpen ||= !isSettled;
    this.release();
  }
}
