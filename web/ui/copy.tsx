import { Check, Copy } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { Button } from './button';

interface CopyButtonProps {
  text: string;
  label: string;
  /** The page's main action, with its label in view. */
  isPrimary?: boolean;
  disabled?: boolean;
}

export function CopyButton({ text, label, isPrimary, disabled }: CopyButtonProps): ReactNode {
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
  const name = isCopied ? 'Copied' : label;
  return (
    <Button variant={isPrimary ? 'primary' : 'icon'} aria-label={name} title={label} disabled={disabled} onClick={copy}>
      {isCopied ? <Check /> : <Copy />}
      {isPrimary && name}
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
