// Each module listens on the document, so it goes on working as htmx replaces parts of the page.
import "./address.js";
import "./feedback.js"; // Before drafts.js, whose first event it must hear.
import "./drafts.js";
import "./keys.js";
import "./notices.js";
import "./picture.js";
import "./questions.js";
import "./review.js";
import "./selection.js";
import "./sending.js";
import "./uploading.js";
