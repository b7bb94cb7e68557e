// A question that only the user can answer, and what was done with the answer.
import { useAction, useDraft } from "../../lib/hooks.js";
import { entriesOf, entryLabel, lineOf, piecesOf, placeOf, textOf } from "../../lib/resume.js";
import { html, useState } from "../../lib/view.js";
import { dotted, language, t } from "../../lib/words.js";
import { button, Choices, Select, Submit, TextBox } from "../../parts/controls.js";
import { Problem } from "../../parts/states.js";

const EXPERIENCE = ["SECTION_KIND_WORK", "SECTION_KIND_PROJECTS", "SECTION_KIND_VOLUNTEER"];

/** `outcome` is there once it has been answered, and another answer replaces that one. */
export function Question({ question, outcome, isOpen, why, points, run, onAnswer }) {
  const { resume } = run.result;
  // There is a draft, if only an empty one, from a yes until it is sent.
  const [text, keepText] = useDraft(`${run.id}:${question.id}`, null);
  const [entryId, setEntryId] = useState(question.entryId);
  const [choice, setChoice] = useState(outcome?.answer.choice ?? "");
  const [isChanging, setChanging] = useState(false);
  const answer = useAction(async (reply = "REPLY_YES") => {
    // A yes that was one tap has named no job, and a licence has none.
    const place = text === null || !entryId || question.isLicence ? { noEntry: true } : { entryId };
    const more = reply === "REPLY_YES" && { text: text ?? "", choice, ...place };
    await onAnswer({ questionId: question.id, reply, ...more });
    keepText(undefined);
    setChanging(false);
  });
  const topic = question.topic || t("questions.number");
  const isAsking = isOpen || isChanging || text !== null;
  const earlierWords = outcome?.reply === "REPLY_YES" ? outcome.answer.text : "";
  const places = entriesOf(resume)
    .filter(({ section, entry }) => EXPERIENCE.includes(section.kind) || entry.id === entryId)
    .map((place) => [place.entry.id, jobLabel(place)]);
  const submit = html`
    <${Submit} kind="small ${text === null ? "" : "primary"}" isBusy=${answer.isBusy}>
      ${t("questions.submit")}
    <//>
  `;
  const box = (more) => html`
    <${TextBox}
      label=${t("questions.answerAbout", { topic })}
      rows="1"
      value=${text ?? ""}
      onValue=${keepText}
      enterSends
      maxlength="5000"
      ...${more}
    />
  `;
  const figure = () => html`
    ${box({ placeholder: t("questions.numberPlaceholder"), required: true })}
    <div class="actions">
      ${submit}${button("quiet", "questions.dontKnow", () => answer.run("REPLY_NO"))}
    </div>
  `;
  const replies = () => html`
    <div class="actions">
      ${button("small", "replies.REPLY_YES", () => keepText(earlierWords))}
      ${button("small", "replies.REPLY_NO", () => answer.run("REPLY_NO"))}
      ${button("small", "replies.REPLY_NOT_SURE", () => answer.run("REPLY_NOT_SURE"))}
    </div>
  `;
  const details = () => html`
    ${question.alternatives.length > 0 &&
    html`
      <${Choices}
        label=${t("questions.which")}
        value=${choice}
        onValue=${setChoice}
        options=${question.alternatives.map((name) => [name, name])}
        required
      />
    `}
    ${!question.isLicence &&
    html`
      <${Select}
        label=${t("questions.where")}
        value=${entryId}
        onValue=${setEntryId}
        options=${[...places, ["", t("questions.nowhere")]]}
      />
    `}
    ${box({
      placeholder: t(question.isLicence ? "questions.licencePlaceholder" : "questions.placeholder"),
      takesFocus: "quietly",
    })}
    <div class="actions">${submit}${button("quiet", "common.cancel", () => keepText(undefined))}</div>
  `;
  // One tap, unless a yes must say which.
  const cover = () => (question.alternatives.length ? keepText("") : answer.run("REPLY_YES"));
  const controls = question.topic ? (text === null ? replies : details) : figure;
  return html`
    <form class="card stack tight" onSubmit=${answer.submit}>
      <header>
        <h3>${topic}</h3>
        ${isOpen && points}
      </header>
      ${why && html`<p class="hint">${why}</p>`}
      ${(isAsking || !question.topic) && html`<p>${wordQuestion(question, resume)}</p>`}
      ${outcome?.similarTo
        ? !isAsking && html`<p>${sayOfSimilar(outcome, topic)}</p>`
        : outcome && html`<${Outcome} id="outcome-${question.id}" of=${outcome} run=${run} />`}
      <${Problem} failure=${answer.failure} />
      ${isAsking
        ? controls()
        : html`<div class="actions">
            ${outcome?.similarTo &&
            !outcome.similarDenied &&
            button("small", "questions.covers", cover)}
            ${button("quiet", "questions.change", () => setChanging(true))}
          </div>`}
    </form>
  `;
}

/** For a gap or an outcome that an earlier answer is probably about. */
export const sayOfSimilar = ({ similarTo, similarDenied }, name) =>
  t(similarDenied ? "questions.similarNo" : "questions.similarYes", { earlier: similarTo, name });

function Outcome({ id, of: { answer, reply, message }, run: { result } }) {
  const made = [...piecesOf(result).values()]
    .map(({ latest, proposal }) => proposal ?? latest)
    .filter((edit) => edit?.answer?.question.id === answer.question.id);
  const show = (edit) => document.getElementById(`edit-${edit.id}`)?.focus();
  const isUnknown = reply === "REPLY_NO" && !answer.question.topic;
  const gist = t(isUnknown ? "questions.dontKnow" : `replies.${reply}`);
  const said = dotted(gist, answer.choice, answer.text);
  const unworded = made.length ? t("questions.made") : t(`questions.outcomes.${reply}`);
  return html`
    <div id=${id} class="outcome" tabindex="-1" role="status">
      <p class="hint">${t("questions.yours", { said })}</p>
      <p>${result.resume.language === language ? message : unworded}</p>
      ${made.map(
        (edit) => html`<button type="button" onClick=${() => show(edit)}>${textOf(edit)}</button>`,
      )}
    </div>
  `;
}

/** Two jobs may have the same employer. */
const jobLabel = (place) => dotted(...new Set([entryLabel(place), place.entry.role]));

function wordQuestion({ text, topic, entryId, lineId, isLicence, earlierNo }, resume) {
  if (resume.language === language) return text;
  const place = !isLicence && placeOf(resume, entryId);
  const asked = topic
    ? t(place ? "questions.aboutTopic" : "questions.aboutTopicAnywhere", { topic, place })
    : t("questions.aboutLine", { line: lineOf(resume, lineId)?.text });
  const reminder = earlierNo && t("questions.earlierNo", { earlier: earlierNo });
  return [asked, reminder, t("questions.inResumeLanguage")].filter(Boolean).join(t("common.space"));
}
