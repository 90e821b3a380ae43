import type { Fact } from '#memory/fact';
import { labelText, SHORTEST_LABEL } from '#memory/fact-text';
import type { Config } from '#memory/workspace/config';
import { CATEGORIES, type Category } from '#shared/vocabulary';
import { Headings } from './headings';
import type { Ranked } from './ranking/ranked';
import { bytesOf, factText, missingContractsNotice, type Phrase } from './render';

export interface Chosen extends Ranked {
  label: string;
}

export interface Room {
  tokens: number;
  /** The host's cap, or Infinity. */
  bytes: number;
  /** Whether parts of it are kept for rules and for each category. Otherwise facts go strictly in their order. */
  hasShares: boolean;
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

/** Tracks what a pack holds. */
class Basket {
  readonly chosen = new Map<Ranked, Chosen>();
  readonly spentOn = new Map<Category, number>();
  readonly overCap = new Set<Ranked>();
  spent = 0;
  bytesLeft: number;
  private readonly room: number;
  private readonly labelOf: (id: string) => string;
  private readonly headings = new Headings();

  constructor(room: Room, labelOf: (id: string) => string) {
    this.room = room.tokens;
    this.bytesLeft = room.bytes - NOTICE_BYTES;
    this.labelOf = labelOf;
  }

  private costOf(fact: Fact, label: string): number {
    // Only the shortest label was counted. A longer one costs at most a token for each of its characters.
    const longerLabel = label.length > SHORTEST_LABEL ? label.length : 0;
    return fact.tokens + fact.framing.label + longerLabel + this.headings.tokensFor(fact);
  }

  private sizeOf(fact: Fact, label: string): number {
    if (this.bytesLeft === Infinity) return 0;
    if (fact.content.length > this.bytesLeft) return Infinity;
    return bytesOf(`${this.headings.textFor(fact)}${labelText(label)}${factText(fact)}`);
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
      this.headings.add(fact);
    }
  }
}

/** Among the rules over the work, those marked "always" come first, then those worded as orders. */
function claimOf({ isAlways, isOrder, section }: Fact): number {
  return isAlways ? 2 : Number(isOrder === true || section !== 'rules');
}

/** A relevance score already weighs how near a fact is, so near and far ones get no share there unless the config gives one. */
export function categoryShare(config: Config, category: Category): number {
  return config.get(`index.category_budgets.${category}`) ?? (config.get('scoring.mode') === 'relevance' ? 0 : 0.3);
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
  if (room.hasShares)
    basket.take(
      optional.filter(({ governs }) => governs).sort((a, b) => claimOf(b.fact) - claimOf(a.fact)),
      room.tokens * config.get('scoring.rules_share'),
    );
  const aboveFloor = optional.filter(({ isBelowFloor }) => !isBelowFloor);
  if (room.hasShares && (config.get('index.enabled') || config.get('scoring.mode') === 'index')) {
    for (const category of CATEGORIES) {
      const allowance = room.tokens * categoryShare(config, category) - (basket.spentOn.get(category) ?? 0);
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
