// Files are sent as soon as they are chosen or dropped.

document.addEventListener("change", ({ target }) => {
  if (target.matches(".drop input") && target.files.length) target.form.requestSubmit();
});

for (const name of ["dragenter", "dragleave", "drop"]) {
  document.addEventListener(name, ({ target }) => target.closest?.(".drop")?.classList.toggle("is-target", name === "dragenter"));
}

document.addEventListener("htmx:xhr:progress", ({ target, detail }) => {
  if (!target.matches("[data-uploads]") || !detail.total) return;
  Object.assign(target.querySelector("progress"), { hidden: false, value: detail.loaded / detail.total });
});

// So that the same file can be chosen again after a refusal.
document.addEventListener("htmx:afterRequest", ({ target }) => {
  if (!target.matches("[data-uploads]")) return;
  target.querySelector(".drop input").value = "";
  target.querySelector("progress").hidden = true;
});
