// Entering a test's result: in one click, or for a panel, all its readings at once.

import { button, h } from "../dom.js";
import { percent } from "../format.js";
import { control, rangeHint } from "./controls.js";

const MOST_BUTTONS = 8;

/** By encounter, the readings that have been filled in and not yet entered. An answer redraws their fields. */
const drafts = new WeakMap();

/** `place` tells apart the same test's buttons in different parts of the page. */
export function resultEntry(context, { test, results }, place, { chances = true } = {}) {
  const { kb, answer, encounter } = context;
  const key = `${place} ${test}`;
  const declining = kb.tests.get(test).question ? "Don't know" : "Not available";
  const decline = button("", `${key} unavailable`, () => encounter.setAvailable(test, false), declining);
  const open = kb
    .entries(test)
    .filter((name) => !answer.findings.has(name))
    .map((name) => kb.inputs.get(name));
  const measured = open.some(({ cuts }) => cuts.length > 0);
  const few = results.length > 0 && results.length <= MOST_BUTTONS && !open.some(({ ticks }) => ticks);
  const oneClick = few && !(measured && open.length > 1);
  return [
    oneClick && buttons(context, test, results, key, chances),
    oneClick && !measured
      ? h("div.actions", decline)
      : readings(context, test, oneClick ? open.map(withoutBands) : open, key, decline),
  ];
}

const withoutBands = (input) => ({ ...input, label: `${input.label}, exactly`, cuts: [], choices: [] });

function buttons({ kb, encounter }, test, results, key, chances) {
  const enter = (states) => encounter.enter(kb.newlyRevealed(test, states, encounter.findings));
  const result = ({ states, probability }) =>
    button(
      ".result",
      `${key} ${states}`,
      () => enter(states),
      h("span", kb.resultLabel(test, states)),
      chances && h("span.figure", percent(probability)),
    );
  const subject = kb.subject(test);
  const caption = [subject, kb.unitCaption(test)].filter(Boolean).join(", ");
  return [
    caption && h("p.caption", caption),
    h("div.results", { role: "group", "aria-label": subject || "Result" }, results.map(result)),
  ];
}

function readings({ kb, encounter }, test, inputs, key, decline) {
  const names = inputs.map(({ name }) => name);
  if (!drafts.has(encounter)) drafts.set(encounter, new Map());
  const draft = drafts.get(encounter);
  const field = (input) => {
    const { name, label } = input;
    const { element, show } = control(input, (value) => show(draft.set(name, value).get(name)));
    show(draft.get(name));
    [element, ...element.querySelectorAll("*")].forEach(
      (part, i) => (part.dataset.key = `${key} ${name} ${i}`),
    );
    const hint = rangeHint(input);
    return h(
      "div.reading",
      h("span.name", label !== kb.tests.get(test).label && label, hint && h("small", hint)),
      h("div.entry", element),
    );
  };
  const enter = () => {
    const filled = names.filter((name) => draft.get(name) !== undefined);
    if (filled.length > 0) encounter.enter(filled.map((name) => [name, draft.get(name)]));
    for (const name of filled) draft.delete(name);
  };
  const onkeydown = (event) => event.key === "Enter" && event.target.type === "text" && enter();
  return [
    h("div.readings", { onkeydown }, inputs.map(field)),
    h(
      "div.actions",
      button(
        ".primary",
        `${key} enter`,
        enter,
        kb.tests.get(test).question ? "Answer" : `Enter result${names.length > 1 ? "s" : ""}`,
      ),
      decline,
    ),
  ];
}
