/** A small repository that most tests start from. */
export const SHOP = {
  'src/auth/login.ts': 'export const ttl = 60;\n',
  'src/auth/.ctx': `summary: Sign-in and sessions.
key_files:
  - path: login.ts
    why: Checks passwords and sets the cookie lifetime.
contracts:
  - name: lockout
    scope:
      paths: ["src/auth/*.ts"]
    content: Five wrong passwords lock an account.
commands:
  test: npm run test:auth
tags: [auth]
`,
  'src/billing/invoice.ts': 'export const total = 0;\n',
  'src/billing/.ctx': `summary: Invoices and refunds.
key_files:
  - path: invoice.ts
    why: Adds up invoice lines.
gotchas:
  - Invoices round half to even, as agreed in SHOP-12.
  - Refunds go back to the original card.
`,
  'infra/.ctx': 'gotchas:\n  - Terraform state lives in one bucket.\n',
};
