// How an interview went.
import { downloadAddress } from "../../lib/api.js";
import { useAction, useRequestId } from "../../lib/hooks.js";
import { html, useEffect, useRef } from "../../lib/view.js";
import { day, dotted, signed, t, tagOf } from "../../lib/words.js";
import { Button } from "../../parts/controls.js";
import { Prompt } from "../../parts/prompt.js";
import { Bar, BarChart, figure, Gauge } from "../../parts/scores.js";
import { Notices, Problem } from "../../parts/states.js";
import { startInterview } from "./intake.js";
import { Marks } from "./marks.js";
import { Offer } from "./offer.js";
import { Delivery, questionLabel, Transcript, wordsOf } from "./transcript.js";

const PASS_MARK = 60;

const list = (name, items, kind = "") =>
  items.length > 0 &&
  html`
    <div class="points-list ${kind}">
      <p class="label">${t(`report.${name}`)}</p>
      <ul>
        ${items.map((item) => html`<li>${item}</li>`)}
      </ul>
    </div>
  `;

export function Report({ interview, onChange }) {
  const { report, id: interviewId } = interview;
  const heading = useRef();
  useEffect(() => {
    heading.current.focus();
    scrollTo(0, 0);
  }, []);
  const { score, previousScore, tellingScore } = report;
  const requestId = useRequestId([]);
  const again = useAction(() =>
    startInterview({ intake: { interviewId }, questionCount: interview.questionCount, requestId }),
  );
  const file = (format, label) => html`
    <a class="button" href=${downloadAddress("ExportInterview", { interviewId, format })} download>
      ${t(label)}
    </a>
  `;
  const changes = report.changes.map((change) => ({ ...change, name: change.topic }));
  return html`
    <header class="run-heading">
      <div>
        <p class="label">${t("report.title")}</p>
        <h1 ref=${heading} tabindex="-1">${interview.title || t("practise.title")}</h1>
        <p class="hint">
          ${dotted(interview.company, interview.candidate, day(interview.createTime))}
        </p>
      </div>
      <div class="score-panel">
        ${score === undefined
          ? html`
              <p class="hint">
                ${t(tellingScore === undefined ? "report.noScore" : "report.onlyStories")}
              </p>
            `
          : html`
              <p class="label">${t("report.score")}</p>
              <span class="score-change">
                <strong class="now">${figure(score)}</strong>
                ${previousScore !== undefined &&
                html`
                  <span class="gain ${score < previousScore ? "is-loss" : ""}">
                    ${t("report.sinceLast", { change: signed(score - previousScore, 0) })}
                  </span>
                `}
              </span>
              <${Gauge} before=${previousScore} after=${score} />
            `}
        ${tellingScore !== undefined &&
        html`<${Telling} label="report.tellingScore" />`}
      </div>
    </header>
    <div class="split aside-first ruled">
      <section class="stack">
        <h2>${t("report.questions")}</h2>
        ${interview.turns.map(
          (turn) => html`
            <${Graded}
              key=${turn.number}
              turn=${turn}
              interview=${interview}
              onChange=${onChange}
            />
          `,
        )}
      </section>
      <aside class="stack">
        <h2>${t("report.overall")}</h2>
        <p lang=${tagOf(interview.language)}>${report.summary}</p>
        <${Notices} notices=${interview.notices} />
        ${list("strengths", report.strengths)} ${list("nextSteps", report.nextSteps)}
        ${changes.length > 0 &&
        html`
          <div>
            <p class="label">${t("report.changes")}</p>
            <${BarChart} rows=${changes} />
          </div>
        `}
        ${report.feedbackPrompt &&
        html`
          <div class="card stack tight">
            <h3>${t("report.chatTitle")}</h3>
            <p class="hint">${t("report.chatLede")}</p>
            <${Prompt}
              fetchPrompt=${async () => report.feedbackPrompt}
              language=${interview.language}
              copied="report.copied"
            />
          </div>
        `}
        <div class="actions">
          <${Button} kind="primary" isBusy=${again.isBusy} onClick=${again.run}>
            ${t("report.again")}
          <//>
          <a class="button" href="#/progress">${t("practise.seeProgress")}</a>
          ${file("EXPORT_FORMAT_PDF", "common.savePdf")}
          ${file("EXPORT_FORMAT_MARKDOWN", "common.saveMarkdown")}
        </div>
        <${Problem} failure=${again.failure} />
      </aside>
    </div>
  `;
}

/** Telling gets no number, as a high one would read as praise for what was done. */
const Telling = ({ label }) => html`
  <p class="telling">
    <strong>${t(label)}</strong>
    <span class="hint">${t("report.tellingOnly")}</span>
  </p>
`;

function Graded({ turn, interview, onChange }) {
  const {
    score,
    skipped,
    hints,
    quote,
    comment,
    maker,
    offer,
    tellingOnly,
    undisputedScore,
    strongerAnswer,
    strongerAnswerWithheld,
    marks = [],
    pointsHit = [],
    pointsMissed = [],
    outline = [],
    unchecked = [],
    earlierErrors = [],
  } = turn.grade ?? {};
  const question = turn.remarks.find(({ kind }) => kind === "REMARK_KIND_QUESTION");
  const isProvisional = unchecked.length > 0 && score >= PASS_MARK;
  const facts = [
    hints > 0 && t("report.hints", { count: hints }),
    score !== undefined && t(maker === "MAKER_MODEL" ? "report.byModel" : "report.byCode"),
  ];
  return html`
    <article class="sheet graded stack ${tellingOnly ? "is-story" : ""}">
      <header>
        <h3 class="label">${questionLabel(turn.number, turn)}</h3>
        ${score === undefined
          ? html`<span class="tag">${t(skipped ? "report.skipped" : "report.notGraded")}</span>`
          : !tellingOnly &&
            html`
              <div class="row-score">
                <strong>${figure(score)}</strong>
                <${Bar} after=${score} />
              </div>
            `}
      </header>
      <p class="serif words" lang=${tagOf(interview.language)}>
        ${question && wordsOf(question, turn)}
      </p>
      ${tellingOnly && html`<${Telling} label="report.telling" />`}
      ${marks.length > 0 &&
      !tellingOnly &&
      maker !== "MAKER_MODEL" &&
      html`<p class="hint">${t(isProvisional ? "report.provisional" : "report.coverage")}</p>`}
      ${quote && !marks.some((mark) => mark.quote) && html`<blockquote>${quote}</blockquote>`}
      ${undisputedScore === undefined
        ? comment && html`<p lang=${tagOf(interview.language)}>${comment}</p>`
        : html`<p>${t("report.disputed", { score: figure(undisputedScore) })}</p>`}
      ${marks.length
        ? html`<${Marks} turn=${turn} interview=${interview} onChange=${onChange} />`
        : [list("hit", pointsHit, "is-hit"), list("missed", pointsMissed, "is-missed")]}
      ${list("earlierErrors", earlierErrors, "is-missed")}
      ${unchecked.length > 0 &&
      html`
        <div class="stack tight">
          <p class="label">${t("report.unchecked")}</p>
          <p class="hint">${t("report.uncheckedWhy")}</p>
          ${unchecked.map(
            (words) => html`<blockquote lang=${tagOf(interview.language)}>${words}</blockquote>`,
          )}
        </div>
      `}
      ${strongerAnswer &&
      html`
        <div class="stronger stack tight">
          <p class="label">${t("report.stronger")}</p>
          <p class="serif words" lang=${tagOf(interview.language)}>${strongerAnswer}</p>
          <p class="hint">${t("report.strongerChecked")}</p>
        </div>
      `}
      ${strongerAnswerWithheld && html`<p class="hint">${t("report.strongerWithheld")}</p>`}
      ${offer &&
      html`<${Offer} offer=${offer} turn=${turn} interview=${interview} onChange=${onChange} />`}
      <div>
        ${outline.length > 0 &&
        html`
          <details>
            <summary>${t("report.outline")}</summary>
            <ol>
              ${outline.map((point) => html`<li>${point}</li>`)}
            </ol>
          </details>
        `}
        <details>
          <summary>${t("report.exchange")}</summary>
          <${Transcript} interview=${interview} remarks=${turn.remarks} hasLabels=${false} />
        </details>
      </div>
      <${Delivery} remarks=${turn.remarks} language=${interview.language} />
      ${facts.some(Boolean) && html`<p class="hint">${dotted(...facts)}</p>`}
    </article>
  `;
}
