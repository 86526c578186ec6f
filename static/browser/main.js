// Each module listens on the document, so it goes on working as htmx replaces parts of the page.
import "./keys.js";
import "./notices.js";
import "./picture.js";
import "./review.js";
import "./selection.js";
import "./uploading.js";

// Keeps an address with filters short enough to share.
document.addEventListener("htmx:configRequest", ({ target, detail: { formData } }) => {
  if (!target.matches("[data-omits-blanks]")) return;
  for (const [name, value] of [...formData]) if (!value) formData.delete(name);
});
