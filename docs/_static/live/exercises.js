// Turns each exercise's stub into an editor with buttons. Without this script the stub and its hints remain.
import { makeEditor } from "./editor.js";
import { ask, stop, storage } from "./python.js";

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function addButton(parent, textContent, onclick, className = "") {
  return add(parent, "button", { type: "button", textContent, onclick, className });
}

function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

// A place for replies. Returns a function that sends a request, and shows the wait and then the reply there.
function addReplies(parent) {
  const place = add(parent, "div", { className: "reply", role: "status" });
  const send = async (request) => {
    if (place.querySelector(".waiting")) return {};
    place.replaceChildren();
    const waiting = add(place, "div", { className: "waiting" });
    const [bar, words] = [add(waiting, "progress"), add(waiting, "span")];
    words.textContent = "Waiting…";
    addButton(waiting, "Stop", () => stop());
    const reply = await ask(request, (share) => {
      words.textContent = share < 1 ? "Loading Python, which is 19 MB the first time…" : "Running…";
      if (share > 0 && share < 1) bar.value = share;
      else bar.removeAttribute("value");
    });
    place.replaceChildren();
    if (reply.printed) add(place, "pre", { className: "printed", textContent: reply.printed });
    if (reply.error) add(place, "pre", { className: "stopped", textContent: reply.error });
    // nnlib escapes whatever a note quotes of the reader's.
    if (reply.html) add(place, "div", { innerHTML: reply.html });
    if (storage.failing) add(place, "p", { textContent: "This browser is not saving your answers, so a reload will lose them." });
    place.firstElementChild?.scrollIntoView({ block: "nearest" });
    return reply;
  };
  return { place, send };
}

function enliven(box, number) {
  const { name, stub, label } = JSON.parse(box.dataset.exercise);
  box.replaceChildren();
  const editor = makeEditor(box, {
    text: storage.get(`draft:${name}`) ?? stub,
    label: `Your answer: ${label}`,
    describedBy: `keys-${number}`,
    onChange() {
      storage.set(`draft:${name}`, editor.text);
      undo = null;
      again.textContent = "Start again";
      showSolved();
    },
    onCheck: check,
  });
  const buttons = add(box, "div", { className: "buttons" });
  const keys = "Ctrl+Enter checks. Tab indents; to leave the box, press Esc and then Tab.";
  add(box, "p", { className: "keys", id: `keys-${number}`, textContent: keys });
  const solved = add(box, "p", { className: "solved" });
  const [verdicts, help] = [addReplies(box), addReplies(box)];
  let undo = null;

  async function check() {
    const source = editor.text;
    const { status } = await verdicts.send({ button: "check", name, source });
    if (status === "correct") {
      storage.set(`solved:${name}`, "yes");
      storage.set(`right:${name}`, source);
      help.place.replaceChildren();
    }
    showSolved();
  }

  function showSolved() {
    const right = storage.get(`right:${name}`);
    solved.hidden = !storage.get(`solved:${name}`);
    if (editor.text === right) {
      solved.textContent = "✓ You have solved this one, and this answer is saved.";
      return;
    }
    solved.textContent = "An earlier answer of yours was right, and is saved. ";
    addButton(solved, "Bring it back", async () => {
      const source = right ?? (await help.send({ button: "saved", name })).source;
      if (!source) return;
      const before = editor.text;
      storage.set(`right:${name}`, source);
      editor.text = source;
      [undo, again.textContent] = [before, "Undo"];
      verdicts.place.replaceChildren();
    });
  }

  addButton(buttons, "Check", check, "main");
  addButton(buttons, "Hint", () => help.send({ button: "hint", name }));
  addButton(buttons, "Solution", () => help.send({ button: "solution", name }));
  const again = addButton(buttons, "Start again", () => {
    const [before, undoing] = [editor.text, undo !== null];
    editor.text = undo ?? stub;
    if (!undoing) [undo, again.textContent] = [before, "Undo"];
  });
  // A phone's keyboard has no Tab.
  addButton(buttons, "⇤", editor.outdent, "touch").ariaLabel = "Indent less";
  addButton(buttons, "⇥", editor.indent, "touch").ariaLabel = "Indent more";
  showSolved();
}

function offerDownloads(box) {
  const buttons = add(box, "div", { className: "buttons" });
  const { send } = addReplies(box);
  addButton(buttons, "Download my_network.py", async () => {
    const { file } = await send({ button: "export" });
    if (file) download("my_network.py", file);
  });
  addButton(buttons, "Download my answers", async () => {
    const { zip } = await send({ button: "zip" });
    if (zip) download("my_work.zip", Uint8Array.from(atob(zip), (letter) => letter.charCodeAt(0)));
  });
}

document.querySelectorAll("[data-exercise]").forEach(enliven);
document.querySelectorAll(".my-work").forEach(offerDownloads);
