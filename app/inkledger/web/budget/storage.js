// Keeps the work in the browser. Each answer is its own record, so two tabs never undo each other.

import { raiseAlert } from "../shared/notices.js";

const STORES = ["contents", "sources", "answers", "choices"];
const UNKEPT =
  "This browser will not keep your work, so a reload would lose it. " +
  "Download the workbook before you leave: it holds your answers.";

let database;
let warned = false;

function open() {
  const { promise, resolve, reject } = Promise.withResolvers();
  const opening = indexedDB.open(`inkledger ${location.pathname}`);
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
    if (!warned) raiseAlert(new Error(UNKEPT));
    warned = true;
  }
}

export const read = (store, key) => transact(store, "readonly", (kept) => kept.get(key));
export const readAll = async (store) =>
  (await transact(store, "readonly", (kept) => kept.getAll())) ?? [];
export const write = (store, key, value) =>
  transact(store, "readwrite", (kept) => kept.put(value, key));
export const erase = (store, key) => transact(store, "readwrite", (kept) => kept.delete(key));
export const eraseAll = (store) => transact(store, "readwrite", (kept) => kept.clear());
