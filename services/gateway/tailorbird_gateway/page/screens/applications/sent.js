// The last step of a run: marking its application as sent, which writes its files again
// and keeps them.
import { call } from "../../lib/api.js";
import { useAction, useDraft, useListener, useLoad } from "../../lib/hooks.js";
import { html, useState } from "../../lib/view.js";
import { dotted, find, t } from "../../lib/words.js";
import { Check, Select, Submit } from "../../parts/controls.js";
import { Loaded, Notices, Problem } from "../../parts/states.js";
import { dateIn, FOLLOW_UP_DAYS } from "./status.js";

const PDF = { format: "EXPORT_FORMAT_PDF" };
const TEXT = { format: "EXPORT_FORMAT_TEXT" };
const UNFINISHED = ["LETTER_UNFILLED", "LETTER_HELD_BACK", "LETTER_TOO_LONG"];

export const lookOf = ({ format, theme, trackChanges }) =>
  dotted(
    trackChanges ? t("download.tracked") : t(`applications.formats.${format}`),
    theme && (find(`download.themes.${theme}`) ?? theme),
  );

const labelOf = ({ options, isOwn }) =>
  isOwn && !options.trackChanges ? t("download.ownDocx") : lookOf(options);

const downloadOf = (letter) => JSON.parse(sessionStorage.getItem(`downloaded:${letter.id}`));

/** Those that were downloaded, or else the first letter and the first greeting that are complete. */
function likelySent(letters) {
  const isComplete = ({ kind, notices }) =>
    kind !== "LETTER_KIND_ANSWER" && !notices.some(({ code }) => UNFINISHED.includes(code));
  return [...Map.groupBy(letters, ({ kind }) => kind).values()].flatMap((alike) =>
    alike.some(downloadOf) ? alike.filter(downloadOf) : (alike.find(isComplete) ?? []),
  );
}

/** The request and the name of the file that a click downloads, if it is of this method. */
function downloadedBy(event, method) {
  const link = event.target.closest?.(`a[href^="download/${method}?"]`);
  if (!link) return undefined;
  const query = new URL(link.href).searchParams;
  const { revision } = link.dataset;
  return { ...JSON.parse(query.get("request")), name: query.get("name"), revision, day: dateIn() };
}

// Letters are downloaded on another tab of the run, while the form below is not there to see it.
document.addEventListener("click", (event) => {
  const letter = downloadedBy(event, "ExportLetter");
  if (letter) sessionStorage.setItem(`downloaded:${letter.letterId}`, JSON.stringify(letter));
});

/** Why the letter's file would not now be the one that was downloaded, if it would not. */
function changeOf(letter) {
  const download = downloadOf(letter);
  if (!download) return undefined;
  if (download.revision !== String(letter.revision)) return "letterChanged";
  return letter.kind === "LETTER_KIND_LETTER" && download.day !== dateIn() && "letterRedated";
}

/** Changes whenever the tailored resume does. */
function versionOf({ tailored }) {
  const text = JSON.stringify(tailored);
  return [...text].reduce((sum, letter) => (Math.imul(sum, 31) + letter.codePointAt(0)) | 0, 0);
}

export function MarkSent({ run, keepsLayout }) {
  const loaded = useLoad(async () => {
    const [listed] = (await call("ListApplications", { runId: run.id })).applications;
    return listed ? call("GetApplication", { applicationId: listed.id }) : null;
  }, [run.id]);
  const [kept, keep] = useDraft(`${run.id}:downloads`, "[]");
  const downloads = JSON.parse(kept);
  useListener(document, "click", (event) => {
    const { options, name } = downloadedBy(event, "ExportRun") ?? {};
    if (!options) return;
    const isOwn = keepsLayout && options.format === "EXPORT_FORMAT_DOCX" && !options.theme;
    const others = downloads.filter((one) => lookOf(one.options) !== lookOf(options));
    keep(JSON.stringify([{ options, name, isOwn, version: versionOf(run.result) }, ...others]));
  });
  const form = (application) =>
    application && html`<${Form} run=${run} application=${application} downloads=${downloads} />`;
  return html`<${Loaded} from=${loaded}>${form}<//>`;
}

function Form({ run, application: { id: applicationId, sentFiles, letters }, downloads }) {
  const plain = { options: { ...PDF, theme: sessionStorage.getItem("theme") ?? "" } };
  const resumes = downloads.length ? downloads : [plain];
  const [look, setLook] = useState();
  const resume = resumes.find((one) => lookOf(one.options) === look) ?? resumes[0];
  const isOwn = (letter) => letter.runId === run.id;
  const offered = letters.toSorted((one, other) => isOwn(other) - isOwn(one));
  const [ticked, setTicked] = useState({});
  const isTicked = (letter) => ticked[letter.id] ?? likelySent(offered).includes(letter);
  const [reminds, setReminds] = useState(true);
  const [notices, setNotices] = useState([]);
  function asSent(letter) {
    // A greeting or an answer is pasted into a box.
    const usual = letter.kind === "LETTER_KIND_LETTER" ? {} : { options: TEXT };
    const { options, name } = downloadOf(letter) ?? usual;
    return { letterId: letter.id, options, name };
  }
  const mark = useAction(async () => {
    const marked = await call("MarkSent", {
      applicationId,
      runId: run.id,
      options: resume.options,
      name: resume.name,
      letters: offered.filter(isTicked).map(asSent),
      today: dateIn(),
      followUpDate: reminds ? dateIn(FOLLOW_UP_DAYS) : "",
    });
    setNotices(marked.notices);
  });
  const open = html`<a href="#/applications/${applicationId}">${t("applications.open")}</a>`;
  if (mark.isDone) {
    return html`
      <section class="card stack tight mark-sent">
        <p class="success" role="status">${t("applications.mark.done")}</p>
        <${Notices} notices=${notices} resume=${run.result.resume} />
        ${open}
      </section>
    `;
  }
  const letterChoice = (letter) => html`
    <${Check}
      checked=${isTicked(letter)}
      onValue=${(isOn) => setTicked({ ...ticked, [letter.id]: isOn })}
    >
      ${dotted(
        t(`applications.kinds.${letter.kind}`),
        !isOwn(letter) && t("applications.mark.otherRun"),
        `${letter.text.slice(0, 40)}…`,
      )}
    <//>
  `;
  const isOutdated = downloads.length > 0 && resume.version !== versionOf(run.result);
  const changes = new Set([isOutdated && "outdated", ...offered.filter(isTicked).map(changeOf)]);
  const warning = (key) => html`<p class="banner is-warning">${t(`applications.mark.${key}`)}</p>`;
  return html`
    <form class="card stack tight mark-sent" onSubmit=${mark.submit}>
      <h2>${t("applications.mark.title")}</h2>
      <p class="hint">
        ${t(sentFiles.length ? "applications.mark.again" : "applications.mark.hint")} ${open}
      </p>
      ${resumes.length > 1
        ? html`
            <${Select}
              label=${t("applications.mark.which")}
              value=${lookOf(resume.options)}
              onValue=${setLook}
              options=${resumes.map((one) => [lookOf(one.options), labelOf(one)])}
            />
          `
        : html`<p>${t("applications.mark.resume", { look: labelOf(resume) })}</p>`}
      ${!downloads.length && html`<p class="hint">${t("applications.mark.notDownloaded")}</p>`}
      ${offered.map(letterChoice)}
      ${[...changes].filter(Boolean).map(warning)}
      <${Check} checked=${reminds} onValue=${setReminds}>${t("applications.choices.inAWeek")}<//>
      <${Problem} failure=${mark.failure} />
      <div class="actions">
        <${Submit} kind=${downloads.length ? "primary" : ""} isBusy=${mark.isBusy}>
          ${t("applications.mark.submit")}
        <//>
      </div>
    </form>
  `;
}
