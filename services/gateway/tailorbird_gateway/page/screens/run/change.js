// What an edit does, what it rests on, and why.
import {
  editOf,
  isItem,
  isLeavingOut,
  isRejected,
  lineOf,
  placeOf,
  SECTIONS,
  sectionLabel,
  textOf,
} from "../../lib/resume.js";
import { html } from "../../lib/view.js";
import { find, language, listOf, t, tagOf } from "../../lib/words.js";
import { Diff, Marked } from "../../parts/text.js";

/** A piece as exports have it. `words` are those that advice points at. */
export function Change({ piece, line, words, result }) {
  const edit = piece && editOf(piece);
  const isApplied = edit && result.appliedEditIds.includes(edit.id);
  if (edit && isLeavingOut(edit)) return isApplied && html`<del>${line.text}</del>`;
  if (edit && (isItem(edit) || edit.kind === "EDIT_KIND_REORDER")) {
    const note = describe(edit, result);
    return piece.latest && html`<span class="piece-kind" lang=${tagOf(language)}>${note}</span>`;
  }
  if (line.now === undefined) {
    return (isApplied || line.host) && html`<del>${isApplied ? textOf(edit) : line.text}</del>`;
  }
  const diff = result.diffsByLine[line.id];
  return isApplied && diff && showsDiff(edit, line, result)
    ? html`<${Diff} diff=${diff} words=${words} />`
    : html`<${Marked} text=${line.now} words=${words} />`;
}

/** A line that is rewritten, or merged with others, is easier to read beside its original. */
export const showsDiff = (edit, line, { diffsByLine }) =>
  !diffsByLine[line.id]?.isRewrite && !edit.mergedLineIds.length;

/** What an edit would do: its text, or else a sentence. */
export function describe(edit, { resume, tailored }) {
  if (isItem(edit)) {
    const item = textOf(edit);
    return t(edit.before ? "edits.replaceItem" : "edits.addItem", { item, own: edit.before });
  }
  if (isLeavingOut(edit)) return t("edits.leaveOut", { line: lineOf(resume, edit.lineId)?.text });
  if (edit.kind !== "EDIT_KIND_REORDER") return textOf(edit);
  if (edit.entryId !== SECTIONS) return t("edits.reorder");
  const sections = edit.order.flatMap((id) => tailored.sections.filter((one) => one.id === id));
  return t("edits.reorderSections", { names: listOf(sections.map(sectionLabel)) });
}

/** The lines that an edit takes the place of, and whatever else supports it. */
export function Sources({ edit, showsBefore, resume }) {
  const quote = (text, place) => html`
    <li>
      <span lang=${tagOf(resume.language)}>${text}</span>
      ${place && html` <span class="tag">${place}</span>`}
    </li>
  `;
  const list = (title, items) =>
    items.length > 0 &&
    html`
      <div class="sources">
        <span>${t(title)}</span>
        <ul>
          ${items}
        </ul>
      </div>
    `;
  const merged = edit.mergedLineIds.flatMap((id) => lineOf(resume, id) ?? []);
  const elsewhere = ({ id }) =>
    placeOf(resume, id) !== placeOf(resume, edit.entryId) && placeOf(resume, id);
  const replaced = [
    ...(edit.before && (showsBefore || merged.length) ? [quote(edit.before)] : []),
    ...merged.map((line) => quote(line.text, elsewhere(line))),
  ];
  const told = [edit.before, ...merged.map(({ text }) => text)];
  const evidence = [...new Set(edit.evidence)].filter((text) => !told.includes(text));
  return html`
    ${list(replaced.length > 1 ? "edits.merges" : "edits.original", replaced)}
    ${list("edits.cleared", edit.clearingQuotes.map((text) => quote(text)))}
    ${evidence.length > 0 &&
    html`
      <details class="sources">
        <summary>${t("edits.restsOn", { count: evidence.length })}</summary>
        <ul>
          ${evidence.map((text) => quote(text))}
        </ul>
      </details>
    `}
  `;
}

/** The server's reason is in the resume's language. Otherwise a phrase for its rule is shown. */
export function reasonFor(edit, { resume, job }) {
  if (isRejected(edit)) {
    if (isItem(edit)) return t("edits.rejectedItem");
    if (isLeavingOut(edit)) return t("edits.wasPutBack");
    return t(textOf(edit) ? "edits.rejectedText" : "edits.rejected", { text: textOf(edit) });
  }
  if (edit.typedText) return t("rules.typed");
  if (resume.language === language) return edit.reason;
  const names = [...job.requirements, ...job.struck]
    .filter(({ id }) => edit.requirementIds.includes(id))
    .map(({ name }) => name);
  // A draft's edits of every kind have one rule.
  const ofKind = edit.maker === "MAKER_MODEL" && find(`rules.${edit.kind}`);
  const reasons = edit.rule
    .split("+")
    .map((rule) => ofKind || (find(`rules.${rule}`) ?? t("rules.other")));
  return [
    ...new Set(reasons),
    names.length ? t("rules.serves", { names: listOf(names) }) : "",
  ].join(t("common.space"));
}
