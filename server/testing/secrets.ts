// Made up, and put together here so that no scanner mistakes this file for a leak.
const random = 'q8Zr4Kp2Wm9Xv6Lt3Yb7Nc5Hd1Jf0GsA';

/** Text that holds a secret, and the part of it that must never be kept. */
export const SECRETS: [kind: string, text: string, secret: string][] = [
  ['AWS access key', `use ${'AKIA'}Q8ZR4KP2WM9XV6LT now`, 'Q8ZR4KP2WM9XV6LT'],
  ['AWS secret key', `then ${random}/Ue+R2oT`, random],
  ['project key', `${'sk-proj-'}${random}`, random],
  ['payment key', `${'sk_live_'}${random}`, random],
  ['token', `${'tok_'}${random}`, random],
  ['GitHub token', `${'ghp_'}${random}abcd`, random],
  ['private key', `-----BEGIN RSA ${'PRIVATE'} KEY-----\n${random}\n-----END RSA PRIVATE KEY-----`, random],
  ['connection string', 'postgresql://shop:marm@lade77@db.internal/shop', 'lade77'],
  ['bearer token', `Authorization: Bearer ${random}`, random],
  ['web token', `${'eyJhbGciOiJIUzI1NiJ9'}.${random}.c2lnbmF0dXJl`, random],
  ['environment assignment', 'PGPASSWORD=swordfish psql shop', 'swordfish'],
  ['API key assignment', 'API_KEY="plum tree" npm start', 'plum tree'],
  ['JSON field', '{"password": "swordfish"}', 'swordfish'],
  ['flag', 'mysql --password swordfish', 'swordfish'],
  ['basic authentication', 'curl -s -u shop:swordfish localhost', 'swordfish'],
  ['random value after a keyword', `the signing secret is ${random}`, random],
];
