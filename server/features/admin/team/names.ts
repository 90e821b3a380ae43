import { sanitize } from '#platform/secrets';
import { KEY_CHARACTERS, NAME_CHARACTERS } from '#shared/team-snapshot';

// Names and keys are redacted and bounded on the way out, and again on the way in.

/** Most names are such ids, in which there is nothing to search for. */
const HEX_ID = /^(evt_|sess_|rcpt_)?[\da-f-]{1,64}$/;

export function cleanName(text: string): string {
  if (HEX_ID.test(text)) return text;
  return sanitize(text, NAME_CHARACTERS).replaceAll(/[\n\t]/g, ' ') || '?';
}

export function cleanKey(text: string): string {
  return sanitize(text, KEY_CHARACTERS) || '?';
}
