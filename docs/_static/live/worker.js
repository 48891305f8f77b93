// Python, off the page's thread, so that the page stays alive and can end it.
import { loadPyodide } from "./pyodide.mjs";

async function bytes(name) {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`${name}: ${response.status}`);
  return response.arrayBuffer();
}

async function start() {
  let done = 0;
  const step = (promise) => promise.finally(() => postMessage({ loaded: ++done / 4 }));
  // Pyodide only logs a failure to fetch its own files, and then waits for ever. So they are tried first.
  const own = step(Promise.all(["pyodide.asm.wasm", "python_stdlib.zip"].map(bytes)));
  const [python, numpy, course] = await Promise.all([
    step(own.then(() => loadPyodide({ env: { NNLIB_ANSWERS: "/tmp/reader" } }))),
    step(bytes("numpy.zip")),
    bytes("course.zip"),
  ]);
  python.unpackArchive(numpy, "zip", { extractDir: python.sitePackages });
  python.unpackArchive(course, "zip");
  return python.pyimport("in_the_browser");
}

let started;
onmessage = async ({ data: { button, name, source, files } }) => {
  let page;
  try {
    page = await (started ??= start());
    postMessage({ loaded: 1, running: true });
    postMessage({ reply: JSON.parse(page.press(button, name, source, files)) });
  } catch (error) {
    postMessage({ failure: String(error), running: Boolean(page) });
  }
};
