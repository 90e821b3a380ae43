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
  ['variable with a suffix', 'DB_PASSWORD_PROD=Ab3&kq9(x)zzTop make', 'zzTop'],
  ['value that starts with a dollar', "PASSWORD='$uperS3cret99'", 'S3cret99'],
  ['password with a slash', 'postgres://shop:ab/Cd93kx+Q@db/shop', 'Cd93kx'],
  ['password in Markdown', '**Password:** `Tr0ub4dor3xyz`', 'Tr0ub4dor'],
  ['joined flag', 'mysql -u shop -pS3cr3tPw9', 'S3cr3tPw9'],
  ['webhook address', `https://hooks.slack.com/${'services'}/T01/B02/${random}`, random],
  ['password that starts like a sample', 'DB_PASSWORD=test-walrus-key', 'walrus'],
  ['flag', 'mysql --password swordfish', 'swordfish'],
  ['basic authentication', 'curl -s -u shop:swordfish localhost', 'swordfish'],
  ['random value after a keyword', `the signing secret is ${random}`, random],
];
