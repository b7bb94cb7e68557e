// Every application, with what is due first.
import { listAll } from "../../lib/api.js";
import { useListener, useLoad, useTitle } from "../../lib/hooks.js";
import { html } from "../../lib/view.js";
import { day, dotted, t } from "../../lib/words.js";
import { useFirstFew, useSearch } from "../../parts/controls.js";
import { Download } from "../../parts/download.js";
import { figure } from "../../parts/scores.js";
import { Empty, Loaded } from "../../parts/states.js";
import { Detail } from "./detail.js";
import { SavePosting } from "./save.js";
import { dateIn, dayOf, isClosed, nextStep, statusOf, StatusTag, titleOf } from "./status.js";

const GROUPS = ["due", "open", "unsent", "closed"];
const SHOWN = 10;

export default function Applications({ path: [id] }) {
  if (id === "new") return html`<${SavePosting} />`;
  return id ? html`<${Detail} applicationId=${id} />` : html`<${Overview} />`;
}

function groupOf(application) {
  if (application.due) return "due";
  if (isClosed(application)) return "closed";
  return statusOf(application) === "SAVED" ? "unsent" : "open";
}

function Overview() {
  const loaded = useLoad(() => listAll("ListApplications", "applications", { today: dateIn() }));
  // A tab may stay open for days.
  useListener(window, "focus", loaded.reload);
  useTitle(t("frame.applications"));
  return html`
    <header class="toolbar overview-heading">
      <h1>${t("frame.applications")}</h1>
      <div class="actions">
        <a class="button" href="#/applications/new">${t("applications.save")}</a>
        <a class="button ${loaded.value?.some((one) => one.due) ? "" : "primary"}" href="#/tailor">
          ${t("applications.another")}
        </a>
      </div>
    </header>
    <${Loaded} from=${loaded}>
      ${(all) =>
        all.length
          ? html`<${List} all=${all} />`
          : html`
              <${Empty} title=${t("applications.empty")}>
                <p class="hint">${t("applications.emptyHint")}</p>
              <//>
            `}
    <//>
  `;
}

function List({ all }) {
  const search = useSearch(all, (one) => `${one.company} ${one.title} ${one.candidate}`);
  const groups = Map.groupBy(search.found, groupOf);
  groups.get("due")?.sort((one, other) => one.followUpDate.localeCompare(other.followUpDate));
  const hasSeveralPeople = new Set(all.map((one) => one.candidate).filter(Boolean)).size > 1;
  const group = (name) => html`
    <${Group} key=${name} name=${name} members=${groups.get(name)} isNamed=${hasSeveralPeople} />
  `;
  return html`
    ${search.box}
    ${GROUPS.filter((name) => groups.has(name)).map(group)}
    ${!groups.size && html`<${Empty} title=${t("history.noMatch")} />`}
    <div class="actions group">
      <${Download} method="ExportApplications" kind="button link">${t("applications.csv")}<//>
    </div>
  `;
}

function Group({ name, members, isNamed }) {
  const [shown, showAll] = useFirstFew(members, SHOWN);
  const row = (one) => html`<${Row} key=${one.id} application=${one} isNamed=${isNamed} />`;
  return html`
    <section class="group applications is-${name}">
      <h2>${t(`applications.groups.${name}`)} <span class="count">${members.length}</span></h2>
      <ul class="rows">
        ${shown.map(row)}
      </ul>
      ${showAll}
    </section>
  `;
}

function Row({ application, isNamed }) {
  const { id, company, candidate, due, applyDate, followUpDate, createTime, score } = application;
  const [step, path = `applications/${id}`] = nextStep(application);
  const title = titleOf(application);
  const facts = [
    company,
    isNamed && candidate,
    applyDate
      ? t("applications.appliedOn", { date: dayOf(applyDate) })
      : t("applications.savedOn", { date: day(createTime) }),
    followUpDate &&
      !isClosed(application) &&
      t(due ? "applications.dueOn" : "applications.followUpOn", { date: dayOf(followUpDate) }),
    score !== undefined && t("applications.score", { score: figure(score) }),
  ];
  return html`
    <li>
      <div class="row-main">
        <h3><a href="#/applications/${id}">${title}</a></h3>
        <p class="hint">${dotted(...facts)}</p>
      </div>
      <div class="row-score"><${StatusTag} application=${application} /></div>
      ${step &&
      html`
        <a
          class="button ${due ? "primary" : ""}"
          href="#/${path}"
          aria-label="${t(`applications.steps.${step}`)}: ${dotted(title, company)}"
        >
          ${t(`applications.steps.${step}`)}
        </a>
      `}
    </li>
  `;
}
