import { call, Failure } from "../lib/api.js";
import { go, useAction, useForm, useLoad, useRequestId, useSetup } from "../lib/hooks.js";
import { html, useEffect } from "../lib/view.js";
import { language, t } from "../lib/words.js";
import { Button, Heading, Submit } from "../parts/controls.js";
import { RunOptions } from "../parts/run-options.js";
import {
  isPicture,
  newestOfEach,
  PostingInput,
  ResumeInput,
  useRecentRuns,
  WhereTextGoes,
} from "../parts/sources.js";
import { Loaded, Problem } from "../parts/states.js";

const BLANK = { resume: undefined, job: undefined, options: { maxPages: 0, thorough: false } };

/** The address names a saved application, or else a stored resume, posting or both. */
export default function Start({ path: [id, jobId] }) {
  const named = useLoad(() => namedBy(id), [id]);
  const form = (given) => html`
    <${Form} given=${{ ...given, ...(jobId && { job: { documentId: jobId } }) }} />
  `;
  return id ? html`<${Loaded} from=${named}>${form}<//>` : form({});
}

async function namedBy(id) {
  if (!id) return {};
  try {
    const { postingText, link } = await call("GetApplication", { applicationId: id });
    // One that was saved with only its link is fetched now.
    return { job: postingText ? { text: postingText, link } : link ? { text: link } : undefined };
  } catch (failure) {
    if (failure.reason !== "NOT_FOUND") throw failure;
    const { runs } = await call("ListRuns", { pageSize: 200 });
    if (runs.some((run) => run.resume.id === id)) return { resume: { documentId: id } };
    throw failure;
  }
}

function Form({ given }) {
  const { model } = useSetup();
  const runs = useRecentRuns();
  const [form, update] = useForm("start", BLANK, given);
  const { resume, job, options } = form;
  const lastId = newestOfEach("resume", runs)[0]?.resume.id;
  useEffect(() => {
    if (lastId) update((latest) => ({ resume: latest.resume ?? { documentId: lastId } }));
  }, [lastId]);
  const bind = (name) => ({
    value: form[name],
    onValue: (value) => (tailor.reset(), update({ [name]: value })),
  });
  const requestId = useRequestId([resume, job, options]);
  const tailor = useAction(async () => {
    if (!resume) throw new Failure({ reason: "NO_RESUME" });
    // A bad file is told of here, beside its box. Screenshots are too slow to read twice.
    if (job?.parts && !job.parts.files.every(isPicture)) {
      await call("ReadJob", { job }).catch((failure) => {
        throw Object.assign(failure, { isOfPosting: true });
      });
    }
    const run = await call("CreateRun", { resume, job, options, requestId });
    update(BLANK);
    go(`runs/${run.id}`);
  });
  const example = useAction(async () => {
    const [resume, job] = await Promise.all(["resume", "posting"].map(exampleSource));
    go(`runs/${(await call("CreateRun", { resume, job, options })).id}`);
  });
  const isOfPosting = tailor.failure?.isOfPosting;
  const underWay = (run) => html`
    <p class="banner">
      <span class="spinner" />
      <a href="#/runs/${run.id}">
        ${t("start.underWay", { title: run.jobTitle || t("run.untitled") })}
      </a>
    </p>
  `;
  return html`
    <${Heading} title=${t("start.title")}>${t("start.lede")}<//>
    ${runs.filter((run) => !run.endTime).map(underWay)}
    <form class="stack" onSubmit=${tailor.submit}>
      <div class="pair">
        <section>
          <h2 class="numbered">${t("sources.resume")}</h2>
          <${ResumeInput} ...${bind("resume")} runs=${runs} />
          ${!resume && html`<p class="hint"><a href="#/new">${t("start.noResume")}</a></p>`}
        </section>
        <section>
          <h2 class="numbered">${t("sources.posting")}</h2>
          <${PostingInput} ...${bind("job")} />
          <${Problem} failure=${isOfPosting && tailor.failure} />
        </section>
      </div>
      <${Problem} failure=${(!isOfPosting && tailor.failure) || example.failure} />
      <div class="form-footer">
        <${RunOptions} ...${bind("options")} />
        <div class="actions">
          <${Button} kind="large" isBusy=${example.isBusy} onClick=${example.run}>
            ${t("start.example")}
          <//>
          <${Submit} kind="primary large" isBusy=${tailor.isBusy}>${t("start.submit")}<//>
        </div>
      </div>
      <${WhereTextGoes} />
      ${model === "" && html`<p class="hint">${t("chat.atStart")}</p>`}
    </form>
  `;
}

async function exampleSource(name) {
  const response = await fetch(`page/examples/${name}.${language}.txt`);
  if (!response.ok) throw new Failure({ reason: "UNAVAILABLE" });
  return { text: await response.text() };
}
