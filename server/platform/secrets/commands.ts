import { certaintyOf, mayNameSecret } from './names';
import { scan, spanOf, textBefore, valueAt, WORD_END, type Span, type Value } from './span';
import { isMixed, isPlaceholder, isProseWord, isSecretValue, looksRandom } from './values';

// Commands are found wherever they stand: in prose, in Markdown, or quoted inside another command. That is why this
// does not use the shell parser, which needs a whole line and keeps no positions.

const KIND = 'password';
const ARGUMENT_END = new RegExp(String.raw`${WORD_END.source}|&&|\|\|`, 'g');

/** A short flag means a password only to some programs: `-p` is also a port, and `mkdir`'s parents. */
interface PasswordFlag {
  program: string;
  /** Matches up to where the value begins. */
  flag: RegExp;
  /** What parts the user from the password, when the value holds both. */
  divider?: string;
}

const FLAGS: PasswordFlag[] = [
  { program: String.raw`(?:mysql|mariadb)[a-z-]{0,12}|7z[az]?|(?:un)?rar`, flag: /\s-p(?=\S)/g },
  {
    program: String.raw`(?:docker|podman|nerdctl|buildah|skopeo|oras|registry|auth|az|acr|oc|cf) login|mongo[a-z]{0,8}|cqlsh|cypher-shell|twine upload|az (?:sql|mysql|postgres)`,
    flag: /\s-p[ =]*/g,
  },
  // Only its own flags count, not those of the command that it runs.
  { program: 'sshpass', flag: /^(?: +-[ve])* +-p */g },
  { program: '(?:redis|valkey|keydb)-(?:cli|benchmark)', flag: /\s(?:-a|--pass) +/g },
  { program: 'sqlcmd|bcp|[iot]sql|ipmitool|mosquitto_[ps]ub|zip|unzip', flag: /\s-P */g },
  { program: 'ldap[a-z]{3,8}|security add-[a-z]{1,10}-password', flag: /\s-w +/g },
  { program: 'security [a-z]{1,10}-keychain', flag: /\s-p +/g },
  { program: 'ssh-keygen', flag: /\s-[NP] +/g },
  { program: 'openssl', flag: /\s(?:-[kK] +|pass:)/g },
  { program: 'gh secret set', flag: /\s(?:-b|--body)[ =]+/g },
  { program: 'secretsmanager', flag: /\s--secret-string[ =]+/g },
  { program: 'vault login', flag: /^ +(?!\S*=)(?=\S*\d)/g },
  { program: 'htpasswd', flag: /^ +-(?:(?=\w*n)\w*b\w*|\w*b\w* +\S+) +\S+ +/g },
  { program: 'rabbitmqctl (?:add_user|change_password)', flag: /^ +\S+ +/g },
  { program: 'curl', flag: /\s(?:-[sSfLkivI]{0,6}[uU] *|--(?:proxy-)?user[ =]+)/g, divider: ':' },
  { program: 'https?(?= )|xh', flag: /\s(?:-a|--auth)[ =]+/g, divider: ':' },
  { program: 'smbclient|rpcclient', flag: /\s(?:-U *|--user[ =]+)/g, divider: '%' },
  { program: 'lftp', flag: /\s-u +/g, divider: ',' },
  { program: 'sqlplus', flag: /^(?: +-\w+)* +/g, divider: '/' },
];

const PROGRAM = new RegExp(
  String.raw`(?<![\w-])(?:${FLAGS.map(({ program }) => `(${program})`).join('|')})(?:\.exe)?(?=[ \t])`,
  'g',
);

/** To the end of one command. A quote that is not closed on the line is only a character. */
const ARGUMENTS = /^(?:'[^'\n]*'|"[^"\n]*"|\\\r?\n|&(?!&)|[^\n;&|`])*/;
const LONGEST_COMMAND = 2000;

function passwordIn(text: string, value: Value, divider: string | undefined): Span[] {
  if (value.text.startsWith('-')) return [];
  const written = text.slice(value.start, value.start + value.text.length + 1);
  const cut = divider === undefined ? -1 : written.indexOf(divider);
  if (divider !== undefined && cut === -1) return [];
  const [user, password] = [value.text.slice(0, Math.max(cut, 0)), value.text.slice(cut + 1)];
  // Many APIs take their key as the user, with a blank or a fixed word for the password.
  const key = looksRandom(user) ? [{ kind: KIND, start: value.start, end: value.start + cut }] : [];
  const isGap = isPlaceholder(password) && !/^\d+$/.test(password);
  if (isGap || (value.quote === '' && isProseWord(password))) return key;
  return [...key, spanOf(KIND, text, { ...value, start: value.start + cut + 1 })];
}

function* inShortFlags(text: string): Generator<Span> {
  // How far each program's flags have been read, so that a name which is repeated does not read them again.
  const reached = FLAGS.map(() => 0);
  for (const match of text.matchAll(PROGRAM)) {
    const index = match.findIndex((group, place) => place > 0 && group !== undefined) - 1;
    const entry = FLAGS[index];
    const start = match.index + match[0].length;
    const isPositional = entry?.flag.source.startsWith('^') === true;
    if (!entry || start < (reached[index] ?? 0)) continue;
    const command = ARGUMENTS.exec(text.slice(start, start + (isPositional ? 200 : LONGEST_COMMAND)))?.[0] ?? '';
    const read = ({ index: at, 0: flag }: RegExpExecArray): Span[] =>
      passwordIn(text, valueAt(text, start + at + flag.length, ARGUMENT_END), entry.divider);
    const spans = [...command.matchAll(entry.flag)].flatMap(read);
    reached[index] = Math.max(isPositional ? 0 : start + command.length / 2, ...spans.map(({ end }) => end));
    yield* spans;
  }
}

/** A flag whose name says what it takes, then a space or the next item of an argument list. */
const LONG_FLAG =
  /(?<![\w-])(--?[A-Za-z][\w.-]{1,60})(?:[ \t]{1,8}(?:\\\r?\n[ \t]{0,40})?|\\?["'],\s{0,40}(?=\\?["']))(?![-<>|\s])/g;

function longFlagValue(text: string, match: RegExpExecArray): Span[] {
  const [whole, flag = ''] = match;
  const named = certaintyOf(flag);
  if (named === null) return [];
  const value = valueAt(text, match.index + whole.length, ARGUMENT_END);
  const previous = /(\S*)[ \t]*$/.exec(textBefore(text, match.index))?.[1] ?? '';
  // In "the --token flag" and in a usage line, the word that follows is not a value.
  const isMention =
    isProseWord(previous) || /^(pass|use|add|-\w,)$/i.test(previous) || /^[A-Z][a-z]+$|^[A-Z_]+$/.test(value.text);
  const isWord = value.quote === '' && !isMixed(value.text);
  if (isWord && (isMention || value.text.length < 4 || isProseWord(value.text))) return [];
  const certainty = flag === '--token' ? 'sure' : named;
  return isSecretValue(value.text, flag, certainty) ? [spanOf(KIND, text, value)] : [];
}

/** A secret that is piped to a program which reads one from its input. */
const PIPED =
  /\b(?:echo(?: -n)?|printf(?: ["']?%s(?:\\n)?["']?)?) +(?=(?:"[^"\n]{1,4096}"|'[^'\n]{1,4096}'|[^\s|]{1,4096}) *\| *[^|;&\n]{0,200}?(?:--pass(?:word|phrase)-(?:stdin|fd)|--with-token|sudo -k?S|chpasswd|passwd --stdin|secret (?:set|put|create)))/g;

export function* inCommands(text: string): Generator<Span> {
  if (text.search(PROGRAM) >= 0) yield* inShortFlags(text);
  if (mayNameSecret(text)) yield* scan(text, LONG_FLAG, (match) => longFlagValue(text, match));
  if (text.includes('|'))
    yield* scan(text, PIPED, ({ index, 0: echo }) =>
      passwordIn(text, valueAt(text, index + echo.length, /[\s|]/g), undefined),
    );
}
