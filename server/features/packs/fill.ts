import type { Fact } from '#memory/fact';
import { contextText, headingText, labelText, SHORTEST_LABEL } from '#memory/fact-text';
import type { Config } from '#memory/workspace/config';
import { CATEGORIES, type Category } from '#shared/vocabulary';
import type { Ranked } from './ranking/ranked';
import { bytesOf, factText, missingContractsNotice, type Phrase } from './render';

export interface Chosen extends Ranked {
  label: string;
}

export interface Room {
  tokens: number;
  /** The host's cap, or Infinity. */
  bytes: number;
  /** Tokens of the rules' share that went to rules which the agent already has. */
  spentOnRules: number;
}

export interface Filled {
  chosen: Chosen[];
  left: Ranked[];
  /** Those left out only because of the host's cap. */
  overCap: ReadonlySet<Ranked>;
  /** Names the required contracts that did not fit, if there was room even for that. */
  notice: Phrase | null;
  tokens: number;
}

/** Kept back under a host's cap, so that the contracts which it cuts off can be named. */
const NOTICE_BYTES = 400;

/** Tracks what a pack holds. A heading is paid for by the first fact under it. */
class Basket {
  readonly chosen = new Map<Ranked, Chosen>();
  readonly spentOn = new Map<Category, number>();
  readonly overCap = new Set<Ranked>();
  spent = 0;
  bytesLeft: number;
  private readonly room: number;
  private readonly labelOf: (id: string) => string;
  private readonly contexts = new Map<string, Set<string>>();

  constructor(room: Room, labelOf: (id: string) => string) {
    this.room = room.tokens;
    this.bytesLeft = room.bytes - NOTICE_BYTES;
    this.labelOf = labelOf;
  }

  private costOf(fact: Fact, label: string): number {
    const contexts = this.contexts.get(fact.source);
    // Only the shortest label was counted. A longer one costs at most a token for each of its characters.
    const longerLabel = label.length > SHORTEST_LABEL ? label.length : 0;
    const headings = (contexts ? 0 : fact.framing.heading) + (contexts?.has(fact.context) ? 0 : fact.framing.context);
    return fact.tokens + fact.framing.label + longerLabel + headings;
  }

  private sizeOf(fact: Fact, label: string): number {
    const { source, context, content } = fact;
    if (this.bytesLeft === Infinity) return 0;
    if (content.length > this.bytesLeft) return Infinity;
    const contexts = this.contexts.get(source);
    const headings = `${contexts ? '' : headingText(source)}${contexts?.has(context) ? '' : contextText(context)}`;
    return bytesOf(`${headings}${labelText(label)}${factText(fact)}`);
  }

  /** Takes each fact that still fits, in order, spending at most `allowance`. */
  take(offered: Ranked[], allowance = Infinity): void {
    const limit = Math.min(this.room, this.spent + allowance);
    for (const ranked of offered) {
      const { fact, category } = ranked;
      if (this.chosen.has(ranked) || this.spent + fact.tokens > limit) continue;
      const label = this.labelOf(fact.id);
      const cost = this.costOf(fact, label);
      if (this.spent + cost > limit) continue;
      const size = this.sizeOf(fact, label);
      if (size > this.bytesLeft) {
        this.overCap.add(ranked);
        continue;
      }
      this.bytesLeft -= size;
      this.spent += cost;
      this.spentOn.set(category, (this.spentOn.get(category) ?? 0) + cost);
      this.chosen.set(ranked, { ...ranked, label });
      this.contexts.set(fact.source, (this.contexts.get(fact.source) ?? new Set<string>()).add(fact.context));
    }
  }
}

/** Chooses whole facts for the room: contracts, pins, the rules' share, the categories' shares, then by score. */
export function fill(eligible: Ranked[], room: Room, config: Config, labelOf: (id: string) => string): Filled {
  const basket = new Basket(room, labelOf);
  const contracts = eligible.filter(({ required }) => required === 'contract');
  basket.take(contracts);
  basket.take(eligible.filter(({ required }) => required === 'pin'));

  const missing = contracts.filter((contract) => !basket.chosen.has(contract)).map(({ fact }) => fact);
  const wanted = missing.length > 0 ? missingContractsNotice(missing) : null;
  basket.bytesLeft += NOTICE_BYTES;
  const fits = wanted && basket.spent + wanted.tokens <= room.tokens && bytesOf(wanted.text) <= basket.bytesLeft;
  const notice = fits ? wanted : null;
  basket.spent += notice?.tokens ?? 0;
  basket.bytesLeft -= bytesOf(notice?.text ?? '');

  const optional = eligible.filter(({ required }) => !required);
  basket.take(
    optional.filter(({ governs }) => governs),
    room.tokens * config.get('scoring.rules_share') - room.spentOnRules,
  );
  const aboveFloor = optional.filter(({ isBelowFloor }) => !isBelowFloor);
  if (config.get('index.enabled') || config.get('scoring.mode') === 'index') {
    for (const category of CATEGORIES) {
      const allowance =
        room.tokens * config.get(`index.category_budgets.${category}`) - (basket.spentOn.get(category) ?? 0);
      basket.take(
        aboveFloor.filter((ranked) => ranked.category === category),
        allowance,
      );
    }
  }
  basket.take(aboveFloor);
  const left = eligible.filter((ranked) => !basket.chosen.has(ranked));
  return { chosen: [...basket.chosen.values()], left, overCap: basket.overCap, notice, tokens: basket.spent };
}
