import { Check, Copy } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { Button } from './button';

export function CopyButton({ text, label }: { text: string; label: string }): ReactNode {
  const [isCopied, setCopied] = useState(false);
  useEffect(() => {
    const timer = isCopied ? setTimeout(() => setCopied(false), 1500) : undefined;
    return () => clearTimeout(timer);
  }, [isCopied]);
  const copy = (): void => {
    navigator.clipboard.writeText(text).then(
      () => setCopied(true),
      () => setCopied(false),
    );
  };
  return (
    <Button variant="icon" aria-label={isCopied ? 'Copied' : label} title={label} onClick={copy}>
      {isCopied ? <Check /> : <Copy />}
    </Button>
  );
}

/** Exact text, such as a command, with a button to copy it. */
export function Snippet({ text, label = 'Copy the command' }: { text: string; label?: string }): ReactNode {
  return (
    <div className="bg-page text-ink flex w-full items-start gap-2 rounded-lg border py-1 pr-1 pl-3 text-left">
      <pre className="min-w-0 flex-1 py-1 font-mono text-xs/5 wrap-anywhere whitespace-pre-wrap">{text}</pre>
      <CopyButton text={text} label={label} />
    </div>
  );
}
