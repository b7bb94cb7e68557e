// Calls to the gateway. Every address is relative, so the page works wherever a proxy puts it.
import { onUnauthorized, owner } from "./session.js";

export const MAX_UPLOAD_BYTES = 20 * 1024 * 1024;
// Three missed heartbeats.
const SILENCE_MS = 30_000;
const LONGEST_PAUSE_MS = 4_000;

export class Failure extends Error {
  constructor({ reason, message = "", retrySeconds }) {
    super(message);
    this.reason = reason;
    this.retryTime = retrySeconds && Date.now() + 1000 * retrySeconds;
  }

  get isConnection() {
    return this.reason === "OFFLINE" || this.reason === "UNAVAILABLE";
  }
}

export async function send(path, options) {
  return (await respond(path, options)).json().catch(throwOffline);
}

export const call = (method, request = {}) => send(...encode(method, request));

export function downloadAddress(method, request = {}, name = "") {
  const query = { request: JSON.stringify(request), name, owner: owner() };
  return `download/${method}?${new URLSearchParams(query)}`;
}

/** Each message of a streaming call. It throws if the stream fails, is cut or falls silent. */
export async function* stream(method, request, { signal, cursor } = {}) {
  const [path, options] = encode(method, request);
  const connection = new AbortController();
  const abort = () => connection.abort();
  signal?.addEventListener("abort", abort);
  const headers = { ...options.headers, ...(cursor && { "last-event-id": cursor }) };
  let watchdog;
  try {
    const response = await respond(path, { ...options, headers, signal: connection.signal });
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = ""; ;) {
      watchdog = setTimeout(abort, SILENCE_MS);
      const { value, done } = await reader.read().catch(throwOffline);
      clearTimeout(watchdog);
      if (done) throwOffline();
      const blocks = (rest + value).split("\n\n");
      rest = blocks.pop();
      for (const { event, data } of blocks.map(fieldsOf)) {
        if (event === "end") return;
        if (event === "failure") throw new Failure(JSON.parse(data));
        if (data) yield JSON.parse(data);
      }
    }
  } finally {
    clearTimeout(watchdog);
    signal?.removeEventListener("abort", abort);
    abort();
  }
}

/** As `stream`, for a call that is safe to repeat: it reconnects, and goes on from its cursor. */
export async function* follow(method, request, { signal, onConnection = () => {} } = {}) {
  for (let cursor = 0, pause = 250; !signal?.aborted;) {
    try {
      for await (const message of stream(method, request, { signal, cursor })) {
        cursor = (message.remark ?? message).sequence ?? cursor;
        pause = 250;
        onConnection(true);
        yield message;
      }
      return;
    } catch (failure) {
      if (signal?.aborted) return;
      if (!failure.isConnection) throw failure;
      onConnection(false);
      await new Promise((wake) => setTimeout(wake, pause));
      pause = Math.min(2 * pause, LONGEST_PAUSE_MS);
    }
  }
}

/** Every page of a list. */
export async function listAll(method, field, request) {
  const items = [];
  let pageToken = "";
  do {
    const page = await call(method, { ...request, pageSize: 500, pageToken });
    items.push(...page[field]);
    pageToken = page.nextPageToken;
  } while (pageToken);
  return items;
}

/** crypto.randomUUID is missing where a page is served over plain HTTP. */
export const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

async function respond(path, options) {
  const headers = { ...options?.headers, "tailorbird-owner": owner() };
  const response = await fetch(path, { ...options, headers }).catch(throwOffline);
  if (response.ok) return response;
  if (response.status === 401) onUnauthorized();
  // A proxy's own refusals are not JSON.
  const reason = response.status === 413 ? "UPLOAD_TOO_LARGE" : "UNAVAILABLE";
  throw new Failure(await response.json().catch(() => ({ reason })));
}

function throwOffline() {
  throw new Failure({ reason: "OFFLINE" });
}

/** A request that holds files goes as a form, in which each is named for its field. */
function encode(method, request) {
  const files = [...filesIn(request)];
  const json = JSON.stringify(request, (_, value) => (isFiles(value) ? undefined : value));
  if (!files.length) {
    const headers = { "content-type": "application/json" };
    return [`api/${method}`, { method: "POST", headers, body: json }];
  }
  if (files.reduce((bytes, [, file]) => bytes + file.size, 0) > MAX_UPLOAD_BYTES) {
    throw new Failure({ reason: "UPLOAD_TOO_LARGE" });
  }
  const form = new FormData();
  form.append("request", json);
  for (const [path, file] of files) form.append(path, file);
  return [`upload/${method}`, { method: "POST", body: form }];
}

const isFiles = (value) => [value].flat()[0] instanceof File;

function* filesIn(value, path = []) {
  if (isFiles(value)) {
    for (const file of [value].flat()) yield [path.join("."), file];
  } else if (value?.constructor === Object) {
    for (const [name, inner] of Object.entries(value)) yield* filesIn(inner, [...path, name]);
  }
}

function fieldsOf(block) {
  const fields = block.split("\n").map((line) => line.split(/: (.*)/s));
  return Object.fromEntries(fields);
}
