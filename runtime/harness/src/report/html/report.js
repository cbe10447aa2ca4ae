"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const button = (text, title, onclick) => make("button", { title, onclick }, text);

function press(buttons, chosen) {
  for (const one of buttons) one.setAttribute("aria-pressed", one === chosen);
}

function setUpFilter() {
  const nav = document.querySelector("nav");
  const search = nav.querySelector("input");
  const buttons = all("button", nav);
  const nameOf = (element) => element.querySelector(".name").textContent.toLowerCase();
  let status = "";

  function apply() {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const fits = (element, text) =>
      (!status || element.classList.contains(status)) && words.every((word) => text.includes(word));
    for (const card of all("article")) {
      const names = all(".name", card).map((name) => name.textContent.toLowerCase());
      card.hidden = !fits(card, names.join(" "));
    }
    for (const suite of all(".suite")) {
      const cases = all(".case", suite);
      for (const one of cases) one.hidden = !fits(one, `${nameOf(suite)} ${nameOf(one)}`);
      suite.hidden = cases.every((one) => one.hidden);
      suite.open = !suite.hidden && cases.some((one) => one.hidden);
    }
    for (const section of all("section")) {
      section.hidden = all("article, .suite", section).every((item) => item.hidden);
    }
    document.querySelector("#nothing").hidden = all("section").some((section) => !section.hidden);
  }

  function choose(chosen) {
    status = chosen.dataset.show;
    press(buttons, chosen);
    apply();
  }

  // A link must lead somewhere even if the filter hides its target.
  function reveal(hash) {
    const target = document.getElementById(hash.slice(1));
    if (target?.hidden) {
      search.value = "";
      choose(buttons[0]);
    }
    if (target?.matches(".suite")) target.open = true;
  }

  for (const one of buttons) one.onclick = () => choose(one);
  search.oninput = apply;
  addEventListener("click", (event) => reveal(event.target.closest("a")?.hash ?? ""));
  addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target !== search) {
      event.preventDefault();
      search.focus();
    }
  });
  nav.hidden = false;
  reveal(location.hash);
}

function setUpCopying(line) {
  const code = line.querySelector("code");
  const copy = button("Copy", "Copy the command that repeats this", async () => {
    getSelection().selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(code.textContent);
      copy.textContent = "Copied";
    } catch {
      copy.textContent = "Selected";
    }
    setTimeout(() => (copy.textContent = "Copy"), 1500);
  });
  line.append(copy);
}

const probe = make("canvas", { width: 1, height: 1 }).getContext("2d", { willReadFrequently: true });

function pixelOf(image, x, y) {
  if (x >= image.naturalWidth || y >= image.naturalHeight) return null;
  probe.clearRect(0, 0, 1, 1);
  probe.drawImage(image, x, y, 1, 1, 0, 0, 1, 1);
  return [...probe.getImageData(0, 0, 1, 1).data];
}

const ZOOMS = [1 / 8, 1 / 4, 1 / 2, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48];

// Shows a failure's pictures one over another: a slider between expected and actual, zoom down to
// single pixels, and the values under the pointer.
class Viewer {
  constructor(gallery) {
    this.images = new Map(all("figure", gallery).map((it) => [it.dataset.role, it.firstChild]));
    this.layers = new Map([...this.images].map(([role, image]) => [role, make("div", {}, image)]));
    this.divider = make("div", { className: "divider" });
    this.stage = make("div", { className: "stage" }, ...this.layers.values(), this.divider);
    this.frame = make("div", { className: "frame" }, this.stage);
    this.range = make("input", { type: "range", step: "any", ariaLabel: "Expected or actual" });
    this.slider = make("label", { className: "slider" }, "expected", this.range, "actual");
    this.scale = make("output", {});
    this.readout = make("p", { className: "readout" });
    const canCompare = this.images.has("expected") && this.images.has("actual");
    const roles = [...this.images.keys()].sort((a, b) => (a === "picture") - (b === "picture"));
    const modes = canCompare ? ["slider", ...roles] : roles;
    this.tabs = new Map(modes.map((mode) => [mode, button(mode, "", () => this.show(mode))]));
    const tools = make("div", { className: "tools" },
      ...(modes.length > 1 ? this.tabs.values() : []),
      this.readout,
      button("−", "Zoom out", () => this.step(-1)),
      this.scale,
      button("+", "Zoom in; or double-click, or Ctrl and the wheel", () => this.step(1)),
      button("fit", "Show the whole picture", () => this.fit()));
    gallery.replaceWith(make("div", { className: "viewer" }, tools, this.frame, this.slider));
    this.listen();
    this.split(50);
    this.zoom = 1;
    this.show(modes[0]);
    this.fit();
  }

  listen() {
    const { stage, frame } = this;
    this.range.oninput = () => this.split(this.range.value);
    stage.onpointerdown = (event) => stage.setPointerCapture(event.pointerId);
    stage.ondblclick = (event) => this.step(event.shiftKey ? -2 : 2, event);
    stage.onpointermove = (event) => {
      const box = stage.getBoundingClientRect();
      const [x, y] = [event.clientX - box.left, event.clientY - box.top];
      if (event.buttons && this.mode === "slider") this.split((100 * x) / box.width);
      else if (event.buttons) frame.scrollBy(-event.movementX, -event.movementY);
      else this.read(Math.floor(x / this.zoom), Math.floor(y / this.zoom));
    };
    frame.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.step(event.deltaY < 0 ? 1 : -1, event);
    }, { passive: false });
  }

  split(percent) {
    this.range.value = percent;
    this.stage.style.setProperty("--split", `${this.range.value}%`);
  }

  show(mode) {
    const [width, height] = this.size();
    this.mode = mode;
    this.roles = mode === "slider" ? ["expected", "actual"] : [mode];
    for (const [role, layer] of this.layers) {
      layer.hidden = !this.roles.includes(role);
      layer.className = role === this.roles[1] ? "layer over" : "layer";
      if (role === this.roles[1]) this.divider.before(layer);
    }
    this.divider.hidden = this.slider.hidden = mode !== "slider";
    press(this.tabs.values(), this.tabs.get(mode));
    // Between pictures of one size the zoom and the place stay, so that flipping shows what moved.
    if (String([width, height]) !== String(this.size())) this.fit();
    this.readout.textContent = `${this.size().join(" × ")} pixels; point at one to read it`;
  }

  size() {
    const shown = (this.roles ?? []).map((role) => this.images.get(role));
    return ["naturalWidth", "naturalHeight"].map((side) => Math.max(1, ...shown.map((it) => it[side])));
  }

  fit() {
    const [width, height] = this.size();
    // The picture of the world is there for a glance, and must leave room for the next failure.
    const tallest = Math.min(0.68 * innerHeight, this.mode === "picture" ? 320 : Infinity);
    const room = Math.min((this.frame.clientWidth || 960) / width, tallest / height);
    this.zoomTo(room < 1 ? room : Math.min(Math.floor(room), Math.ceil(480 / Math.max(width, height))));
  }

  step(steps, pointer) {
    const ahead = steps > 0 ? ZOOMS.filter((it) => it > this.zoom) : ZOOMS.filter((it) => it < this.zoom).reverse();
    this.zoomTo(ahead.slice(0, Math.abs(steps)).at(-1) ?? this.zoom, pointer);
  }

  // Keeps the pixel under the pointer, or else the one in the middle, where it is.
  zoomTo(zoom, pointer) {
    const [frame, before] = [this.frame, this.stage].map((it) => it.getBoundingClientRect());
    const x = pointer?.clientX ?? frame.left + frame.width / 2;
    const y = pointer?.clientY ?? frame.top + frame.height / 2;
    const growth = zoom / this.zoom;
    const resize = (element, width, height) =>
      Object.assign(element.style, { width: `${width * zoom}px`, height: `${height * zoom}px` });
    resize(this.stage, ...this.size());
    for (const image of this.images.values()) resize(image, image.naturalWidth, image.naturalHeight);
    this.stage.style.setProperty("--zoom", `${zoom}px`);
    this.stage.classList.toggle("ruled", zoom >= 16);
    this.stage.classList.toggle("shrunk", zoom < 1);
    const after = this.stage.getBoundingClientRect();
    this.frame.scrollBy(after.left + (x - before.left) * growth - x, after.top + (y - before.top) * growth - y);
    this.zoom = zoom;
    this.scale.value = `${Math.round(zoom * 100)}%`;
  }

  read(x, y) {
    const isPair = this.mode !== "picture" && this.tabs.has("slider");
    const roles = isPair ? ["expected", "actual"] : this.roles;
    const pixels = roles.map((role) => pixelOf(this.images.get(role), x, y));
    const className = String(pixels[0]) === String(pixels.at(-1)) ? "" : "differs";
    const values = pixels.map((pixel, index) => {
      const swatch = make("i", {});
      if (pixel) swatch.style.background = `rgb(${pixel.slice(0, 3).join(" ")} / ${pixel[3] / 255})`;
      return make("span", { className }, swatch, `${roles[index]} ${pixel?.join(" ") ?? "outside"}`);
    });
    this.readout.replaceChildren(make("span", {}, `x ${x}, y ${y}`), ...values);
  }
}

setUpFilter();
all(".repeat").forEach(setUpCopying);
addEventListener("load", () => {
  all(".gallery").forEach((gallery) => new Viewer(gallery));
  document.getElementById(location.hash.slice(1))?.scrollIntoView();
});
