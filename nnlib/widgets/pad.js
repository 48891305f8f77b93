// The square of the drawing pad, and its button. They only collect strokes; _pad.py turns them into pixels.
const SIDE = 224;

function render({ model, el }) {
  const canvas = el.appendChild(document.createElement("canvas"));
  canvas.width = canvas.height = SIDE;
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", "A square to draw a digit in, with the mouse or a finger");
  // Without touch-action, a finger would scroll the page.
  canvas.style.cssText = "background: white; border: 1px solid #888; touch-action: none; cursor: crosshair";
  const pen = canvas.getContext("2d");
  Object.assign(pen, { lineWidth: 14, lineCap: "round", lineJoin: "round" });
  let stroke = [];

  function paint() {
    pen.clearRect(0, 0, SIDE, SIDE);
    pen.beginPath();
    for (const points of [...model.get("strokes"), stroke].filter((points) => points.length)) {
      pen.moveTo(...points[0]);
      points.forEach((point) => pen.lineTo(...point));
    }
    pen.stroke();
  }

  function send(strokes) {
    model.set("strokes", strokes);
    model.save_changes();
  }

  function extend(event) {
    stroke.push([event.offsetX, event.offsetY]);
    paint();
  }

  canvas.onpointerdown = (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    extend(event);
  };
  canvas.onpointermove = (event) => stroke.length && extend(event);
  canvas.onpointerup = canvas.onpointercancel = () => {
    if (!stroke.length) return;
    send([...model.get("strokes"), stroke]);
    stroke = [];
  };
  // Cleared here, since a busy kernel would do it late, and wipe what had been drawn meanwhile.
  const clear = el.appendChild(document.createElement("button"));
  clear.textContent = "Clear";
  clear.className = "jupyter-button widget-button";
  clear.style.display = "block";
  clear.onclick = () => send([]);
  model.on("change:strokes", paint);
  paint();
}

export default { render };
