const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const bar = document.getElementById("bar");
const boxes = new Map(all("[name=verdict]", bar).map((box) => [box.value, box]));
const marks = all("button.mark");
const signs = new Map(all("main [data-step]").map((sign) => [`step-${sign.dataset.step}`, sign]));
const cardOf = (mark) => document.getElementById(`about-${mark.id}`);
const isOpen = (mark) => mark.getAttribute("aria-expanded") === "true";

function markAt(element) {
  const sign = element.closest("[data-step]");
  return sign ? document.getElementById(`step-${sign.dataset.step}`) : element.closest("button.mark");
}

// Details

function setOpen(mark, open) {
  mark.setAttribute("aria-expanded", open);
  cardOf(mark).classList.toggle("shown", open);
  signs.get(mark.id)?.classList.toggle("chosen", open);
}

// Filters. A heading stays for as long as anything beneath it does.

function filter() {
  const file = bar.elements.file.value;
  for (const mark of marks) {
    mark.hidden = cardOf(mark).hidden = boxes.get(mark.dataset.verdict)?.checked === false;
    signs.get(mark.id)?.classList.toggle("sign", !mark.hidden);
  }
  for (const passage of all(".passage")) {
    const wanted = bar.elements.text.checked || passage.querySelector(".mark:not([hidden])");
    passage.hidden = !wanted || (file !== "" && file !== passage.dataset.file);
  }
  const everything = bar.elements.text.checked && file === "";
  for (const division of all(".division").reverse()) {
    division.hidden = !everything && !division.querySelector(".passage:not([hidden])");
    division.querySelector(":scope > .heading")?.toggleAttribute("hidden", division.hidden);
  }
  const steps = marks.filter((mark) => mark.dataset.verdict !== "warning");
  const shown = steps.filter((mark) => !mark.closest("[hidden]")).length;
  bar.elements.shown.value = shown < steps.length ? `${shown} of ${steps.length} steps` : "";
}

// Links. Of the filters, only those that hide the target give way.

function reveal(target) {
  const remedies = [
    () => target.hidden && boxes.get(target.dataset.verdict)?.click(),
    () => target.closest("[data-file]")?.dataset.file !== bar.elements.file.value && (bar.elements.file.value = ""),
    () => (bar.elements.text.checked = true),
  ];
  for (const remedy of remedies) {
    if (!target.closest("[hidden]")) return;
    remedy();
    filter();
  }
}

function visit(target) {
  if (!target?.closest("main")) return;
  reveal(target);
  if (target.matches(".mark")) {
    setOpen(target, true);
    target.focus({preventScroll: true});
  }
  target.scrollIntoView();
}

const follow = () => visit(document.getElementById(location.hash.slice(1)));

// The next of the candidates after the mark that has the focus, or else after the top of the window.
function advance(candidates, direction) {
  const focus = document.activeElement;
  const top = parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop);
  const heightOf = (mark) => mark.getBoundingClientRect().top;
  const anchored = focus.matches(".mark") && heightOf(focus) >= 0 && heightOf(focus) < innerHeight;
  const side = direction > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const from = anchored ? focus : marks.find((mark) => mark.offsetParent && heightOf(mark) >= top - 1);
  const isBeyond = (mark) =>
    from ? from.compareDocumentPosition(mark) & side || (mark === from && !anchored && direction > 0) : direction < 0;
  const ordered = direction > 0 ? candidates : [...candidates].reverse();
  const next = ordered.find(isBeyond) ?? ordered[0];
  if (!next) return;
  if (anchored && !focus.matches(".alarm, .warning")) setOpen(focus, false);
  history.replaceState(null, "", `#${next.id}`);
  visit(next);
}

const alarms = marks.filter((mark) => mark.matches(".alarm"));
const shownMarks = () => marks.filter((mark) => !mark.closest("[hidden]"));
const keys = {
  n: () => advance(alarms, 1),
  p: () => advance(alarms, -1),
  j: () => advance(shownMarks(), 1),
  k: () => advance(shownMarks(), -1),
  Escape: () => document.activeElement.matches(".mark") && setOpen(document.activeElement, false),
};

addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select"))) keys[event.key]?.();
});

addEventListener("click", ({target}) => {
  const mark = markAt(target);
  if (mark && !mark.hidden) {
    setOpen(mark, !isOpen(mark));
    mark.focus({preventScroll: true});
  } else if (target.closest("a")?.hash === location.hash) {
    follow();
  }
});

for (const type of ["pointerover", "pointerout"]) {
  addEventListener(type, ({target}) => {
    const mark = markAt(target);
    for (const each of mark ? [mark, signs.get(mark.id)] : []) each?.classList.toggle("lit", type === "pointerover");
  });
}

// The buttons leave the focus on the mark from which they go on.
document.getElementById("tour")?.addEventListener("mousedown", (event) => event.preventDefault());
bar.elements.next?.addEventListener("click", keys.n);
bar.elements.previous?.addEventListener("click", keys.p);
bar.addEventListener("change", filter);
addEventListener("hashchange", follow);
addEventListener("pageshow", (event) => {
  filter();
  if (!event.persisted) follow();
});

const measure = () => document.documentElement.style.setProperty("--bar", `${bar.offsetHeight}px`);
new ResizeObserver(measure).observe(bar);
measure();
for (const mark of marks) {
  signs.get(mark.id)?.classList.add(mark.matches(".fails") ? "fails" : mark.dataset.verdict);
  setOpen(mark, isOpen(mark));
}
const contents = document.querySelector("nav details");
if (contents) contents.open = getComputedStyle(contents.parentElement).position === "sticky";
