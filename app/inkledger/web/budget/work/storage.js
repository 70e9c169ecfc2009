// Keeps the work in the browser, and tells the page's other tabs of each change to it.

import { byId, fill } from "../../shared/dom.js";
import { notice } from "../../shared/notices.js";

const NAME = `inkledger work ${location.pathname}`;
const STORES = ["contents", "sources", "answers", "choices"];
const SHARED = ["sources", "answers"];
const UNKEPT =
  "This browser will not keep your work, so a reload would lose it. " +
  "Download the workbook before you leave: it holds your answers.";

const otherTabs = new BroadcastChannel(NAME);
let database;

function open() {
  const { promise, resolve, reject } = Promise.withResolvers();
  const opening = indexedDB.open(NAME);
  opening.onupgradeneeded = () => STORES.forEach((name) => opening.result.createObjectStore(name));
  opening.onsuccess = () => resolve(opening.result);
  opening.onerror = () => reject(opening.error);
  return promise;
}

async function transact(store, mode, act) {
  try {
    const transaction = (await (database ??= open())).transaction(store, mode);
    const outcome = act(transaction.objectStore(store));
    transaction.commit();
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    return outcome.result;
  } catch {
    fill(byId("unkept"), notice("bad", UNKEPT));
  }
}

export const read = (store, key) => transact(store, "readonly", (kept) => kept.get(key));
export const readAll = async (store) =>
  (await transact(store, "readonly", (kept) => kept.getAll())) ?? [];

export function write(store, key, value) {
  if (SHARED.includes(store)) otherTabs.postMessage({ store, key, value });
  return transact(store, "readwrite", (kept) => kept.put(value, key));
}

export function erase(store, key) {
  otherTabs.postMessage({ store, key });
  return transact(store, "readwrite", (kept) => kept.delete(key));
}

/** An earlier release kept its work under another name, in a form that is no longer read. */
export function eraseOldWork() {
  database?.then(
    () => indexedDB.deleteDatabase(`inkledger ${location.pathname}`),
    () => {},
  );
}

/** Calls `follow(key, value)` when another tab writes to a store. An erased key has no value. */
export function watch(store, follow) {
  otherTabs.addEventListener("message", ({ data }) => {
    if (data.store === store) follow(data.key, data.value);
  });
}
