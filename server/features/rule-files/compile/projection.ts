import { sealed, VENDORS, type Vendor } from '#memory/sources/compiled';
import { PROSE_FILE } from '#memory/sources/links';
import { IMPORT } from '#memory/sources/markdown/prepare';
import { replaceInProse } from '#memory/writer/rules/links';
import { lineEndOf, withNewlines } from '#platform/text';
import { splitSections, type Section } from '../snapshot/agents/sections';

const NO_LINT = '<!-- markdownlint-disable -->\n';
const RELATIVE_IMPORT = /^@(?:\.\/)?([^/~].*\.\w+)(\.*)$/;

function isFor(vendor: Vendor, section: Section): boolean {
  const heading = [...section.parents, section].find(({ level }) => level === 2)?.heading.toLowerCase();
  return heading === vendor.heading || Object.values(VENDORS).every((other) => other.heading !== heading);
}

function withImportsFrom(prefix: string, text: string): string {
  const lines = new Set(text.split('\n').map((line) => line.trimEnd()));
  return replaceInProse(text, IMPORT, (mention) => {
    const [, path = '', stops = ''] = RELATIVE_IMPORT.exec(mention) ?? [];
    // Within a sentence, most words after an @ are people and packages.
    return path !== '' && (lines.has(mention) || PROSE_FILE.test(path)) ? `@${prefix}${path}${stops}` : mention;
  });
}

/** A vendor's file: the shared text and its own section, with the line ends of AGENTS.md. */
export function project(agents: string, vendor: Vendor): string {
  const { sections } = splitSections(withNewlines(agents));
  const text = sections.flatMap((section) => (isFor(vendor, section) ? section.text : [])).join('');
  const body = vendor.importPrefix === undefined ? text : withImportsFrom(vendor.importPrefix, text);
  return sealed(`${vendor.frontMatter ?? ''}${NO_LINT}`, `\n${body.trimEnd()}\n`).replaceAll('\n', lineEndOf(agents));
}
