// The page's side of the worker, and what the browser keeps between visits.

// Sites on one host, as on GitHub Pages, share their storage. The 1 is the version of this layout.
const PREFIX = `nnlib:1:${new URL("../..", import.meta.url).pathname}:`;
const unsaved = new Map();

export const storage = {
  get(key) {
    try {
      return unsaved.get(key) ?? localStorage.getItem(PREFIX + key);
    } catch {
      return null;
    }
  },
  set(key, text) {
    try {
      localStorage.setItem(PREFIX + key, text);
      unsaved.delete(key);
    } catch {
      unsaved.set(key, text);
    }
  },
  get failing() {
    return unsaved.size > 0;
  },
};

const NOT_LOADED = "Python could not be loaded. Check your connection, and try again.";
const BROKE_DOWN = "Python broke down, and will start afresh. Your answers are safe. It said:";
let worker;
let finish;

export function stop(error = "Stopped. If your code did not end by itself, look for a loop that never finishes.") {
  if (!finish) return;
  worker.terminate();
  worker = null;
  finish({ error });
}

// One request at a time: a new one takes over from the last. `onProgress` gets the share of Python loaded.
export function ask(request, onProgress) {
  stop("Stopped, to make way for another exercise.");
  if (!worker) {
    worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    onProgress(0);
  } else onProgress(1);
  return new Promise((resolve) => {
    finish = (reply) => {
      finish = null;
      // Added to what is there now, since another tab may have saved an answer meanwhile.
      if (reply.added) storage.set("answers", (storage.get("answers") ?? "") + reply.added);
      resolve(reply);
    };
    worker.onerror = () => stop(NOT_LOADED);
    worker.onmessage = ({ data }) => {
      if (data.reply) finish(data.reply);
      else if (data.failure) stop(`${data.running ? BROKE_DOWN : NOT_LOADED}\n${data.failure}`);
      else onProgress(data.loaded);
    };
    worker.postMessage({ name: "", source: "", ...request, answers: storage.get("answers") ?? "" });
  });
}
