import { clip, stripControls } from './text';

export const REDACTED = '[REDACTED]';

interface SecretRule {
  kind: string;
  /** Group 1 is kept and group 2 is the secret. Every repeat is bounded or anchored, so a scan is linear. */
  pattern: RegExp;
  accepts?: (secret: string, before: string) => boolean;
}

const hasDigit = (text: string): boolean => /\d/.test(text);

const unquoted = (value: string): string => value.replaceAll(/^["'`]|["'`]$/g, '');

const SAMPLE_WORD = /^(test|mock|fake|dummy|example|sample|placeholder|changeme|my|e2e)$/i;
const GENERIC_WORD =
  /^(api|auth|access|app|client|db|dev|local|user|key|token|secret|pass|password|passphrase|value|here|123)$/i;

/** `mock-api-key` and `sess_...` give nothing away. One word from outside these lists could, as in `test-walrus`. */
function isSample(value: string): boolean {
  const words = value.replace(/[,;.)]$/, '').split(/[-_]/);
  return (
    /^([a-z]{1,8}[-_]){1,3}(\.{3}|…|x{3,}|\*{3,})[,;.)]?$/i.test(value) ||
    (words.some((word) => SAMPLE_WORD.test(word)) &&
      words.every((word) => SAMPLE_WORD.test(word) || GENERIC_WORD.test(word)))
  );
}

/** A reference to a secret, or a gap where one would go. */
function isPlaceholder(value: string): boolean {
  const bare = unquoted(value);
  const reference = /^(\$[({]|\$[A-Z_][A-Z0-9_]*\b|\$[a-z_]+$|<|\{|%|\[|\*{3}|\.{3}|…)/;
  const filler = /^(x{3,}$|process\.env|os\.environ|env[.(]|your[-_ ]|(true|false|null|none|nil|undefined|\d{1,5})$)/i;
  return bare === '' || reference.test(bare) || filler.test(bare) || isSample(bare);
}

/** Words joined as in a name or a path, such as `color-blue-500` or `Uint8Array`. */
function isWordy(value: string): boolean {
  return /^[A-Za-z]+\d{0,3}([_./-]+([A-Za-z]+\d{0,3}|\d{1,4}))+$|^(Big)?(Uint|Int|Float)\d+\w*$|^(argon2|pbkdf2|sha\d|base\d\d|ed25519)\w{0,6}$/i.test(
    value,
  );
}

function looksRandom(value: string): boolean {
  return (
    value.length >= 16 &&
    new Set(value).size >= 10 &&
    hasDigit(value) &&
    !isWordy(value) &&
    !/^[A-Za-z]+\d{1,3}$/.test(value)
  );
}

/** `token: string` is code and `password: see the vault` is prose. `PASSWORD=swordfish` is neither. */
function isAssignedSecret(value: string, before: string): boolean {
  const bare = unquoted(value);
  const isCode = /^[A-Za-z_.]+[([]/.test(bare) || before.toLowerCase().startsWith(bare.toLowerCase());
  if (isPlaceholder(value) || isCode) return false;
  const isPassword = /pass|pwd/i.test(before);
  if (isPassword && (/^["']/.test(value) || /\w=$/.test(before))) return true;
  if (bare.includes(' ') || isWordy(bare)) return false;
  return looksRandom(bare) || (bare.length >= (isPassword ? 6 : 10) && hasDigit(bare) && /[A-Za-z]/.test(bare));
}

/** `TOKEN_URL` and `PASSWORD_FILE` say where a secret is, or something else about it. */
function isVariableSecret(value: string, before: string): boolean {
  const describes = /_(URL|URI|FILE|PATH|DIR|NAME|TTL|LENGTH|TYPE|HEADER|LIMIT|BUDGET|COUNT|EXPIRY|TIMEOUT|MODE)S?=$/;
  return !describes.test(before) && !isPlaceholder(value);
}

function isFlagSecret(value: string, before: string): boolean {
  return (
    !isPlaceholder(value) && (before.endsWith('=') || !/^([A-Z_]+|[a-z]{1,5}|option|argument|instead)\W?$/.test(value))
  );
}

const SECRET_NAME = String.raw`(?:password|passwd|passphrase|_pass|_pwd|secret|token|credentials?|(?:api|access|secret|private|auth|signing|encryption|master|account|license)[_ -]?key(?:[_-]?base)?)`;
const SECRET_FIELD = new RegExp(`(${SECRET_NAME}|^authorization|cookie)$`, 'i');
const QUOTED = String.raw`"[^"\n]{1,4096}"|'[^'\n]{1,4096}'`;
const SHELL_VALUE = String.raw`(${QUOTED}|[^\s"'\x60]{1,4096})`;
const VALUE = String.raw`(${QUOTED}|\x60[^\x60\n]{1,4096}\x60|[^\s"'\x60,;&)}\\]{1,4096})`;
const SEPARATOR = String.raw`\\?["'*\x60]{0,2}[ \t]{0,8}(?:=>|:=|[:=])\*{0,2}[ \t]{0,8}\\?`;

/** A header alone is only a mention. A key that was cut short ends where its text does. */
const PRIVATE_KEY =
  /()(-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?=(?:\s|\\[rn]){0,200}(?:[A-Za-z0-9+/]{16}|[A-Z][\w-]+: ))(?:[\s\S]*?-----END [A-Z ]{1,50}-----|[\s\S]*))/g;

const RULES: SecretRule[] = [
  { kind: 'private key', pattern: PRIVATE_KEY },
  {
    kind: 'webhook address',
    pattern: /(hooks\.slack\.com\/\w+\/|discord(?:app)?\.com\/api\/webhooks\/)([\w/-]{20,})/g,
  },
  { kind: 'AWS access key', pattern: /()\b((?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16})\b/g },
  { kind: 'GitHub token', pattern: /()\b(gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,})/g },
  {
    kind: 'API token',
    pattern: /()\b((?:[srp]k_(?:live|test)_|whsec_|sk-proj-|sk-ant-|glpat-|xox[abeprs]-|AIza)[\w-]{8,})/g,
  },
  {
    kind: 'API token',
    pattern: /()\b((?:sk-|tok_|npm_|hf_|pypi-)[\w-]{12,})/g,
    accepts: (token) => hasDigit(token) || /[A-Za-z]{20}/.test(token),
  },
  { kind: 'JSON web token', pattern: /()(?<![\w-])(eyJ[\w-]{8,}\.[\w-]{4,}(?:\.[\w-]*)?)/g },
  {
    kind: 'bearer token',
    pattern: /(\bBearer[ \t]{1,8}|\bAuthorization["']?: ?["']?(?:Basic|Token) )([\w.~+/=-]{8,})/gi,
    accepts: (token) => !isPlaceholder(token) && (hasDigit(token) || /[a-z][A-Z]|=$/.test(token) || token.length >= 24),
  },
  {
    kind: 'connection string',
    pattern: /(:\/\/[^\s:/@]{0,128}:)(?!\d{1,5}\/)([^\s]{1,256})(?=@)/g,
    accepts: (password) => !isPlaceholder(password),
  },
  {
    kind: 'password',
    pattern: /(\bcurl\b[^\n]{0,300}? (?:-u|--user)[ =]["']?[^\s:]{1,128}:)([^\s"']{1,256})/g,
    accepts: (password) => !isPlaceholder(password),
  },
  {
    kind: 'password',
    pattern: /(\b(?:mysql|mysqldump|mariadb)\b[^\n]{0,300}? -p)(\S{4,256})/g,
    accepts: (password) => !isPlaceholder(password),
  },
  {
    kind: 'assigned secret',
    pattern: new RegExp(String.raw`(${SECRET_NAME.toUpperCase()}(?:_[A-Z0-9]{1,20}){0,3}=)${SHELL_VALUE}`, 'g'),
    accepts: isVariableSecret,
  },
  {
    kind: 'assigned secret',
    pattern: new RegExp(String.raw`(--(?:password|token|secret|api-key)[ =])(?!-)${SHELL_VALUE}`, 'g'),
    accepts: isFlagSecret,
  },
  {
    kind: 'assigned secret',
    pattern: new RegExp(`(${SECRET_NAME}${SEPARATOR})${VALUE}`, 'gi'),
    accepts: isAssignedSecret,
  },
  {
    kind: 'AWS secret key',
    pattern: /()(?<![\w/+.-])([A-Za-z0-9/+]{40})(?![\w/+=-]|\.\w)/g,
    // A commit hash has no capitals, and a path or a class name changes case far less often.
    accepts: (key) => hasDigit(key) && (key.match(/[A-Z]/g)?.length ?? 0) >= 10 && /[a-z]/.test(key),
  },
  {
    kind: 'high-entropy secret',
    pattern: /((?:key|secret|token|password)\b(?: is| was)?[ \t"'`:=]{1,6})([\w+/=-]{24,4096})/gi,
    accepts: looksRandom,
  },
];

function scan(text: string, onSecret: (kind: string) => void): string {
  let result = text;
  for (const { kind, pattern, accepts } of RULES) {
    result = result.replace(pattern, (whole: string, before: string, secret: string) => {
      if (accepts && !accepts(secret, before)) return whole;
      onSecret(kind);
      return `${before}${REDACTED}`;
    });
  }
  return result;
}

export function redact(text: string): string {
  return scan(text, () => {});
}

/** For a file whose line numbers must still hold. Only a private key spans lines. */
export function redactKeepingLines(text: string): string {
  return redact(text.replace(PRIVATE_KEY, (key) => `${REDACTED}${key.replaceAll(/[^\n]/g, '')}`));
}

/** The kinds of secret in the text, for a message that must not repeat them. */
export function findSecrets(text: string): string[] {
  const kinds = new Set<string>();
  scan(text, (kind) => kinds.add(kind));
  return [...kinds];
}

/** Whether a field's name alone says that its value is secret. */
export function isSecretName(name: string): boolean {
  return SECRET_FIELD.test(name);
}

/** Text fit to store. It is scanned well past the cut, so that the cut cannot leave half of a secret. */
export function sanitize(text: string, limit: number): string {
  return clip(redact(stripControls(text.slice(0, limit + 8192))), limit);
}
