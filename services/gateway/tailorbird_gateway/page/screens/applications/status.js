// An application's status, and what to do about it next.
import { html } from "../../lib/view.js";
import { day, t } from "../../lib/words.js";

export const STATUSES = ["SAVED", "APPLIED", "INTERVIEWING", "OFFER", "REJECTED", "WITHDRAWN"];
export const FOLLOW_UP_DAYS = 7;

export const statusOf = ({ status }) => status.replace("APPLICATION_STATUS_", "");
export const isClosed = (application) => ["REJECTED", "WITHDRAWN"].includes(statusOf(application));

/** The browser's own date, which the server cannot know, some days from now. */
export function dateIn(days = 0) {
  const date = new Date();
  date.setDate(date.getDate() + days);
  return new Date(date - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

// With no time, a date would be taken as midnight in UTC, which is yesterday in the Americas.
export const dayOf = (date) => day(`${date}T12:00`);

export const webAddress = (link) => (/^https?:\/\//i.test(link) ? link : undefined);

export const titleOf = ({ title, link }) => title || link.split("/")[2] || t("run.untitled");

export const StatusTag = ({ application }) => html`
  <span class="tag is-${statusOf(application).toLowerCase()}">
    ${t(`applications.statuses.${statusOf(application)}`)}
  </span>
`;

/** The name of the next step, and its address unless it is taken on the application's screen. */
export function nextStep(application) {
  const { id, due, latestRunId: run, followUpDate } = application;
  if (due) return ["followUp"];
  switch (statusOf(application)) {
    case "SAVED":
      return run ? ["send", `runs/${run}/download`] : ["tailor", `tailor/${id}`];
    case "APPLIED":
      return [followUpDate ? "reply" : "remind"];
    case "INTERVIEWING":
      return ["practise", run ? `practise/${run}` : "practise"];
    case "OFFER":
      return ["terms"];
    default:
      return [];
  }
}
