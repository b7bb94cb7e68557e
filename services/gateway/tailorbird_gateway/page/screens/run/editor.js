// The resume editor: what was read, to be corrected and changed, beside what will be sent.
import { useDraft } from "../../lib/hooks.js";
import { appliedEdits, entriesOf, explainDate } from "../../lib/resume.js";
import { html, useEffect, useLayoutEffect, useState } from "../../lib/view.js";
import { t } from "../../lib/words.js";
import { Button, Confirm } from "../../parts/controls.js";
import { Notices, Problem } from "../../parts/states.js";
import { AskDialog } from "./editor-controls.js";
import { kindField, Person, Section } from "./editor-parts.js";
import { chosenTheme, Preview, usePdf } from "./preview.js";
import { useRerun } from "./steps.js";

const checkedKey = (run) => `checked:${run.resume.id}`;

export function Editor({ run, change, refresh }) {
  const editor = useEditor(run, change, refresh);
  const { resume, question } = editor;
  const pdf = usePdf(run, { theme: chosenTheme() });
  const forget = useRerun(run);
  useEffect(() => sessionStorage.setItem(checkedKey(run), "yes"), []);
  const addSection = () =>
    editor.ask({
      title: t("reading.addSection"),
      fields: [kindField("other"), { name: "title" }],
      correct: ({ title, kind }) => ({
        action: "CORRECTION_ACTION_ADD",
        field: "section",
        value: title,
        fields: { kind },
      }),
    });
  const section = (one, place) => html`
    <${Section} key=${one.id} section=${one} place=${place} editor=${editor} />
  `;
  const state = editor.isSaving ? "saving" : editor.undo ? "saved" : "savesItself";
  return html`
    <div class="split resume-editor">
      <div class="stack">
        <h2>${t("reading.title")}</h2>
        <p class="hint">${t("reading.lede")}</p>
        <${Notices} notices=${resume.notices.filter(({ targetId }) => !targetId)} />
        <${Notices} notices=${resume.atsProblems} group="tracking" />
        <div class="editor-bar">
          <div class="toolbar">
            <span class="hint" role="status">${t(`reading.${state}`)}</span>
            <${Button} id="menu-undo" kind="small" disabled=${!editor.undo} onClick=${editor.undo}>
              ${t("reading.undo")}
            <//>
          </div>
          <${Problem} failure=${editor.failure} />
        </div>
        <div class="sheet reading">
          <${Person} editor=${editor} />
          ${resume.sections.map(section)}
          <section>
            <${Button} kind="quiet" onClick=${addSection}>+ ${t("reading.addSection")}<//>
          </section>
        </div>
        <${Problem} failure=${forget.failure} />
        <div class="actions">
          <${Confirm}
            kind="link"
            label=${t("reading.forget")}
            question=${t("reading.confirmForget")}
            onConfirm=${() => forget.run({ forgetCorrections: true })}
          />
        </div>
      </div>
      <aside tabindex="0" aria-label=${t("download.preview")}>
        <${Preview} pdf=${pdf} hint=${t("reading.previewHint")} />
      </aside>
      ${question &&
      html`
        <${AskDialog}
          ...${question}
          onAnswer=${(values) => editor.save(question.correct(values))}
          onDone=${editor.focusNewEntry}
          onClose=${() => editor.ask(undefined)}
        />
      `}
    </div>
  `;
}

/** Warns of a possible misreading. Problems of layout are shown until the editor has been opened. */
export function ReadingWarning({ run }) {
  const { notices, atsProblems } = run.result.resume;
  const isUnchecked = atsProblems.length > 0 && !sessionStorage.getItem(checkedKey(run));
  if (!notices.length && !isUnchecked) return null;
  return html`
    <section class="card stack tight reading-warning">
      <div class="toolbar">
        <p><strong>${t(notices.length ? "reading.misread" : "reading.hardToRead")}</strong></p>
        <a class="button" href="#/runs/${run.id}/reading">${t("match.toReading")}</a>
      </div>
      <${Notices} notices=${notices} resume=${run.result.resume} />
    </section>
  `;
}

/** `save` throws what went wrong, for its box to show. `act` shows it above the resume. */
function useEditor(run, change, refresh) {
  const { resume } = run.result;
  const [saving, setSaving] = useState(0);
  const [failure, fail] = useState();
  const [question, ask] = useState();
  const [focus, setFocus] = useState();
  const changesName = `${run.id}:changes`;
  const [changes, keepChanges] = useDraft(changesName, "0");
  useLayoutEffect(() => document.getElementById(focus?.id)?.focus(), [focus]);

  async function send(method, request, step = 0) {
    setSaving((count) => count + 1);
    fail(undefined);
    try {
      const changed = await change(method, request);
      keepChanges(Number(sessionStorage.getItem(`draft:${changesName}`)) + step);
      return changed;
    } catch (refusal) {
      // The resume may have been changed through another run.
      await refresh().catch(() => {});
      throw explainDate(refusal);
    } finally {
      setSaving((count) => count - 1);
    }
  }
  const save = (correction) => send("EditResume", { corrections: [correction] }, 1);
  function focusNewEntry(changed) {
    const isNew = ({ entry }) => entriesOf(resume).every((old) => old.entry.id !== entry.id);
    const { id, body } = entriesOf(changed.result.resume).find(isNew)?.entry ?? {};
    if (id) setFocus({ id: body.length ? `line-${body[0].id}` : `new-${id}` });
  }
  return {
    runId: run.id,
    resume,
    applied: appliedEdits(run.result),
    isSaving: saving > 0,
    failure,
    fail,
    question,
    ask,
    save,
    act: (correction, id = correction.targetId) =>
      save(correction).then(() => setFocus({ id: `menu-${id}` }), fail),
    focusNewEntry,
    decide: (decision) => send("DecideEdits", { decisions: [decision] }).catch(fail),
    undo: changes > 0 ? () => send("EditResume", { undo: true }, -1).catch(fail) : undefined,
  };
}
