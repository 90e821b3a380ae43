// Running sums, so that a page reads thousands of rows where the ledger has millions. Triggers keep them exact for
// every writer. The functions here only spell out this migration's SQL: a later one must not share them.

interface Tally {
  name: string;
  keys: string[];
  sums: string[];
}

/** What one row of a table adds to a tally. `$` stands for the row. */
interface Source {
  table: string;
  /** The columns whose change moves the tally. */
  watched: string;
  keys: string[];
  sums: string[];
  parent?: [table: string, column: string];
}

const HOUR = 'YYYY-MM-DDTHH'.length;
const DAY = 'YYYY-MM-DD'.length;

function upsert({ name, sums }: Tally, select: string): string {
  const added = sums.map((sum) => `${sum} = ${sum} + excluded.${sum}`);
  return `INSERT INTO ${name} ${select} ON CONFLICT DO UPDATE SET ${added.join(', ')};`;
}

function follow(tally: Tally, { table, watched, keys, sums, parent }: Source): string {
  const count = (row: string, sign: string, tables: string[] = []): string => {
    const from = [...tables, ...(parent ? [parent[0]] : [])];
    const select = `SELECT ${[...keys, ...sums.map((sum) => `${sign}(${sum})`)].join(', ')}
      ${from.length > 0 ? `FROM ${from.join(', ')}` : ''} WHERE ${parent ? `${parent[0]}.id = $.${parent[1]}` : 'true'}`;
    return upsert(tally, select.replaceAll('$', row));
  };
  // A cascade reaches these rows only after their parent has gone, when its part of the key is lost.
  const beforeParent = ([owner, column]: [string, string]): string =>
    `CREATE TRIGGER ${table}_go_first BEFORE DELETE ON ${owner} BEGIN DELETE FROM ${table} WHERE ${column} = old.id; END;`;
  return `${count(table, '', [table])}
    CREATE TRIGGER ${table}_added AFTER INSERT ON ${table} BEGIN ${count('new', '')} END;
    CREATE TRIGGER ${table}_changed AFTER UPDATE OF ${watched} ON ${table} BEGIN ${count('new', '')} ${count('old', '-')} END;
    CREATE TRIGGER ${table}_removed AFTER DELETE ON ${table} BEGIN ${count('old', '-')} END;
    ${parent ? beforeParent(parent) : ''}`;
}

function create(tally: Tally, ...sources: Source[]): string {
  const { name, keys, sums } = tally;
  const columns = [...keys.map((key) => `${key} TEXT`), ...sums.map((sum) => `${sum} INTEGER`)];
  return `CREATE TABLE ${name} (${columns.join(', ')}, PRIMARY KEY (${keys.join(', ')})) WITHOUT ROWID;
    CREATE TRIGGER ${name}_emptied AFTER UPDATE ON ${name} WHEN NOT (${sums.map((sum) => `new.${sum}`).join(' OR ')})
    BEGIN DELETE FROM ${name} WHERE ${keys.map((key) => `${key} = new.${key}`).join(' AND ')}; END;
    ${sources.map((source) => follow(tally, source)).join('\n')}`;
}

/** A session that has no agent is counted under ''. */
const EVENTS: Tally = { name: 'event_tallies', keys: ['hour', 'agent', 'kind', 'type'], sums: ['events'] };

const eventsOfSession = (row: string, sign: string): string =>
  upsert(
    EVENTS,
    `SELECT substr(at, 1, ${HOUR}), coalesce(${row}.agent_id, ''), kind, type, ${sign}1 FROM events WHERE session_id = new.id`,
  );

const RECEIPT_COUNTS = [
  'total_tokens',
  'served_facts',
  'served_tokens',
  'used_facts',
  'used_tokens',
  'cited_facts',
  'touch_facts',
  'edit_facts',
  'ran_facts',
  'misses',
];

export const TALLIES = `
  ${create(EVENTS, {
    table: 'events',
    watched: 'session_id, at, kind, type',
    parent: ['sessions', 'session_id'],
    keys: [`substr($.at, 1, ${HOUR})`, "coalesce(agent_id, '')", '$.kind', '$.type'],
    sums: ['1'],
  })}
  CREATE TRIGGER agent_changed AFTER UPDATE OF agent_id ON sessions WHEN new.agent_id IS NOT old.agent_id
  BEGIN ${eventsOfSession('new', '')} ${eventsOfSession('old', '-')} END;

  ${create(
    {
      name: 'receipt_tallies',
      keys: ['hour', 'author'],
      sums: ['receipts', 'filled_receipts', 'converted_receipts', ...RECEIPT_COUNTS],
    },
    {
      table: 'receipts',
      watched: RECEIPT_COUNTS.join(', '),
      keys: [`substr($.served_at, 1, ${HOUR})`, '$.author'],
      sums: ['1', '$.served_facts > 0', '$.used_facts > 0', ...RECEIPT_COUNTS.map((count) => `$.${count}`)],
    },
  )}

  ${create(
    { name: 'fact_tallies', keys: ['fact_id', 'day'], sums: ['served', 'used', 'missed', 'helpful', 'harmful'] },
    {
      table: 'deliveries',
      watched: 'used, verdict',
      parent: ['receipts', 'receipt_id'],
      keys: ['$.fact_id', `substr(served_at, 1, ${DAY})`],
      sums: ['1', '$.used', '0', "$.verdict IS 'helpful'", "$.verdict IS 'harmful'"],
    },
    { table: 'misses', watched: 'at', keys: ['$.fact_id', `substr($.at, 1, ${DAY})`], sums: ['0', '0', '1', '0', '0'] },
  )}
  `;
