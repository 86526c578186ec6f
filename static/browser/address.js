// The address bar always names the team, and leaves out filters that are blank.

htmx.onLoad(() => {
  const team = document.querySelector("[data-team]")?.dataset.team;
  const address = new URL(location);
  if (!team || address.searchParams.has("team")) return;
  address.searchParams.set("team", team);
  history.replaceState(history.state, "", address);
});

document.addEventListener("htmx:configRequest", ({ target, detail: { formData } }) => {
  if (!target.matches("[data-omits-blanks]")) return;
  for (const [name, value] of [...formData]) if (!value) formData.delete(name);
});

// A late answer for a page that has been left would put its address on the next page.
document.addEventListener("htmx:beforeSend", ({ detail: { elt: sender, target } }) => {
  if (!sender.matches("[hx-replace-url]")) return;
  target.addEventListener("htmx:beforeSwap", (event) => {
    if (!target.isConnected) event.preventDefault();
  }, { once: true });
});
