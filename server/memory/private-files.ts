import { resolveInside } from '#platform/files';
import { matchesAny, type PathPattern } from '#platform/path-pattern';

const DATA = String.raw`(json|ya?ml|toml|ini|xml|txt|csv|env|properties|conf|cfg)`;

const NAMES = [
  // Environment files, but not the templates that are committed in their place.
  String.raw`\.env([._-](?![^/]*(example|sample|template|dist|defaults|schema)\b)[^/]+)?`,
  String.raw`(?!process\.|import\.meta\.|Deno\.|Bun\.|os\.)(?![^/]*(example|sample|template))[^/]+\.env`,
  String.raw`\.envrc|\.dev\.vars|local\.settings\.json`,
  // Keys and key stores.
  String.raw`[^/]+\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|gpg)|id_(rsa|dsa|ecdsa|ed25519)(_sk)?`,
  // Credentials.
  String.raw`\.(npmrc|pypirc|netrc|pgpass|my\.cnf|htpasswd|git-credentials|vault-token|ssh|aws|gnupg|kube|secrets?)`,
  String.raw`_netrc|kubeconfig|\.docker/config\.json|\.config/(gh|gcloud)|[^/]+\.(tfvars|tfstate)(\.(json|backup))?`,
  String.raw`([^/]*[._-])?(credentials?|secrets?)([._-][^/]*)?\.${DATA}|service[_-]?account[^/]*\.json|auth\.json`,
];

/** Environment, key and credential files. They are `never_log` in every repository, and outside it too. */
export const CREDENTIAL_FILES: PathPattern = { base: '', regex: `(^|/)(${NAMES.join('|')})$` };

/** The ignore lists in force. A path on either is private: it is neither shown nor kept in the ledger. */
type Policy = Record<'neverRead' | 'neverLog', PathPattern[]>;

export function isPrivatePath({ neverRead, neverLog }: Policy, path: string): boolean {
  return matchesAny(neverRead, path) || matchesAny(neverLog, path);
}

/** Whether a file may not be opened, by its own path or by the one that its links lead to. */
export function isNeverRead(root: string, neverRead: PathPattern[], path: string): boolean {
  if (neverRead.length === 0) return false;
  return matchesAny(neverRead, path) || matchesAny(neverRead, resolveInside(root, path) ?? path);
}
