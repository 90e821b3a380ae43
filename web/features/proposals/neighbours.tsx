import type { ReactNode } from 'react';
import { partsOf } from '#shared/fenced';
import type { Neighbour } from '#shared/neighbours';
import { FactContent } from '../../domain/fact-text';
import { AppLink, factPath, proposalPath } from '../../domain/links';
import { OPPOSITIONS } from '../../domain/wording';
import { Badge } from '../../ui/badge';
import { TEXT_LINK } from '../../ui/link-styles';
import { Code } from '../../ui/prose';

function Row({ neighbour }: { neighbour: Neighbour }): ReactNode {
  const { fact_key, proposal_id, source, line, section, content, opposition } = neighbour;
  // A clamp would cut a block of code in the middle of a line.
  const prose = partsOf(content).flatMap(({ text, language }) => (language === undefined ? text.trim() : []));
  return (
    <li className="flex flex-col gap-0.5">
      <p className="line-clamp-3">
        <FactContent fact={{ section: section ?? 'rules', content: prose.join(' ').trim() || content }} />
      </p>
      <p className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <AppLink to={proposal_id ? proposalPath(proposal_id) : factPath(fact_key ?? '')} className={TEXT_LINK}>
          <Code>{line === null ? source : `${source}:${line}`}</Code>
        </AppLink>
        {proposal_id && <Badge>Proposed</Badge>}
        {opposition && <Badge tone="bad">{OPPOSITIONS[opposition]}</Badge>}
      </p>
    </li>
  );
}

export function Neighbours({ neighbours }: { neighbours: Neighbour[] }): ReactNode {
  return (
    neighbours.length > 0 && (
      <div className="border-t px-4 py-3">
        <p className="text-muted pb-1.5 text-xs/5 font-medium">Nearest rules</p>
        <ul aria-label="Nearest rules" className="flex flex-col gap-2.5">
          {neighbours.map((neighbour, index) => (
            <Row key={index} neighbour={neighbour} />
          ))}
        </ul>
      </div>
    )
  );
}
