// Opens the report.
import { redrawCharts } from "./chart.js";
import { makeComparison } from "./comparison.js";
import { button, choose, fill, make } from "./dom.js";
import { showRun } from "./run.js";
import { unpackPage } from "./unpack.js";
import { hasFailed, makeLines, makeRunTable } from "./verdict.js";

/** It follows the system's until the button is pressed. */
function makeThemeButton() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const { dataset } = document.documentElement;
  /** @param {boolean} isDark */
  const set = (isDark) => {
    dataset.theme = isDark ? "dark" : "light";
    element.textContent = isDark ? "Light" : "Dark";
    redrawCharts();
  };
  const element = button("theme", () => set(dataset.theme !== "dark"));
  system.onchange = () => set(system.matches);
  set(system.matches);
  return element;
}

/** @param {Element} main */
async function showPage(main) {
  const theme = makeThemeButton();
  const page = await unpackPage();
  const [verdict, body] = [make("div"), make("div")];
  /** @param {number} index */
  const open = async (index) => {
    choose(runs?.choices ?? [], index);
    await showRun(page, page.runs[index], body, verdict);
  };
  const runs = page.runs.length > 1 ? await makeRunTable(page, open) : null;
  const above = [
    page.check &&
      make(
        "section",
        "",
        ...makeLines([{ ink: "bold", head: page.title, rest: "" }, ...page.check]),
      ),
    ...(page.pairs ?? []).map(makeComparison),
  ];
  const parts =
    page.check || page.pairs ? [...above, runs?.element, verdict] : [verdict, runs?.element];
  document.title = `${page.title} · Rastertime`;
  fill(main, theme, ...parts, body, make("footer", "dim", `Rastertime ${page.version}`));
  const first = page.pairs?.[0].after ?? Math.max(page.runs.findIndex(hasFailed), 0);
  if (page.runs.length) await open(first);
}

const mainElement = /** @type {HTMLElement} */ (document.querySelector("main"));
showPage(mainElement)
  .catch((error) => {
    const advice =
      "This report could not be opened. The file may be cut short, or the browser too old.";
    fill(mainElement, make("p", "bad", advice), make("code", "dim", String(error)));
    console.error(error);
  })
  .finally(() => (mainElement.ariaBusy = "false"));
