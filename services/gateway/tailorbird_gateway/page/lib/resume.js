// Looking things up in a Resume and its edits.
import { t } from "./words.js";

// The entries that a resume may lack and an edit may add.
export const NEW_SUMMARY = "new-summary";
const NEW_ENTRIES = { [NEW_SUMMARY]: "SECTION_KIND_SUMMARY", "new-skills": "SECTION_KIND_SKILLS" };
// In place of an entry's id, for an edit of the line under the name or of the sections' order.
export const HEADLINE = "headline";
export const SECTIONS = "sections";

export const entriesOf = (resume) =>
  resume.sections.flatMap((section) => section.entries.map((entry) => ({ section, entry })));

export const sectionLabel = (section) => section.title?.text || t(`sections.${section.kind}`);

export const entryLabel = ({ section, entry }) =>
  entry.organization || entry.role || sectionLabel(section);

/** The name of the entry that has this id, or that holds a line with it. */
export function placeOf(resume, id) {
  const holds = ({ entry }) =>
    [entry, ...entry.heading, ...entry.body].some((one) => one.id === id);
  const found = entriesOf(resume).find(holds);
  return found
    ? entryLabel(found)
    : Object.hasOwn(NEW_ENTRIES, id)
      ? t(`sections.${NEW_ENTRIES[id]}`)
      : "";
}

const linesOf = (resume) => [
  ...resume.header,
  ...entriesOf(resume).flatMap(({ entry }) => [...entry.heading, ...entry.body]),
];

export const lineOf = (resume, id) => resume && linesOf(resume).find((line) => line.id === id);

export const textOf = (edit) => edit.typedText || edit.after;

export const isRejected = (edit) => edit.decision === "DECISION_REJECTED";

export const isUndecided = (edit) => edit.decision === "DECISION_UNSPECIFIED";

export const isItem = (edit) => edit.kind === "EDIT_KIND_ADD_ITEM";

export const isLeavingOut = (edit) => edit.kind === "EDIT_KIND_LEAVE_OUT";

export const isRefused = (edit) => edit.verdict === "VERDICT_REFUSED";

export const needsConfirmation = ({ verdict }) =>
  ["VERDICT_DOUBTFUL", "VERDICT_OFFERED", "VERDICT_WITHDRAWN"].includes(verdict);

/**
 * The server's pieces by key, each with its edits: `latest`, the one that stands; `proposal`, a
 * newer one that is not confirmed; and `others`. Either of the first two may be missing.
 */
export function piecesOf({ edits, pieces }) {
  const byId = new Map(edits.map((edit) => [edit.id, edit]));
  const withEdits = ({ key, standingEditId, proposedEditId, otherEditIds }) => ({
    key,
    latest: byId.get(standingEditId),
    proposal: byId.get(proposedEditId),
    others: otherEditIds.map((id) => byId.get(id)),
  });
  return new Map(pieces.map((piece) => [piece.key, withEdits(piece)]));
}

/** The edit that says most about a piece. */
export const editOf = ({ latest, proposal, others }) => latest ?? proposal ?? others[0];

export const appliedEdits = ({ edits, appliedEditIds }) =>
  edits.filter(({ id }) => appliedEditIds.includes(id));

/** Why the user's own Word file cannot hold this edit, if it cannot. */
export const docxNoticesOf = (edit, { advice }) =>
  (advice?.docxNotices ?? []).filter(({ targetId }) => targetId === edit?.id);

/** What the user could mend by retyping a line. A missing figure is asked for instead. */
export function adviceOnLines({ resume, advice }) {
  const lineIds = new Set(entriesOf(resume).flatMap(({ entry }) => entry.body.map(({ id }) => id)));
  return (advice?.suggestions ?? []).filter(
    ({ supported, lineId, rule }) => !supported && lineIds.has(lineId) && rule !== "number",
  );
}

/** Those that are applied unless they are rejected. "Accept all" takes these and no others. */
export const undecidedEdits = (result) => appliedEdits(result).filter(isUndecided);

/** How a piece stands, for the server to tell whether another tab has changed it since. */
export const seenAs = (latest) => (latest ? { editId: latest.id, decision: latest.decision } : {});

/** Gives the server's error about a date a reason of its own, so that it can be translated. */
export const explainDate = (failure) =>
  failure.message?.startsWith("A date is") ? { reason: "BAD_DATE" } : failure;

const baseName = (name) => name.split(/[\\/]/).at(-1);

/** Pasted text has a name of the server's making, with no extension. */
export const fileNameOf = (document) =>
  /\.\w+$/.test(document.name) ? baseName(document.name) : "";
