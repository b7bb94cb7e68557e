// One resume against several postings.
import { call, Failure, newId, stream } from "../lib/api.js";
import { go, useAction, useForm, useRequestId, useSetup } from "../lib/hooks.js";
import { html, useEffect, useRef } from "../lib/view.js";
import { day, dotted, listOf, t } from "../lib/words.js";
import { Button, Check, Heading, Submit } from "../parts/controls.js";
import { gapName } from "../parts/gaps.js";
import { isLink, siteOf } from "../parts/posting-link.js";
import { Bar, figure } from "../parts/scores.js";
import {
  Earlier,
  newestOfEach,
  PostingInput,
  ResumeInput,
  runTitle,
  sourceOfFiles,
  useFiles,
  useRecentRuns,
  WhereTextGoes,
} from "../parts/sources.js";
import { Notices, Problem } from "../parts/states.js";

const GAPS_NAMED = 4;
const LARGEST_KEPT_BYTES = 1024 * 1024;
const blank = () => ({ id: newId() });

export default function Compare() {
  const { model } = useSetup();
  const runs = useRecentRuns();
  const [form, update] = useForm("compare", { postings: [blank(), blank()] });
  const { resume, postings, useModel = false, failures = {}, outcome } = form;

  const compare = useAction(async () => {
    const given = postings
      .map((one, place) => ({ ...one, number: place + 1 }))
      .filter(({ source }) => source);
    if (!resume || !given.length) {
      throw new Failure({ reason: resume ? "NO_POSTING" : "NO_RESUME" });
    }
    update({ outcome: undefined, failures: {} });
    const read = await call("ReadResume", { resume, useModel });
    const [analysed, refused] = [[], {}];
    for (const { id, source: entered, number } of given) {
      try {
        const source = await postingOf(entered);
        const origin = source.parts?.name ?? siteOf(source.link);
        const found = await call("ReadJob", { job: source, useModel });
        analysed.push({ source, number, origin, ...found });
      } catch ({ reason, message }) {
        refused[id] = { reason, message };
        update({ failures: refused });
      }
    }
    if (!analysed.length) return;
    const ranked = await rank(read, analysed, useModel);
    const kept = await toStorable(resume);
    update((latest) => ({
      resume: latest.resume === resume ? kept : latest.resume,
      outcome: {
        ...ranked,
        notices: read.notices,
        leftOut: given.length - analysed.length,
        isStale: latest.resume !== resume,
      },
    }));
  });
  const onResume = (source) =>
    update({ resume: source, outcome: outcome && { ...outcome, isStale: true } });
  const earlier = newestOfEach("job", runs);
  const unused = earlier.filter((run) =>
    postings.every(({ source }) => source?.documentId !== run.job.id),
  );
  const add = (sources) =>
    update(({ postings }) => {
      const given = postings.filter(({ source }) => source);
      const links = given.map(({ source }) => source.link ?? source.text);
      const added = sources.filter(({ text }) => !text || !links.includes(text));
      return { postings: [...given, ...added.map((source) => ({ ...blank(), source }))] };
    });
  const addEarlier = (documentId) => add([{ documentId }]);
  const picker = useFiles((files) => add(files.map((file) => sourceOfFiles([file]))));
  const posting = ({ id, source }, place) => {
    const label = t("compare.posting", { number: place + 1 });
    const stored = earlier.find((run) => run.job.id === source?.documentId);
    const onValue = (changed) =>
      update(({ postings, failures }) => ({
        postings: postings.map((one) => (one.id === id ? { id, source: changed } : one)),
        failures: { ...failures, [id]: undefined },
      }));
    return html`
      <div key=${id} class="stack tight">
        <div class="toolbar">
          <h3 class="label">${label}</h3>
          ${postings.length > 1 &&
          html`
            <${Button}
              kind="quiet"
              aria-label="${t("common.remove")}: ${label}"
              onClick=${() => update({ postings: postings.filter((one) => one.id !== id) })}
            >
              ${t("common.remove")}
            <//>
          `}
        </div>
        <${PostingInput}
          label=${label}
          title=${stored && runTitle(stored)}
          size="medium"
          isRequired=${false}
          value=${source}
          onValue=${onValue}
          onSeveral=${add}
        />
        <${Problem} failure=${!isLink(source?.text?.trim()) && failures[id]} />
      </div>
    `;
  };
  return html`
    <${Heading} title=${t("compare.title")}>${t("compare.lede")}<//>
    ${outcome && html`<${Ranking} ...${outcome} resume=${resume} />`}
    <form class="stack" onSubmit=${compare.submit}>
      <div class="pair">
        <section>
          <h2 class="numbered">${t("sources.resume")}</h2>
          <${ResumeInput} value=${resume} onValue=${onResume} runs=${runs} />
        </section>
        <section>
          <h2 class="numbered">${t("compare.postings")}</h2>
          <div class="stack">
            ${postings.map(posting)}
            <div class="actions">
              <${Button} onClick=${() => update({ postings: [...postings, blank()] })}>
                ${t("compare.add")}
              <//>
              <label class="button">
                <input type="file" class="unseen" multiple onChange=${picker.onPick} />
                ${t("compare.addFiles")}
              </label>
            </div>
            <${Problem} failure=${picker.failure} />
            ${unused.length > 0 &&
            html`
              <${Earlier}
                label=${t("compare.earlier")}
                choices=${unused.map(
                  (run) => html`
                    <li key=${run.id}>
                      <button type="button" onClick=${() => addEarlier(run.job.id)}>
                        <span>${runTitle(run)}</span>
                        <small>${day(run.createTime)}</small>
                      </button>
                    </li>
                  `,
                )}
              />
            `}
          </div>
        </section>
      </div>
      <${Problem} failure=${compare.failure} />
      <div class="form-footer">
        <div>
          ${model &&
          html`
            <${Check} checked=${useModel} onValue=${(checked) => update({ useModel: checked })}>
              ${t("compare.useModel")}
            <//>
          `}
        </div>
        <div class="actions">
          <${Submit} kind="primary large" isBusy=${compare.isBusy}>${t("compare.submit")}<//>
        </div>
      </div>
      ${!model || useModel
        ? html`<${WhereTextGoes} />`
        : html`<p class="privacy">${t("compare.withoutModel")}</p>`}
    </form>
  `;
}

/** A link may not have been fetched yet. Files go without the text that they replaced. */
async function postingOf(source) {
  if (isLink(source.text?.trim())) return call("FetchPosting", { url: source.text });
  return source.parts ? { parts: source.parts } : source;
}

/** A small file as plain data, which the tab keeps. Comparing stores nothing on the server. */
async function toStorable(source) {
  const { file } = source;
  if (!(file instanceof File) || file.size > LARGEST_KEPT_BYTES) return source;
  const bytes = new Uint8Array(await file.arrayBuffer());
  const content = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return { file: { name: file.name, content } };
}

async function rank(resume, analysed, useModel) {
  const pairs = [];
  const request = { resumes: [resume], jobs: analysed.map(({ job }) => job), useModel };
  for await (const { pair, ranking } of stream("Compare", request)) {
    if (pair) pairs.push({ ...analysed[pair.jobIndex], match: pair.match });
    else
      return { rows: ranking.order.map((place) => pairs[place]), sharedGaps: ranking.sharedGaps };
  }
}

function Ranking({ resume, rows, sharedGaps, leftOut, notices = [], isStale }) {
  const heading = useRef();
  useEffect(() => heading.current.focus(), []);
  const gaps = rows.flatMap(({ match }) => match.gaps);
  const nameOf = (name) => gaps.filter((gap) => gap.name === name).map(gapName)[0] ?? name;
  const shared = ({ name, pairs, perhaps }) => html`
    <li>
      <span>${nameOf(name)}</span>
      ${perhaps > 0 && html`<span class="tag">${t("compare.perhapsIn", { count: perhaps })}</span>`}
      <span class="points">${t("compare.inPostings", { pairs, count: rows.length })}</span>
    </li>
  `;
  return html`
    <div class="split ranking">
      <section>
        <h2 ref=${heading} tabindex="-1">${t("compare.ranking")}</h2>
        ${leftOut > 0 && html`<p class="problem">${t("compare.leftOut", { count: leftOut })}</p>`}
        ${isStale
          ? html`<p class="banner" role="status">${t("compare.stale")}</p>`
          : html`<${Notices} notices=${notices} />`}
        <ol class="rows">
          ${rows.map((row) => html`<${Row} ...${row} resume=${resume} />`)}
        </ol>
      </section>
      <aside>
        <h2>${t("compare.shared")}</h2>
        ${sharedGaps.length > 0 &&
        html`
          <ul class="gaps">
            ${sharedGaps.map(shared)}
          </ul>
        `}
        <p class="hint">${t(sharedGaps.length ? "compare.sharedHint" : "compare.noneShared")}</p>
      </aside>
    </div>
  `;
}

function Row({ job, source, number, origin, match, notices, resume }) {
  const title = job.title || t("run.untitled");
  const requestId = useRequestId([resume, source]);
  const tailor = useAction(async () => {
    if (!resume) throw new Failure({ reason: "NO_RESUME" });
    // A reload keeps a posting's text, but not the files that it was read from.
    const run = await call("CreateRun", { resume, job: source ?? { text: job.text }, requestId });
    go(`runs/${run.id}`);
  });
  const named = (words, gaps) =>
    gaps.length > 0 && t(words, { names: listOf(gaps.slice(0, GAPS_NAMED).map(gapName)) });
  const missing = named("compare.missing", match.gaps.filter((gap) => !gap.perhaps));
  const unsure = named("compare.perhaps", match.gaps.filter((gap) => gap.perhaps));
  return html`
    <li>
      <div class="row-main">
        <h3>${title}</h3>
        <p class="hint">${dotted(job.company, t("compare.posting", { number }), origin)}</p>
        ${missing && html`<p class="hint">${missing}</p>`}
        ${unsure && html`<p class="hint">${unsure}</p>`}
        <${Notices} notices=${[...notices, ...match.notices]} />
        <${Problem} failure=${tailor.failure} />
      </div>
      <div class="row-score">
        <strong>${figure(match.score)}</strong>
        <${Bar} after=${match.score} />
      </div>
      <${Button}
        kind="small"
        aria-label="${t("frame.tailor")}: ${title}"
        isBusy=${tailor.isBusy}
        onClick=${tailor.run}
      >
        ${t("frame.tailor")}
      <//>
    </li>
  `;
}
