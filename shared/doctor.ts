import * as z from 'zod/mini';

const doctorCheck = z.object({
  id: z.enum([
    'node',
    'sqlite',
    'git',
    'state',
    'sources',
    'auto_approve',
    'hooks',
    'mcp',
    'hook_speed',
    'hook_log',
    'git_hooks',
  ]),
  title: z.string(),
  status: z.enum(['ok', 'warning', 'error']),
  /** What was found, on one line. */
  message: z.string(),
  details: z.array(z.string()),
  /** How to mend it. Commands stand in backticks. */
  hint: z.nullable(z.string()),
});
export type DoctorCheck = z.infer<typeof doctorCheck>;

export const doctorReport = z.object({
  /** No check has an error. */
  ok: z.boolean(),
  version: z.string(),
  checks: z.array(doctorCheck),
});
export type DoctorReport = z.infer<typeof doctorReport>;
