// The steps of a run, and the ways to stop it or do it again.
import { call } from "../../lib/api.js";
import { go, useAction, useForm, useRequestId, useSetup } from "../../lib/hooks.js";
import { html } from "../../lib/view.js";
import { t } from "../../lib/words.js";
import { Button, Submit } from "../../parts/controls.js";
import { RunOptions } from "../../parts/run-options.js";
import { PostingInput, WhereTextGoes } from "../../parts/sources.js";
import { Problem } from "../../parts/states.js";
import { Timeline } from "./timeline.js";

/** Starts a new run from this one, and opens it. */
export function useRerun(run, inputs = [], onStarted) {
  const requestId = useRequestId(inputs);
  return useAction(async (changes) => {
    const request = {
      runId: run.id,
      requestId: `${requestId}${changes.fromStep ?? ""}`,
      ...changes,
    };
    const { id } = await call("Rerun", request);
    onStarted?.();
    go(`runs/${id}`);
  });
}

export function Steps({ run, refresh }) {
  const rerun = useRerun(run);
  const cancel = useAction(() => call("CancelRun", { runId: run.id }));
  const hasStopped = run.endTime && run.state !== "RUN_STATE_SUCCEEDED";
  return html`
    <div class="split ${run.endTime ? "" : "aside-first"}">
      <section class="stack">
        <h2 class="unseen">${t("run.tabs.steps")}</h2>
        <${Problem} failure=${run.failure ?? rerun.failure ?? cancel.failure} />
        ${run.state === "RUN_STATE_CANCELLED" &&
        html`<p class="banner" role="status">${t("steps.cancelled")}</p>`}
        ${hasStopped && html`<${Remedies} run=${run} rerun=${rerun} />`}
        <${Timeline}
          run=${run}
          onEnd=${refresh}
          onRerun=${run.endTime && ((fromStep) => rerun.run({ fromStep }))}
        />
      </section>
      <aside class="stack">
        ${run.endTime
          ? html`<${ChangePosting} run=${run} />`
          : html`
              <p class="hint">${t("steps.safeToLeave")}</p>
              <div class="actions">
                <${Button} isBusy=${cancel.isBusy} onClick=${cancel.run}>${t("steps.cancel")}<//>
              </div>
              <${WhereTextGoes} />
            `}
      </aside>
    </div>
  `;
}

/** An error about a file names it. */
const isPostingAtFault = ({ failure, job, resume }) =>
  failure?.reason === "NOT_A_POSTING" ||
  (failure?.reason.startsWith("FILE_") &&
    failure.message.includes(job.name) &&
    !failure.message.includes(resume.name));

/** What may help a run that has stopped. The same file would only fail in the same way. */
function Remedies({ run, rerun }) {
  const { standalone } = useSetup();
  const reason = run.failure?.reason ?? "";
  const link = (path, words, kind) => html`
    <a class="button ${kind}" href="#/${path}">${t(words)}</a>
  `;
  if (isPostingAtFault(run)) return null;
  return html`
    <div class="actions">
      ${reason.startsWith("FILE_") || reason === "NOT_A_RESUME"
        ? link(`tailor//${run.job.id}`, "steps.startOver", "primary")
        : html`
            <${Button} kind="primary" isBusy=${rerun.isBusy} onClick=${() => rerun.run({})}>
              ${t("common.retry")}
            <//>
            ${standalone && reason.startsWith("MODEL_")
              ? link("model", "privacy.change")
              : link(`tailor//${run.job.id}`, "steps.startOver")}
          `}
    </div>
  `;
}

function ChangePosting({ run }) {
  const text = run.result.job?.text;
  const same = text ? { text, link: run.job.link } : { documentId: run.job.id };
  const blank = {
    job: isPostingAtFault(run) ? undefined : same,
    options: run.options,
  };
  const [{ job, options }, update] = useForm(run.id, blank);
  const rerun = useRerun(run, [job, options], () => update(blank));
  function submit(event) {
    event.preventDefault();
    rerun.run({ options, job: text && job.text === text ? undefined : job });
  }
  return html`
    <form class="stack" onSubmit=${submit}>
      <h2>${t("steps.changePosting")}</h2>
      <p class="hint">${t("steps.decisionsKept")}</p>
      <${PostingInput} value=${job} onValue=${(job) => update({ job })} />
      <${RunOptions} value=${options} onValue=${(options) => update({ options })} />
      <${Problem} failure=${rerun.failure} />
      <div class="actions"><${Submit} isBusy=${rerun.isBusy}>${t("steps.tailorAgain")}<//></div>
    </form>
  `;
}
