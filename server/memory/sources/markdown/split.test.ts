import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readSource } from '../read-source';

function factsOf(text: string) {
  return readSource({ path: 'AGENTS.md', format: 'agents', folder: '' }, Buffer.from(text)).facts.map(
    ({ fact }) => fact,
  );
}

const fence = (code: string) => `\`\`\`sh\n${code}\n\`\`\``;
const groups = ['seed', 'purge', 'drop', 'wipe']
  .map((name) => `# ${name} it\nmake ${name}\nmake ${name}-all`)
  .join('\n\n');
const LONG = 'and keep on explaining why '.repeat(12);

test.each([
  ['a lead-in with no colon', 'Folgendes ist VERBOTEN.\n\n- TARGET löschen\n- Tags verschieben'],
  [
    'a lead-in of two paragraphs',
    'Das ist VERBOTEN.\n\nAlles gab schon Ausfälle.\n\n- TARGET löschen\n- Tags verschieben',
  ],
  ['a long lead-in', `${LONG}VERBOTEN:\n\n${`- one ${LONG}\n`.repeat(3)}- TARGET`],
  ['the title', '# VERBOTEN\n\n## Datenbank\n\n### Migrationen in Produktion\n\n- TARGET löschen'],
  [
    'a lead-in over headings',
    '## Regeln\n\nAlles hier ist VERBOTEN:\n\n### Netz\n\nPorts.\n\n### Daten\n\nTARGET löschen.',
  ],
  ['plain lines', 'VERBOTEN\nZahlungen wiederholen.\nTARGET protokollieren.\nSitzungen speichern.'],
  ['very many plain lines', `**VERBOTEN**\n${`Eine Regel ${LONG}.\n`.repeat(6)}TARGET protokollieren.`],
  ['paragraphs', '**VERBOTEN**\n\nZahlungen wiederholen.\n\nTARGET protokollieren.'],
  ['paragraphs under a bare word', 'VERBOTEN\n\nZahlungen wiederholen.\n\nTARGET protokollieren.'],
  ['a lead-in in a quote', '> [!WARNING]\n> Das ist VERBOTEN:\n\n- Zahlungen mehrmals wiederholen\n- TARGET löschen'],
  ['a heading in HTML', '<h2>VERBOTEN</h2>\n<ul>\n<li>TARGET löschen.</li>\n</ul>'],
  ['a lead-in that another goes on from', 'VERBOTEN:\n\n- Zahlungen wiederholen\n\nand also:\n\n- TARGET löschen'],
  ['a sentence over several examples', `VERBOTEN:\n${fence('a')}\noder so:\n${fence('b')}\noder\n${fence('TARGET')}`],
  ['the exception to an item', '- TARGET in Produktion löschen\n- Exception: am Freitag VERBOTEN'],
  ['a quote', 'VERBOTEN:\n\n> TARGET protokollieren.'],
  ['a lead-in over lead-ins', 'VERBOTEN:\n\nIn Tests:\n\n- warten\n\nIn Produktion:\n\n- TARGET löschen'],
  [
    'a lead-in right after an item',
    'Erlaubt:\n- lesen und schreiben in Tests\nVERBOTEN:\n- TARGET in Produktion löschen',
  ],
  ['an item over its siblings', '- **VERBOTEN:**\n- Zahlungen mehrmals wiederholen\n- TARGET in Produktion löschen'],
  ['the parent of a long nested list', `- VERBOTEN\n${`  - one ${LONG}\n`.repeat(3)}  - TARGET`],
  ['a lead-in before code and a list', `VERBOTEN:\n${fence('make a')}\n- TARGET löschen`],
  ['a plain column name', '| File | Notes on VERBOTEN |\n| - | - |\n| a.ts | TARGET |'],
  ['a summary', '<details>\n<summary>VERBOTEN</summary>\n\nEins.\n\nTARGET löschen.\n</details>'],
  ['a mark before long code', `VERBOTEN.\n\n${fence(`${groups}\n\n# last\nmake TARGET`)}`],
  ['a comment over groups of commands', fence(`# VERBOTEN\n\n${groups}\n\n# last\nmake TARGET`)],
  ['a mark after code', `${fence('make TARGET')}\n\nDas ist VERBOTEN.`],
  ['a mark after a list', '- drop TARGET\n\nAll of the above are forbidden (VERBOTEN).'],
  ['an attribute', `<example type="VERBOTEN">\n${fence('make TARGET')}\n</example>`],
  [
    'a tag after a good one',
    `Like so:\n<so>\n${fence('make a')}\n</so>\n<VERBOTEN>\n${fence('make TARGET')}\n</VERBOTEN>`,
  ],
  ['a tag', '<rules kind="VERBOTEN">\n\n## Daten\n\n- TARGET löschen\n</rules>'],
  ['the first step', '1. VERBOTEN\n\nA remark.\n\n```\ncode\n```\n\n2. TARGET'],
  ['a step under its own heading', '## Release\n\n### Schritt 1\n\nVERBOTEN\n\n### Schritt 2\n\n- TARGET'],
  ['a numbered row', '| # | What |\n| - | - |\n| 1 | VERBOTEN |\n| 2 | TARGET |'],
])('%s travels with what it speaks of', (_, text) => {
  const served = factsOf(text).map(({ context, content }) => `${context}\n${content}`);
  expect(served.filter((each) => each.includes('TARGET'))).toEqual([expect.stringContaining('VERBOTEN')]);
});

test.each([
  ['the next lead-in', 'VERBOTEN:\n\nEins.\n\nErlaubt:\n\nTARGET lesen.'],
  [
    'a lead-in right after an item',
    'VERBOTEN:\n- Tabellen in Produktion löschen\nErlaubt:\n- TARGET in allen Tests lesen',
  ],
  ['a paragraph after its list', '**VERBOTEN**\n\n- löschen\n\nTARGET lesen.'],
  ['a heading', 'VERBOTEN:\n\nEins.\n\n## Daten\n\nTARGET lesen.'],
  ['a rule', 'VERBOTEN:\n\nEins.\n\n---\n\nTARGET lesen.'],
  ['the end of its tag', '<a>\n\n## VERBOTEN\n\nEins.\n</a>\n\nTARGET lesen.'],
])('a ban ends at %s', (_, text) => {
  const served = factsOf(text).map(({ context, content }) => `${context}\n${content}`);
  expect(served.filter((each) => each.includes('TARGET'))).toEqual([expect.not.stringContaining('VERBOTEN')]);
});

test.each([
  ['in a tag', (code) => `<example>\n${code}\n</example>`],
  ['only indented', (code) => `Like so:\n\n${code.replaceAll(/^(?=.)/gm, '    ')}`],
])('code with no fence keeps its lines %s', (_, around) => {
  const code = '# check the owner\nowner = load(request)\n\nif owner:\n    save(request)';
  expect(factsOf(around(code))).toMatchObject([{ context: '', content: expect.stringContaining(code) }]);
});

test('lines with no full stops do not run together', () => {
  const lines = 'prefer the narrowest test for a package that has changed\nskip the build\nwhen in doubt ask';
  expect(factsOf(lines)).toMatchObject([{ content: lines }]);
});

/** What a generated document must keep: `needs` are the words that have to come with `word`. */
interface Expected {
  needs: [word: string, needs: string[]][];
  code: string[];
}

const SHAPES = ['heading', 'prose', 'lines', 'list', 'nested', 'steps', 'table', 'code', 'quote', 'tag'] as const;
const part = fc.record({
  shape: fc.constantFrom(...SHAPES),
  size: fc.integer({ min: 1, max: 4 }),
  length: fc.constantFrom(1, 3, 12, 60),
  ending: fc.constantFrom(':', '.', '', '：'),
  isLed: fc.boolean(),
});

/** Every word in it is different, so that each can be traced. */
function documentOf(parts): Expected & { text: string } {
  const expected: Expected = { needs: [], code: [] };
  let count = 0;
  let headings: string[][] = [];
  const blocks = parts.map(({ shape, size, length, ending, isLed }) => {
    const phrase = (needs: string[]): string[] => {
      const words = Array.from({ length }, () => `W${count++}x`);
      for (const word of words) expected.needs.push([word, [...headings.flat(), ...needs]]);
      return words;
    };
    if (shape === 'heading') {
      headings = headings.slice(0, size - 1);
      const title = Array.from({ length: Math.min(length, 12) }, () => `H${count++}x`);
      while (headings.length < size - 1) headings.push([]);
      headings.push(title);
      return `${'#'.repeat(size)} ${title.join(' ')}`;
    }
    const lead = isLed && !['prose', 'lines'].includes(shape) ? phrase([]) : [];
    const opening = lead.length > 0 ? `${lead.join(' ')}${shape === 'tag' ? ':' : ending}\n\n` : '';
    const many = (needs: string[]) => Array.from({ length: size }, () => phrase([...lead, ...needs]).join(' '));
    const body = (): string => {
      if (shape === 'prose') return `${phrase([]).join(' ')}${ending}`;
      if (shape === 'lines')
        return many([])
          .map((line) => `${line}.`)
          .join('\n');
      if (shape === 'list')
        return many([])
          .map((item) => `- ${item}`)
          .join('\n');
      if (shape === 'quote')
        return many([])
          .map((line) => `> ${line}`)
          .join('\n>\n');
      if (shape === 'tag') return `<note>\n${many([]).join('\n\n')}\n</note>`;
      if (shape === 'code') {
        expected.code.push(many([]).join('\n\n  '));
        return fence(expected.code.at(-1));
      }
      if (shape === 'steps') {
        const steps = many([]);
        for (const step of steps) expected.needs.push([step, steps]);
        return steps.map((step, index) => `${index + 1}) ${step}`).join('\n');
      }
      const head = phrase(lead);
      if (shape === 'nested') return [`* ${head.join(' ')}`, ...many(head).map((item) => `  - ${item}`)].join('\n');
      return [`| ${head.join(' ')} |`, '| - |', ...many(head).map((row) => `| ${row} |`)].join('\n');
    };
    return `${opening}${body()}`;
  });
  return { ...expected, text: `${blocks.join('\n\n')}\n` };
}

test('whatever the document, no word is lost, none is served without what it needs, and the ranges are right', () => {
  const wordsIn = (text: string) => text.match(/[WH]\d+x/g) ?? [];
  const holds = (parts) => {
    const { text, needs, code } = documentOf(parts);
    const [facts, lines] = [factsOf(text), text.split('\n')];
    const served = facts.map(({ context, content }) => ({ content, whole: `${context}\n${content}` }));
    const lacking = needs.flatMap(([word, needed]) => {
      const own =
        served.find(({ content }) => content.includes(word)) ?? served.find(({ whole }) => whole.includes(word));
      return [word, ...needed].filter((each) => !own?.whole.includes(each)).map((each) => `${word} without ${each}`);
    });
    expect(lacking.slice(0, 1), text).toEqual([]);
    for (const block of code)
      expect(
        served.some(({ content }) => content.includes(block)),
        text,
      ).toBe(true);
    for (const [index, { line, endLine, content }] of facts.entries()) {
      expect(line).toBeGreaterThan(facts[index - 1]?.endLine ?? 0);
      expect(wordsIn(lines.slice(line - 1, endLine).join('\n')), text).toEqual(wordsIn(content));
      expect([lines[line - 1], lines[endLine - 1]]).not.toContain('');
    }
    expect(new Set(facts.map(({ key }) => key)).size).toBe(facts.length);
  };
  fc.assert(fc.property(fc.array(part, { maxLength: 9 }), holds), { numRuns: 200 });
});

test.each(['<details>\n', '<details>', '<details open> '])('a summary after %j ends with its details', (opening) => {
  const text = `${opening}<summary>Never</summary>\n\n- Use the old client\n\n</details>\n\n- Use the new client\n`;
  expect(factsOf(text).map(({ context, content }) => [context.includes('Never'), content])).toEqual([
    [true, 'Use the old client'],
    [false, 'Use the new client'],
  ]);
});
