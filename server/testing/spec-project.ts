export const CONSTITUTION = '.specify/memory/constitution.md';
export const SPEC = 'specs/001-refunds/spec.md';
export const SPEC_CTX = 'specs/001-refunds/.ctx';

export const SPEC_PROJECT = {
  [CONSTITUTION]: `<!--
Sync Impact Report
### Removed principle
Everything MUST be written in Perl.
-->
# Shop Constitution

## Core Principles

### I. Exact Money (NON-NEGOTIABLE)

Amounts MUST be integer cents.

### II. Small Steps

Each release can be rolled back.

## Prohibitions

### Logging

- Card numbers

**Version**: 1.1.0 | **Ratified**: 2025-01-02 | **Last Amended**: 2025-03-04
`,
  [SPEC]: `# Feature Specification: Refunds

## Clarifications

- Q: Who pays the fee? → A: The shop does.

## Requirements *(mandatory)*

<!-- - **FR-900**: System MUST ignore this example. -->

- **FR-001**: A refund MUST go back to the card
  that paid, <!-- agreed with finance --> within 5 days.
- **FR-002 (limit)**: A refund MUST NOT exceed the charge.
- **FR-003**: Each refund MUST record:
  - its reason
  - who approved it

## Success Criteria

- **SC-001**: Nine in ten refunds need no support ticket.
`,
  'specs/001-refunds/tasks.md': '- [x] T001 [P] Issue refunds in src/refund.ts\n- [ ] T002 Update README.md\n',
  'src/refund.ts': 'export const DAYS = 5;\n',
  'src/cart.ts': 'export const ITEMS = 50;\n',
};
