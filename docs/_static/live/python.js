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
const MOST_SECONDS = 15; // A phone is several times slower than a computer.
let worker;
let finish;

export function stop(error = "Stopped. If your code did not end by itself, look for a loop that never finishes.") {
  if (!finish) return;
  worker.terminate();
  worker = null;
  finish({ error });
}

// The reader's files, by their paths. `answers` is the single file that earlier releases kept.
function savedFiles() {
  const old = storage.get("answers");
  return { ...(old ? { "my_answers.jsonl": old } : {}), ...JSON.parse(storage.get("files") ?? "{}") };
}

function send(request, onProgress) {
  if (!worker) {
    worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    onProgress(0);
  } else onProgress(1);
  return new Promise((resolve) => {
    let clock;
    finish = (reply) => {
      finish = null;
      clearTimeout(clock);
      // Added to what is there now, since another tab may have saved an answer meanwhile.
      if (Object.keys(reply.changed ?? {}).length) {
        storage.set("files", JSON.stringify({ ...JSON.parse(storage.get("files") ?? "{}"), ...reply.changed }));
      }
      resolve(reply);
    };
    worker.onerror = () => stop(NOT_LOADED);
    worker.onmessage = ({ data }) => {
      if (data.reply) finish(data.reply);
      else if (data.failure) stop(`${data.running ? BROKE_DOWN : NOT_LOADED}\n${data.failure}`);
      else onProgress(data.loaded);
      if (data.running && finish) clock = setTimeout(() => stop(), 1000 * MOST_SECONDS);
    };
    worker.postMessage({ name: "", source: "", ...request, files: JSON.stringify(savedFiles()) });
  });
}

// Requests take their turns. `onProgress` gets the share of Python loaded.
let last = Promise.resolve();
export function ask(request, onProgress) {
  return (last = last.then(() => send(request, onProgress)));
}
