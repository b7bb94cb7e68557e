// One application: its next step, how it stands, and all that belongs to it.
import { call } from "../../lib/api.js";
import { go, useAction, useDraft, useListener, useLoad, useTitle } from "../../lib/hooks.js";
import { fileNameOf } from "../../lib/resume.js";
import { html } from "../../lib/view.js";
import { dotted, moment, t } from "../../lib/words.js";
import { Button, Confirm, Field, Select, Submit, TextBox } from "../../parts/controls.js";
import { Download } from "../../parts/download.js";
import { figure, ScoreChange } from "../../parts/scores.js";
import { Loaded, Problem } from "../../parts/states.js";
import { Refusal } from "./refusal.js";
import { lookOf } from "./sent.js";
import {
  dateIn,
  dayOf,
  FOLLOW_UP_DAYS,
  nextStep,
  STATUSES,
  statusOf,
  StatusTag,
  titleOf,
  webAddress,
} from "./status.js";

const EXCERPT = 90;

export function Detail({ applicationId }) {
  const loaded = useLoad(() => call("GetApplication", { applicationId, today: dateIn() }));
  useListener(window, "focus", loaded.reload);
  const change = (method, request) =>
    call(method, { applicationId, ...request }).then(loaded.reload);
  // While the server is away, the form stays, and saving it says why it cannot be done.
  const from = loaded.value && loaded.failure?.isConnection ? { value: loaded.value } : loaded;
  return html`
    <${Loaded} from=${from}>
      ${(application) => html`<${Application} application=${application} change=${change} />`}
    <//>
  `;
}

function Application({ application, change }) {
  const { id, company, candidate, link, postingText, runs } = application;
  useTitle(titleOf(application));
  async function remove() {
    await call("DeleteApplication", { applicationId: id, force: runs.length > 0 });
    sessionStorage.removeItem(`draft:${id}:fields`);
    go("applications");
  }
  return html`
    <header class="heading application-heading">
      ${company && html`<p class="label">${company}</p>`}
      <h1>${titleOf(application)}</h1>
      <p class="actions hint">
        <${StatusTag} application=${application} />
        ${candidate && html`<span>${candidate}</span>`}
        ${webAddress(link) &&
        html`<a href=${link} target="_blank" rel="noreferrer">${t("applications.openLink")}</a>`}
      </p>
    </header>
    <${NextStep} application=${application} change=${change} />
    <div class="split aside-first application">
      <div class="stack roomy">
        <${SentFiles} application=${application} change=${change} />
        <${Work} ...${application} />
        ${postingText &&
        html`
          <details>
            <summary>${t("applications.posting")}</summary>
            <blockquote>${postingText}</blockquote>
          </details>
        `}
        <div class="actions">
          <${Confirm}
            kind=""
            label=${t("applications.delete")}
            question=${t(runs.length ? "applications.confirmAll" : "applications.confirm")}
            onConfirm=${remove}
          />
        </div>
      </div>
      <aside><${Tracking} application=${application} change=${change} /></aside>
    </div>
  `;
}

function NextStep({ application, change }) {
  const [step, path] = nextStep(application);
  const set = useAction((fields) => change("UpdateApplication", { fields }));
  if (!step) return null;
  const later = { followUpDate: dateIn(FOLLOW_UP_DAYS) };
  const becomes = (status) => ({ status: `APPLICATION_STATUS_${status}` });
  const choices = {
    followUp: { followedUp: later, noReminder: { followUpDate: "" } },
    remind: { inAWeek: later },
    reply: { invited: becomes("INTERVIEWING"), turnedDown: becomes("REJECTED") },
  };
  const choice = ([name, fields], place) => html`
    <${Button} kind=${place ? "" : "primary"} onClick=${() => set.run(fields)}>
      ${t(`applications.choices.${name}`)}
    <//>
  `;
  const { followUpDate } = application;
  return html`
    <section class="banner next-step ${application.due ? "is-warning" : ""}">
      <p>${t(`applications.advice.${step}`, { date: followUpDate && dayOf(followUpDate) })}</p>
      <div class="actions">
        ${path &&
        html`<a class="button primary" href="#/${path}">${t(`applications.steps.${step}`)}</a>`}
        ${Object.entries(choices[step] ?? {}).map(choice)}
      </div>
      <${Problem} failure=${set.failure} />
    </section>
  `;
}

/** Only what was changed is sent, so another tab's changes to the rest stay. */
function Tracking({ application, change }) {
  const [draft, keepDraft] = useDraft(`${application.id}:fields`, "{}");
  const fields = JSON.parse(draft);
  const now = { ...application, ...fields };
  const save = useAction(async () => {
    await change("UpdateApplication", { fields });
    // What was typed meanwhile stays to be saved.
    if (sessionStorage.getItem(`draft:${application.id}:fields`) === draft) keepDraft(undefined);
  });
  function set(name, value) {
    const isFirstSent = name === "status" && !now.applyDate && value.endsWith("APPLIED");
    save.reset();
    keepDraft(
      JSON.stringify({ ...fields, [name]: value, ...(isFirstSent && { applyDate: dateIn() }) }),
    );
  }
  const bind = (name) => ({
    label: t(`applications.${name}`),
    value: now[name],
    onValue: (value) => set(name, value),
  });
  const status = (one) => [`APPLICATION_STATUS_${one}`, t(`applications.statuses.${one}`)];
  const isChanged = draft !== "{}";
  return html`
    <form class="card stack" onSubmit=${save.submit}>
      <${Select} ...${bind("status")} options=${STATUSES.map(status)} />
      <div class="dates">
        <${Field} type="date" ...${bind("applyDate")} />
        <${Field} type="date" ...${bind("followUpDate")} />
      </div>
      <div class="field">
        <label for="notes">${t("applications.notes")}</label>
        <${TextBox} id="notes" class="medium" ...${bind("notes")} />
      </div>
      <details>
        <summary>${t("applications.names")}</summary>
        <div class="stack">
          <${Field} ...${bind("title")} />
          <${Field} ...${bind("company")} />
          <${Field} inputmode="url" ...${bind("link")} />
        </div>
      </details>
      <${Refusal} failure=${save.failure} />
      <div class="actions">
        <${Submit} kind=${isChanged ? "primary" : ""} isBusy=${save.isBusy}>${t("common.save")}<//>
        <span class="hint" role="status">
          ${isChanged ? t("applications.unsaved") : save.isDone && t("applications.saved")}
        </span>
      </div>
    </form>
  `;
}

function SentFiles({ application, change }) {
  const { id: applicationId, sentFiles, latestRunId } = application;
  const attach = useAction((files) => change("MarkSent", { files, today: dateIn() }));
  function onPick(event) {
    const files = [...event.target.files];
    event.target.value = "";
    if (files.length) attach.run(files);
  }
  const row = ({ id: file, name, kind, options, createTime }) => html`
    <li key=${file}>
      <div class="row-main">
        <h3>
          <${Download} method="GetSentFile" request=${{ applicationId, file }} kind="">${name}<//>
        </h3>
        <p class="hint">
          ${dotted(t(`applications.files.${kind}`), options && lookOf(options), moment(createTime))}
        </p>
      </div>
      <${Confirm}
        label=${t("common.remove")}
        about=${name}
        question=${t("applications.confirmFile")}
        onConfirm=${() => change("DeleteSentFile", { file })}
      />
    </li>
  `;
  return html`
    <section>
      <h2>${t("applications.sent")}</h2>
      ${sentFiles.length
        ? html`<ul class="rows sent-files">${sentFiles.map(row)}</ul>`
        : html`<p class="hint">${t("applications.nothingSent")}</p>`}
      <${Problem} failure=${attach.failure} />
      <div class="actions spaced">
        ${latestRunId &&
        statusOf(application) !== "SAVED" &&
        sentFiles.every(({ kind }) => kind !== "SENT_FILE_KIND_RESUME") &&
        html`
          <a class="button link" href="#/runs/${latestRunId}/download">
            ${t("applications.keepResume")}
          </a>
        `}
        <label class="button link" aria-busy=${attach.isBusy || null}>
          <input type="file" class="unseen" multiple onChange=${onPick} />
          ${t("applications.attach")}
        </label>
      </div>
    </section>
  `;
}

function Work({ id, runs, letters, interviews, latestRunId }) {
  if (!runs.length) return null;
  const row = (path, title, hint, standing) => html`
    <li>
      <div class="row-main">
        <h3><a href="#/${path}">${title}</a></h3>
        <p class="hint">${hint}</p>
      </div>
      ${standing && html`<div class="row-score">${standing}</div>`}
    </li>
  `;
  const run = (one) =>
    row(
      `runs/${one.id}`,
      fileNameOf(one.resume) || t("sources.pasted"),
      dotted(moment(one.createTime), one.parentRunId && t("history.runs.rerun")),
      html`<${ScoreChange} before=${one.scoreBefore} after=${one.scoreAfter} />`,
    );
  const letter = ({ runId, kind, createTime, options }) =>
    row(
      `runs/${runId}/letters`,
      t(`applications.kinds.${kind}`),
      dotted(moment(createTime), options?.question.slice(0, EXCERPT)),
    );
  const interview = (one) =>
    row(
      `interviews/${one.id}`,
      moment(one.createTime),
      "",
      one.endTime
        ? html`<strong>${figure(one.report?.score)}</strong>`
        : html`<span class="tag">${t("history.interviews.open")}</span>`,
    );
  const part = (name, rows, path) => html`
    <section>
      <h2>${t(`applications.parts.${name}`)}</h2>
      ${rows.length > 0 && html`<ul class="rows">${rows}</ul>`}
      <a class="button link" href="#/${path}">${t(`applications.more.${name}`)}</a>
    </section>
  `;
  return [
    part("runs", runs.map(run), `tailor/${id}`),
    part("letters", letters.map(letter), `runs/${latestRunId}/letters`),
    part("interviews", interviews.map(interview), `practise/${latestRunId}`),
  ];
}
