export const UNTOLD_FACTS = `
  -- Its facts that have no evidence and could have left none.
  ALTER TABLE receipts ADD untold_facts INTEGER NOT NULL DEFAULT 0;
  UPDATE receipts SET (untold_facts, untold_tokens) = (SELECT count(*), total(tokens)
    FROM deliveries JOIN revisions ON revisions.id = fact_id WHERE receipt_id = receipts.id AND NOT used AND NOT leaves_trace);
  DROP INDEX receipts_untold;
  CREATE INDEX receipts_untold ON receipts (served_at, author, untold_tokens, untold_facts) WHERE untold_facts > 0;

  -- A search reads the prompts, which are few among the events.
  CREATE INDEX events_prompts ON events (session_id) WHERE kind = 'prompt';
  `;
