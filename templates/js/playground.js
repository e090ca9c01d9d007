import { createHistoryWriter } from "./address.js";
import { all, element, one, part } from "./dom.js";
import { compileEngine, Engine } from "./engine.js";
import { prepare } from "./mount.js";
import { keepPastedLines, stepIn } from "./page.js";
import { createPileEditor } from "./pile-editor.js";
import { captureReaderState, getStoredReaderState, restoreReaderState, watchReader } from "./reader-state.js";
import { settingsOf, showNotice, updateForm } from "./settings.js";
import { ShownLesson } from "./shown-lesson.js";

/** @import {Query, Reply} from "./engine.js" */

/** The form, the engine that answers it, and the lesson that was last good. */
class Playground {
  /** @param {HTMLElement} page */
  constructor(page) {
    this.page = page;
    this.form = one(page, "form");
    this.piles = /** @type {HTMLInputElement} */ (one(page, '[name="piles"]'));
    this.challenge = /** @type {HTMLDetailsElement} */ (part(page, "challenge"));
    const module = compileEngine(part(document, "engine").textContent ?? "");
    const script = part(document, "worker").textContent ?? "";
    this.lessons = new Engine(module, script);
    // A download has a worker of its own, so that typing on does not cancel it.
    this.files = new Engine(module, script);
    this.editor = createPileEditor(part(page, "editor"), (piles) => {
      this.piles.value = piles.join(this.piles.value.includes(",") ? "," : " ");
      this.update({ settings: settingsOf(this.form) });
    });
    /** The settings of the lesson that is shown. */
    this.shown = /** @type {string | null} */ (null);
    this.lesson = new ShownLesson(one(page, "article"), () => this.history.schedule());
    this.updates = 0;
    /** Whether the latest question was about the challenge too. */
    this.isChallenging = false;
    /** Lessons are put in one after another. */
    this.showing = Promise.resolve();
    /** While an address is being opened, the page still shows the previous entry's lesson. */
    this.openingCount = 0;
    this.history = createHistoryWriter(
      () => (this.openingCount > 0 || this.shown === null ? location.hash : this.address()),
      () => {
        const { article, stepper } = this.lesson;
        return this.openingCount > 0 || !stepper ? history.state : captureReaderState(article, stepper);
      },
    );
    this.listen();
    watchReader(this.history);
    this.readAddress();
  }

  listen() {
    const { form, page } = this;
    const follow = () => this.update({ settings: settingsOf(form) });
    form.addEventListener("input", ({ target }) => {
      const field = /** @type {Element} */ (target).closest(".field");
      // Another game or strategy has another answer.
      if (field && target !== this.piles) part(page, "reveal").removeAttribute("open");
      if (field) follow();
    });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const action = event.submitter?.getAttribute("formaction");
      if (action === "/download")
        this.download(/** @type {HTMLSelectElement} */ (one(form, '[name="file"]')).value);
      if (action !== "/surprise") return;
      this.update({ settings: settingsOf(form), surprise: Math.floor(Math.random() * 2 ** 32) }, true);
    });
    this.challenge.addEventListener(
      "toggle",
      () => this.shown !== null && this.challenge.open !== this.isChallenging && follow(),
    );
    addEventListener("popstate", () => this.readAddress());
    // The address is the settings', so a link to a section may not take it.
    page.addEventListener("click", (event) => {
      const link = /** @type {Element} */ (event.target).closest('a[href^="#"]');
      if (!link) return;
      event.preventDefault();
      visit(one(page, link.getAttribute("href") ?? ""));
    });
  }

  address() {
    const { step, method } = this.lesson.place;
    const parts = [
      this.shown,
      this.challenge.open && "challenge",
      step && `step=${step}`,
      method && `stepper=${method}`,
    ];
    return `#${parts.filter(Boolean).join("&")}`;
  }

  async readAddress() {
    const settings = location.hash.slice(1);
    const named = new URLSearchParams(settings);
    this.challenge.open = named.has("challenge");
    const storedState = getStoredReaderState();
    this.openingCount += 1;
    await this.update({ settings }, true);
    this.openingCount -= 1;
    const { stepper, article } = this.lesson;
    if (stepper && storedState) return restoreReaderState(article, stepper, storedState);
    stepper?.switchTo(named.get("stepper") ?? "", stepIn(named));
    const place = named.has("step")
      ? stepper?.widget
      : all(article, "section").find(({ id }) => named.get(id) === "");
    if (place) visit(place);
  }

  /**
   * @param {Query} question
   * @param {boolean} fills whether the form is to show settings that were not typed into it
   */
  async update(question, fills = false) {
    const turn = ++this.updates;
    this.page.ariaBusy = "true";
    this.isChallenging = this.challenge.open;
    const reply = await this.lessons.ask({ ...question, challenge: this.isChallenging });
    if (!reply) return;
    // While a pile is dragged, a lesson that is one step behind is better than none. But its form is outdated.
    if (turn === this.updates) this.showForm(reply, fills);
    this.showing = this.showing.then(() => this.showLesson(reply, question.surprise !== undefined));
    await this.showing;
    if (turn === this.updates) this.page.ariaBusy = "false";
  }

  /**
   * @param {Reply} reply
   * @param {boolean} fills
   */
  showForm({ form, piles, negativePiles, failure, isTooSlow }, fills) {
    if (form) updateForm(this.form, form, fills);
    const tooSlow = /** @type {HTMLTemplateElement} */ (part(this.page, "too-slow")).content.textContent;
    showNotice(this.form, isTooSlow ? tooSlow : failure);
    if (piles) this.editor(piles, negativePiles ?? false);
  }

  /**
   * @param {Reply} reply
   * @param {boolean} isSurprise then Back brings the reader's own row back
   */
  async showLesson({ article, challenge, settings }, isSurprise) {
    if (!article || settings === undefined) return;
    if (challenge) this.showChallenge(challenge);
    await this.lesson.show(article);
    if (isSurprise) this.history.flush();
    this.shown = settings;
    if (isSurprise) history.pushState(null, "", this.address());
    this.history.schedule();
  }

  /** @param {NonNullable<Reply["challenge"]>} challenge */
  showChallenge({ standing, beside, is_solved: isSolved }) {
    part(this.page, "standing").innerHTML = standing;
    part(this.page, "beside").innerHTML = beside;
    this.challenge.classList.toggle("solved", isSolved);
  }

  /** @param {string} name */
  async download(name) {
    const reply = await this.files.ask({ settings: settingsOf(this.form), file: name });
    if (!reply) return;
    if (reply.file === undefined) return this.showForm(reply, false);
    const link = Object.assign(element("a"), {
      download: name,
      href: URL.createObjectURL(new Blob([reply.file])),
    });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  }
}

/** @param {HTMLElement} place */
function visit(place) {
  if (!place.hasAttribute("tabindex")) place.tabIndex = -1;
  place.focus({ preventScroll: true });
  place.scrollIntoView();
}

/** @param {string} styles the CSS of the live parts */
export function startPlayground(styles) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(styles);
  const page = one(document, "main");
  prepare(page, sheet);
  keepPastedLines();
  new Playground(page);
}
