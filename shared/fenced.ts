// A fact's text is read in hooks and in the browser, where a Markdown parser costs too much to load. It is one block of a
// document that has been parsed already, so finding its fences is enough. A test holds this to the parser's reading.

export interface TextPart {
  text: string;
  /** Set for fenced code, and empty where the fence names none. */
  language?: string;
}

const FENCE = /^\s*(?:[-*+] +|\d+[.)] +)?(`{3,}|~{3,})(.*)$/;

/** Prose and code in turn, without the fences. It starts with prose, which may be empty. */
export function partsOf(content: string): TextPart[] {
  const parts: { lines: string[]; language?: string }[] = [{ lines: [] }];
  let open = '';
  for (const line of content.split('\n')) {
    const [, marks = '', rest = ''] = FENCE.exec(line) ?? [];
    if (open === '' && marks !== '' && !(marks.startsWith('`') && rest.includes('`'))) {
      open = marks;
      parts.push({ lines: [], language: /^[\w-]*/.exec(rest.trim())?.[0] ?? '' });
    } else if (open !== '' && marks.startsWith(open) && line.trim() === marks) {
      open = '';
      parts.push({ lines: [] });
    } else parts.at(-1)?.lines.push(line);
  }
  return parts.map(({ lines, language }) => ({ text: lines.join('\n'), language }));
}

export function withoutFencedCode(content: string): string {
  if (!/```|~~~/.test(content)) return content;
  return partsOf(content)
    .flatMap(({ text, language }) => (language === undefined ? text : []))
    .join('\n');
}

/** Code in a fence that nothing in it can close. */
export function fenced(language: string, code: string): string {
  const fence = '`'.repeat((code.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2) + 1);
  return `${fence}${language}\n${code}\n${fence}`;
}
