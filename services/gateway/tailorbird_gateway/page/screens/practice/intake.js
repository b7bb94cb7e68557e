// Starting an interview: for a tailored job, for a resume and a posting, or for a role.
import { call, Failure, stream } from "../../lib/api.js";
import { go, useAction, useForm, useLoad, useRequestId } from "../../lib/hooks.js";
import { html, useState } from "../../lib/view.js";
import { day, dotted, LANGUAGES, language, moment, t } from "../../lib/words.js";
import { Button, Choices, Field, Heading, Select, Submit } from "../../parts/controls.js";
import { PostingInput, ResumeInput, runTitle, WhereTextGoes } from "../../parts/sources.js";
import { Loaded, Problem } from "../../parts/states.js";
import { Sheet } from "./sheet.js";

const COUNTS = [3, 5, 10, 15];
// Their boxes start hidden, so what they held last time must not shape this interview.
const NO_DETAILS = { years: "", stack: "", weak_spots: "" };

export default function Practise({ path: [runId] }) {
  const loaded = useLoad(() =>
    Promise.all([call("ListRuns", { pageSize: 200 }), call("ListInterviews")]),
  );
  const unfinished = (one) => html`
    <p class="banner">
      <a href="#/interviews/${one.id}">
        ${t("practise.takeUp", {
          title: dotted(one.title, one.candidate),
          day: day(one.createTime),
        })}
      </a>
    </p>
  `;
  return html`
    <${Heading} title=${t("practise.title")}>
      ${t("practise.lede")}${" "}
      <a href="#/progress">${t("practise.seeProgress")}</a>
    <//>
    <${Loaded} from=${loaded}>
      ${([{ runs }, { interviews }]) => html`
        ${interviews
          .filter((one) => !one.endTime)
          .slice(0, 3)
          .map(unfinished)}
        <${Form} runs=${runs} firstRunId=${runId} />
      `}
    <//>
  `;
}

/** Goes to the interview as soon as it is stored. */
export async function startInterview(request) {
  for await (const { interviewId } of stream("StartInterview", request)) {
    return go(`interviews/${interviewId}`);
  }
}

function Form({ runs, firstRunId }) {
  const done = runs.filter(({ state }) => state === "RUN_STATE_SUCCEEDED");
  const [form, , bind] = useForm(
    "practise",
    { questionCount: 10, spoken: "" },
    { ...NO_DETAILS, runId: firstRunId ?? done[0]?.id, basis: done.length ? "run" : "role" },
  );
  const [missing, setMissing] = useState();
  const [sheet, setSheet] = useState();
  const requestId = useRequestId([form]);

  const start = useAction(async () => {
    const intake = intakeOf(form);
    // What a role's description lacks is asked for once, and may be left unanswered.
    if (intake.profile && !missing) {
      const review = await call("CheckProfile", { profile: intake.profile, language });
      if (review.missing.length) return setMissing(review.missing);
    }
    await startInterview({ intake, questionCount: form.questionCount, requestId });
  });
  const prepare = useAction(async () => {
    if (form.basis === "run") return go(`sheet/${form.runId}/${form.spoken}`);
    setSheet({ form, intake: intakeOf(form) });
  });
  const detail = ({ field, question }) => html`
    <${Field}
      key=${field}
      label=${question}
      ...${bind(field)}
      ...${field === "years" && { type: "number", min: 0, max: 60, step: "any" }}
    />
  `;
  const bases = {
    run: html`
      <${Select}
        label=${t("practise.job")}
        ...${bind("runId")}
        options=${done.map((run) => [
          run.id,
          dotted(run.candidate, runTitle(run), moment(run.createTime)),
        ])}
      />
    `,
    documents: html`
      <div class="pair">
        <section>
          <h2 class="numbered">${t("sources.resume")}</h2>
          <${ResumeInput} runs=${runs} ...${bind("resume")} />
        </section>
        <section>
          <h2 class="numbered">${t("sources.posting")}</h2>
          <${PostingInput} ...${bind("job")} />
        </section>
      </div>
    `,
    role: html`
      <div class="narrow stack">
        <${Field}
          label=${t("practise.role")}
          placeholder=${t("practise.roleHint")}
          required
          ...${bind("role")}
        />
        ${missing &&
        html`
          <p class="banner" role="status">${t("practise.moreWanted")}</p>
          ${missing.filter(({ field }) => field !== "role").map(detail)}
        `}
      </div>
    `,
  };
  const offered = Object.keys(bases).filter((basis) => done.length || basis !== "run");
  return html`
    <form class="intake stack roomy" onSubmit=${start.submit}>
      <${Choices}
        label=${t("practise.basis")}
        options=${offered.map((basis) => [basis, t(`practise.bases.${basis}`)])}
        ...${bind("basis")}
      />
      ${bases[form.basis]}
      <${Problem} failure=${start.failure ?? prepare.failure} />
      <div class="stack">
        <div class="form-footer">
          <div class="options">
            <${Choices}
              label=${t("practise.questions")}
              options=${COUNTS.map((count) => [count, count])}
              ...${bind("questionCount")}
            />
            <${Choices}
              label=${t("practise.language")}
              options=${[["", t("practise.automatic")], ...Object.entries(LANGUAGES)]}
              ...${bind("spoken")}
            />
          </div>
          <div class="actions">
            ${form.basis !== "role" &&
            html`<${Button} kind="large" onClick=${prepare.run}>${t("sheet.title")}<//>`}
            <${Submit} kind="primary large" isBusy=${start.isBusy}>${t("practise.start")}<//>
          </div>
        </div>
        <${WhereTextGoes} />
      </div>
    </form>
    ${sheet?.form === form && html`<${Sheet} intake=${sheet.intake} takesFocus />`}
  `;
}

const namesIn = (text = "") =>
  text
    .split(/[,，、;；]/)
    .map((name) => name.trim())
    .filter(Boolean);

function intakeOf({ basis, runId, resume, job, role, years, stack, weak_spots, spoken }) {
  if (basis === "run") return { runId, language: spoken };
  if (basis === "role") {
    return {
      profile: {
        role,
        years: years ? Number(years) : undefined,
        stack: namesIn(stack),
        weakSpots: namesIn(weak_spots),
      },
      language: spoken,
    };
  }
  if (!resume || !job) throw new Failure({ reason: resume ? "NO_POSTING" : "NO_RESUME" });
  return { resume, job, language: spoken };
}
