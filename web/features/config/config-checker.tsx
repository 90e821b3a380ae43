import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApi } from '../../api/queries';
import { useTypedText } from '../../domain/address';
import { ErrorNotice } from '../../domain/page';
import { Badge } from '../../ui/badge';
import { Card, CardBody } from '../../ui/card';
import { TextArea } from '../../ui/fields';
import { Notice } from '../../ui/states';

export function ConfigChecker(): ReactNode {
  const { text, settled: config, setText } = useTypedText('draft', ['draft']);
  const hasText = config.trim() !== '';
  const { data, error } = useApi(['config-check', config], (api) => api.config.validate.$post({ json: { config } }), {
    enabled: hasText,
    keepPrevious: true,
  });
  const result = hasText ? data : undefined;
  const isClean = result && result.errors.length + result.warnings.length === 0;
  return (
    <Card
      title="Check a config"
      note="Nothing is saved"
      actions={
        isClean && (
          <Badge tone="good" icon={<Check />}>
            Valid
          </Badge>
        )
      }
    >
      <CardBody className="flex flex-col gap-2">
        <TextArea
          aria-label="Config to check"
          rows={7}
          spellCheck={false}
          placeholder={'budget: 2000\nagents:\n  claude:\n    budget: 4000'}
          value={text}
          onChange={(event) => setText(event.target.value)}
          className="font-mono text-xs/5"
        />
        <ErrorNotice error={error} />
        {result?.errors.map((message) => (
          <Notice key={message} tone="bad">
            {message}
          </Notice>
        ))}
        {result?.warnings.map((message) => (
          <Notice key={message} tone="warn">
            {message}
          </Notice>
        ))}
      </CardBody>
    </Card>
  );
}
