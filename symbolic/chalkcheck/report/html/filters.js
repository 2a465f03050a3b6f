const form = document.getElementById("filters");

function filter() {
  const verdicts = new FormData(form).getAll("verdict");
  const file = form.elements.file.value;
  let shown = 0;
  for (const section of document.querySelectorAll("section")) {
    const before = shown;
    for (const step of section.querySelectorAll("article")) {
      step.hidden = !verdicts.includes(step.dataset.verdict) || (file !== "" && file !== section.dataset.file);
      shown += !step.hidden;
    }
    section.hidden = shown === before;
  }
  form.elements.shown.value = `${shown} shown`;
}

form.addEventListener("change", filter);
addEventListener("pageshow", filter);

// A link to a step that is filtered out brings it back.
document.querySelector("nav")?.addEventListener("click", (event) => {
  if (event.target.hash && document.querySelector(event.target.hash).hidden) {
    form.reset();
    filter();
  }
});
