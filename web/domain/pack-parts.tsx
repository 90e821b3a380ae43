import type { ReactNode } from 'react';
import { CardBody } from '../ui/card';
import { Snippet } from '../ui/copy';
import { Empty, Notice } from '../ui/states';

export function PackText({ text }: { text: string }): ReactNode {
  if (text === '') return <Empty title="No text">An empty pack costs the agent nothing.</Empty>;
  return (
    <CardBody>
      <Snippet text={text} label="Copy the text" />
    </CardBody>
  );
}

export function PackWarnings({ warnings }: { warnings: string[] }): ReactNode {
  if (warnings.length === 0) return null;
  return (
    <Notice tone="warn">
      {warnings.map((warning, index) => (
        <p key={index}>{warning}</p>
      ))}
    </Notice>
  );
}
