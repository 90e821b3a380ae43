import { useState, type ReactNode } from 'react';
import { Snippet } from '../ui/copy';
import { ToggleGroup, type Choice } from '../ui/fields';

const HOSTS: Choice[] = [
  ['claude', 'Claude Code'],
  ['codex', 'Codex'],
  ['gemini', 'Gemini CLI'],
];

/** The command that connects an agent to this repository. */
export function ConnectAgent(): ReactNode {
  const [host, setHost] = useState('claude');
  return (
    <>
      <ToggleGroup label="Agent to connect" choices={HOSTS} value={host} onChange={setHost} />
      <Snippet text={`ctxkit install ${host}`} />
    </>
  );
}
