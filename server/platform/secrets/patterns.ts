import { endsHarmlessly } from './names';
import { textBefore, type Span } from './span';
import { isMixed, isPlaceholder, isProseWord, isWordy, looksRandom } from './values';

// Secrets that one pattern finds: by their own shape, or by their place in an address, a header or a line.

interface SecretPattern {
  kind: string;
  /** Any match holds one of these, in some case. Most texts hold none, and so never pay to compile the pattern. */
  clues?: string[];
  /** Group 1 is what comes before the secret, and group 2 is the secret. */
  pattern: RegExp;
  /** `earlier` is a little of the text before the match. */
  accepts?: (secret: string, before: string, earlier: string) => boolean;
}

const hasDigit = (text: string): boolean => /\d/.test(text);
const isGiven = (value: string): boolean => !isPlaceholder(value);
const isGivenWord = (value: string): boolean => isGiven(value) && !isProseWord(value);
const isPassword = (value: string): boolean => isGiven(value) || /^\d+$/.test(value);

const SHAPES: SecretPattern[] = [
  {
    kind: 'private key',
    clues: ['private key'],
    // A header alone is only a mention. A key that was cut short ends where its text does.
    pattern:
      /()(-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?=(?:\s|\\[rn]){0,200}(?:[A-Za-z0-9+/]{16}|[A-Z][\w-]+: ))(?:[\s\S]*?-----END [A-Z ]{1,50}-----|[\s\S]*))/g,
  },
  {
    kind: 'webhook address',
    clues: ['slack', 'discord', 'telegram'],
    pattern:
      /(hooks\.slack\.com\/\w{1,20}\/|discord(?:app)?\.com\/api\/webhooks\/|api\.telegram\.org\/bot)([\w/:-]{20,})/g,
  },
  { kind: 'AWS access key', pattern: /()\b((?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16})\b/g },
  {
    kind: 'GitHub token',
    clues: ['gh', 'github_'],
    pattern: /()\b(gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,})/g,
    accepts: isGiven,
  },
  {
    kind: 'API token',
    pattern: /()\b((?:[srp]k_(?:live|test)_|whsec_|sk-proj-|sk-ant-|glpat-|xox[abeprs]-|AIza)[\w-]{8,})/g,
    accepts: isGiven,
  },
  {
    kind: 'API token',
    pattern: /()\b((?:sk-|tok_|npm_|hf_|pypi-)[\w-]{12,})/g,
    accepts: (token) => isGiven(token) && (hasDigit(token) || /[A-Za-z]{20}/.test(token)),
  },
  {
    kind: 'API token',
    pattern:
      /()\b((?:ya29\.|1\/\/0|GOCSPX-|SG\.|hv[sb]\.|xapp-|xai-|gsk_|gl(?:rt|dt|ptt|sa)[-_]|dckr_pat_|do[por]_v1_|shp(?:at|ss|ca)_|lin_api_|ntn_|sntry[su]_|sbp_|nfp_|tskey-|PMAK-|ATATT|dapi|AGE-SECRET-KEY-)[\w.-]{19,}[\w-])/g,
    accepts: (token) => hasDigit(token) && isMixed(token),
  },
  { kind: 'JSON web token', clues: ['eyj'], pattern: /()(?<![\w-])(eyJ[\w-]{8,}\.[\w-]{4,}(?:\.[\w-]*)?)/g },
  {
    kind: 'AWS secret key',
    pattern: /()(?<![\w/+.-])([A-Za-z0-9/+]{40})(?![\w/+=-]|\.\w)/g,
    // A commit hash has no capitals, and a path or a class name changes case far less often.
    accepts: (key) =>
      hasDigit(key) &&
      (key.match(/[A-Z]/g)?.length ?? 0) >= 10 &&
      /[a-z]/.test(key) &&
      (key.match(/[A-Z/][a-z]{3}/g)?.length ?? 0) < 6,
  },
];

const PLACES: SecretPattern[] = [
  {
    kind: 'bearer token',
    clues: ['bearer'],
    pattern: /(\bBearer[ \t]{1,8})([\w.~+/=-]{7,}[\w~+/=-])/gi,
    accepts: (token) =>
      isGiven(token) && !isWordy(token) && (isMixed(token) || token.endsWith('=') || token.length >= 24),
  },
  {
    kind: 'bearer token',
    clues: ['authorization'],
    pattern:
      /(Authorization(?:\\{0,7}["']\]?)?[ \t]{0,4}[:=,][ \t]{0,4}(?:\\{0,7}["'`])?(?:Bearer|Basic|Token|Bot|ApiKey|Key|SSWS|OAuth|Negotiate|NTLM|[\w-]{1,20}-Key) {1,4})([^\s"'`\\,;)]+)/gi,
    accepts: (token) =>
      isGivenWord(token.replace(/\.$/, '')) &&
      (token.length >= 8 || hasDigit(token)) &&
      !/^auth|^[a-z]+=$/i.test(token),
  },
  {
    kind: 'bearer token',
    clues: ['authorization'],
    pattern: /(Authorization(?:\\{0,7}["']\]?)?[ \t]{0,4}[:=][ \t]{0,4}(?:\\{0,7}["'])?)([\w.~+/=:-]{8,})/gi,
    accepts: (token) => isMixed(token) && !token.startsWith('AWS4-'),
  },
  {
    kind: 'connection string',
    clues: ['@'],
    // A port is not a password, nor is the tag before an image's digest.
    pattern:
      /(:\\?\/\\?\/[^\s:/"'`]{0,128}:)(?!\d{1,5}[/?#,)])((?:(?!:\/\/)[^\s"`]){1,256})(?=@(?!sha256:)[\w[$<{%/])/g,
    accepts: (password, before) => isPassword(password) && !before.includes('['),
  },
  {
    kind: 'connection string',
    clues: ['@'],
    pattern: /(:\/\/)([\w.~%+=-]{12,512})(?=(?::[\w-]{0,20})?@)/g,
    accepts: (user) => isMixed(user) && !/%40|^[A-Za-z._-]+\d+$/.test(user),
  },
  {
    kind: 'connection string',
    clues: ['@tcp', '@unix'],
    pattern: /((?<![\w.-])[\w.-]{1,64}:)([^\s"'`]{1,128})(?=@(?:tcp|unix)\()/g,
    accepts: isPassword,
  },
  {
    kind: 'connection string',
    clues: ['jdbc:'],
    pattern: /(jdbc:oracle:\w{1,8}:\w{1,64}\/)([^\s@]{1,128})(?=@)/g,
    accepts: isPassword,
  },
  {
    kind: 'signed address',
    clues: ['='],
    pattern: /([?&;](?:[\w-]{0,20}[Ss]ignature|sig|code|auth|key|session|ticket)=)([\w.~%+/=-]{12,})/g,
    accepts: isMixed,
  },
  {
    kind: 'password',
    clues: ['password'],
    // A netrc entry, on one line or on several.
    pattern:
      /(\b(?:machine\s{1,8}\S{1,200}|default)(?:(?:\s|\\n){1,40}(?:login|account)\s{1,8}[^\s\\]{1,200}){1,2}(?:\s|\\n){1,40}password[ \t]{1,8}"?|\bmachine [\w-]{1,64}\.\S{1,200}\s{1,40}password[ \t]{1,8}"?)([^\s"`\\]+)/g,
    accepts: isGivenWord,
  },
  {
    kind: 'password',
    clues: ['pass', 'masterauth'],
    pattern: /(^[ \t]{0,20}(?:password|requirepass|masterauth)[ \t]{1,8}"?)([^\s"=:]+)(?="?[ \t]*\r?$)/gm,
    accepts: (value, before) => isGivenWord(value) && (isMixed(value) || !before.includes('password')),
  },
  {
    kind: 'password',
    clues: [':5', ':6', ':*'],
    // A line of `.pgpass`.
    pattern: /(^(?:[\w.-]{1,200}|\*):(?:[56]\d{3}|\*):(?:[A-Za-z_][\w-]{0,63}|\*):[A-Za-z_][\w.-]{0,63}:)(\S+)$/gm,
    accepts: isGiven,
  },
  {
    kind: 'password',
    clues: ['password', 'identified'],
    pattern:
      /(\b(?:IDENTIFIED (?:WITH \w{1,40} )?BY|(?:WITH|LOGIN|ENCRYPTED|SUPERUSER|(?:USER|ROLE) \S{1,64}) PASSWORD(?: ?=)?) ?\\?')([^'\n\\]{1,256})(?=\\?')/gi,
    accepts: isGiven,
  },
  {
    kind: 'high-entropy secret',
    clues: ['key', 'secret', 'token', 'password'],
    pattern: /((?:key|secret|token|password)\b(?: is| was)?[ \t"'`:=]{1,6})([\w+/=-]{24,})/gi,
    accepts: (value, before, earlier) =>
      looksRandom(value) &&
      isGiven(value) &&
      !value.startsWith('/') &&
      (/^pass/i.test(before) || !endsHarmlessly(earlier)),
  },
];

const COOKIES =
  /(?:cookie(?:\\{0,7}["']\]?)?[ \t]{0,4}[:=,]|--cookie|(?<=\s)-b(?= ["']?[\w.-]{1,60}=))[ \t]{0,4}(?:\\{0,7}["'])?(?=[\w.-]{1,100}=)/gi;
const COOKIE = /([\w.-]{1,100})(?:=([^\s;"'`\\]*))?(?:; ?|(?=[\s"'`\\]|$))/y;

/** Any cookie may be the session's, so only attributes and plain settings such as `theme=dark` stay. */
function* inCookies(text: string): Generator<Span> {
  let reached = 0;
  for (const header of text.matchAll(COOKIES)) {
    if (header.index < reached) continue;
    COOKIE.lastIndex = header.index + header[0].length;
    for (let cookie = COOKIE.exec(text); cookie; cookie = COOKIE.exec(text)) {
      const [whole, name = '', value = ''] = cookie;
      reached = cookie.index + whole.length;
      if (/^(path|domain|expires|max-age|samesite)$/i.test(name) || !isGiven(value)) continue;
      const start = cookie.index + name.length + 1;
      if (value.length >= 12 || isMixed(value) || /sess|sid|auth|token/i.test(name))
        yield { kind: 'cookie', start, end: start + value.length };
    }
  }
}

const PATTERNS = [...SHAPES, ...PLACES];

export function* byPattern(text: string): Generator<Span> {
  const lowered = text.toLowerCase();
  for (const { kind, clues, pattern, accepts } of PATTERNS) {
    // `matchAll` copies its pattern, which takes longer than a search that finds nothing.
    if ((clues && !clues.some((clue) => lowered.includes(clue))) || text.search(pattern) < 0) continue;
    for (const { index, 0: whole, 1: before = '', 2: secret = '' } of text.matchAll(pattern)) {
      if (!accepts || accepts(secret.slice(0, 200), before, textBefore(text, index)))
        yield { kind, start: index + before.length, end: index + whole.length };
    }
  }
  if (lowered.includes('cookie') || text.includes('-b ')) yield* inCookies(text);
}
