// Calls the server: shows progress, asks for the key, waits out a busy spell, words each failure.

import { begin } from "./activity.js";
import { askForKey, authorization } from "./key.js";

const MOST_BUSY_RETRIES = 5;
const UNREACHABLE = "The server did not answer. Check your connection, then try again.";
// For answers that are not Inkledger's own, such as a proxy's.
const BY_STATUS = {
  401: "This server needs its API key. Try again to enter it.",
  413: "The file is larger than the server accepts. Split it, or ask for the limit to be raised.",
  504: "The server took too long. Try again, or split the file.",
};

/** A failure in words. If it is `passing`, the same request may well work next time. */
class Problem extends Error {
  constructor(message, { passing = false, status, option } = {}) {
    super(message);
    Object.assign(this, { passing, status, option });
  }
}

export const cancelled = () => new Problem("You cancelled this.", { passing: true });

/** Resolves to the answer, `as` "json" or "blob". `doing` names the work; `body` makes a POST. */
export async function request(
  path,
  { query = {}, body, as = "json", doing, signal, onAnswer } = {},
) {
  const cancelling = new AbortController();
  const stop = AbortSignal.any([cancelling.signal, signal].filter(Boolean));
  const task = doing && begin(doing, () => cancelling.abort(cancelled()));
  const showUpload = ({ loaded, total }) => {
    if (!task) return;
    task.share = loaded < total ? loaded / total : null;
    task.text = loaded < total ? "Uploading" : doing;
  };
  try {
    for (let busy = 0; ;) {
      const sentWith = authorization();
      const answer = await send(address(path, query), body, as, stop, showUpload);
      if (answer.status === 200 && answer.response) {
        onAnswer?.(answer);
        return answer.response;
      }
      // A late refusal says nothing of a key that was given since.
      if (answer.status === 401 && (sentWith !== authorization() || (await askForKey()))) continue;
      if (answer.status !== 503 || ++busy > MOST_BUSY_RETRIES) throw await problemOf(answer);
      if (task) task.text = "The server is busy. Waiting for a turn";
      await pause(busy * (Number(answer.getResponseHeader("Retry-After")) || 1), stop);
    }
  } finally {
    task?.end();
  }
}

const pause = (seconds, signal) =>
  new Promise((resume) => {
    setTimeout(resume, 1000 * seconds);
    signal.addEventListener("abort", resume);
  });

export const jsonBody = (value) => new Blob([JSON.stringify(value)], { type: "application/json" });

function address(path, query) {
  const pairs = Object.entries(query).flatMap(([name, values]) =>
    [values ?? []].flat().map((value) => [name, value]),
  );
  return pairs.length ? `${path}?${new URLSearchParams(pairs)}` : path;
}

// Not `fetch`, which cannot report how far an upload has come.
function send(url, body, as, signal, onUpload) {
  signal.throwIfAborted();
  const { promise, resolve, reject } = Promise.withResolvers();
  const call = new XMLHttpRequest();
  call.open(body ? "POST" : "GET", url);
  call.responseType = as;
  if (authorization()) call.setRequestHeader("Authorization", authorization());
  call.upload.onprogress = onUpload;
  call.onload = () => resolve(call);
  call.onerror = () => reject(new Problem(UNREACHABLE, { passing: true }));
  call.onabort = () => reject(signal.reason);
  signal.addEventListener("abort", () => call.abort());
  call.send(body);
  return promise;
}

async function problemOf({ status, response }) {
  const parsed =
    response instanceof Blob ? new Response(response).json().catch(() => null) : response;
  const own = status === 401 ? null : (await parsed)?.error;
  const message = BY_STATUS[status] ?? `The server failed (error ${status}). Try again shortly.`;
  const passing = status >= 500 || status === 401 || status === 408;
  return new Problem(own?.message || message, { passing, status, option: own?.option });
}
