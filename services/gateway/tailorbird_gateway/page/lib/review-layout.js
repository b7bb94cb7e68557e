// What the review shows: the server's tailored resume, plus the lines that it leaves out.
import {
  appliedEdits,
  editOf,
  entriesOf,
  HEADLINE,
  isItem,
  NEW_SUMMARY,
  SECTIONS,
} from "./resume.js";

/**
 * The header's lines and the sections, in the order that exports have them. Each line has its
 * original `text`; `now`, its text in exports, unless they lack it; and `host`, the edit that has
 * merged it into another.
 */
export function reviewLayout(result, pieces) {
  const { resume, tailored } = result;
  const shown = [...pieces.values()].map(editOf);
  const applied = appliedEdits(result);
  const hosts = new Map(applied.flatMap((edit) => edit.mergedLineIds.map((id) => [id, edit])));
  const originals = new Map(entriesOf(resume).map(({ entry }) => [entry.id, entry.body]));

  function linesOf(entryId, original = [], present) {
    const lines = present.map(({ id, marker, text: now }) => {
      const text = original.find((line) => line.id === id)?.text ?? "";
      return { id, marker, text, now };
    });
    const leftOut = original
      .filter(({ id }) => !has(lines, id))
      .map(({ id, marker, text }) => ({ id, marker, text, host: hosts.get(id) }));
    for (const { lineId: id, afterLineId } of shown.filter(isAdditionTo(entryId)).reverse()) {
      if (has(lines, id) || has(leftOut, id)) continue;
      const place = lines.findIndex((line) => line.id === afterLineId) + 1;
      const line = { id, marker: (lines[0] ?? original[0])?.marker, text: "" };
      lines.splice(place || (afterLineId ? lines.length : 0), 0, line);
    }
    return [...lines, ...leftOut];
  }

  const sections = [...tailored.sections];
  for (const [place, section] of resume.sections.entries()) {
    if (has(sections, section.id)) continue;
    const entries = section.entries.map((entry) => ({ ...entry, body: [] }));
    sections.splice(place, 0, { ...section, entries, isLeftOut: true });
  }
  for (const { entryId: id, sectionTitle: text } of shown) {
    if ([HEADLINE, SECTIONS].includes(id) || sections.some(({ entries }) => has(entries, id))) {
      continue;
    }
    const section = { id: `${id}-section`, title: { text }, isLeftOut: true };
    const entries = [{ id, heading: [], body: [] }];
    sections.splice(id === NEW_SUMMARY ? 0 : sections.length, 0, { ...section, entries });
  }
  const withLines = (entry) => ({
    ...entry,
    body: linesOf(entry.id, originals.get(entry.id), entry.body),
  });
  return {
    header: linesOf(HEADLINE, resume.header, tailored.header),
    sections: sections.map((section) => ({ ...section, entries: section.entries.map(withLines) })),
  };
}

const has = (parts, id) => parts.some((part) => part.id === id);

const isAdditionTo = (entryId) => (edit) =>
  edit.entryId === entryId && edit.lineId && (isItem(edit) || !edit.before);
