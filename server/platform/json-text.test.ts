import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addAt, removeAt, withoutComments } from './json-text';

const layouts = fc.record({ indent: fc.constantFrom('', '  ', '    ', '\t'), lineEnd: fc.constantFrom('\n', '\r\n') });

test('adding a value changes nothing else, and removing it gives the same bytes back', () => {
  const settings = fc.dictionary(fc.string({ maxLength: 5 }), fc.jsonValue({ maxDepth: 2 }));
  fc.assert(
    fc.property(settings, fc.jsonValue({ maxDepth: 2 }), layouts, (object, value, { indent, lineEnd }) => {
      const text = `${JSON.stringify(object, null, indent)}\n`.replaceAll('\n', lineEnd);
      const added = addAt(text, ['our own', 'list', 0], value);
      expect(JSON.parse(added)).toEqual(JSON.parse(JSON.stringify({ ...object, 'our own': { list: [value] } })));
      expect(removeAt(added, ['our own', 'list', 0])).toBe(text);
    }),
    { seed: 14, numRuns: 300 },
  );
});

test('any member of a list can be removed', () => {
  fc.assert(
    fc.property(
      fc.array(fc.jsonValue({ maxDepth: 1 }), { minLength: 2 }),
      fc.nat(),
      layouts,
      (list, pick, { indent }) => {
        const index = pick % list.length;
        const removed = removeAt(JSON.stringify({ list }, null, indent), ['list', index]);
        expect(removed).toBe(JSON.stringify({ list: list.toSpliced(index, 1) }, null, indent));
      },
    ),
    { seed: 14, numRuns: 300 },
  );
});

test('comments stay where they were', () => {
  const text = '{\n  /* a } */ "url": "http://x/*y*/", // why\n  "big": 12345678901234567890 // last\n}\n';
  const added = addAt(text, ['ours'], 1);
  expect(added).toContain('12345678901234567890, // last\n  "ours": 1\n}');
  expect(JSON.parse(withoutComments(added)).url).toBe('http://x/*y*/');
  expect(removeAt(added, ['ours'])).toBe(text);
});
