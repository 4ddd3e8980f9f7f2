// Messages that the server has yet to answer, kept in the browser with their files so that they outlive a closed app.
// Where a browser's storage is full or switched off, nothing is kept and a message lasts as long as its tab.

const DATABASE = "daykeeper";
const STORE = "unsent";

/** @param {IDBRequest} request */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @param {(store: IDBObjectStore) => IDBRequest} work */
async function inStore(work) {
  try {
    const opening = indexedDB.open(DATABASE);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE, { keyPath: "id" });
    const database = await resultOf(opening);
    return await resultOf(work(database.transaction(STORE, "readwrite").objectStore(STORE))).finally(() => database.close());
  } catch {
    return undefined;
  }
}

export const unsent = {
  all: async () => (await inStore((store) => store.getAll())) ?? [],
  has: async (id) => Boolean(await inStore((store) => store.count(id))),
  put: (message) => inStore((store) => store.put(message)),
  remove: (id) => inStore((store) => store.delete(id)),
  clear: () => inStore((store) => store.clear()),
};
