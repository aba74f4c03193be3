/** @import {Data} from "./types.js" */
import { showCommunication } from "./communication.js";
import { byId } from "./dom.js";
import { counted } from "./format.js";
import { fromBase64, Model } from "./model.js";
import { showOverview } from "./overview.js";
import { showTemplates } from "./templates.js";
import { Timeline } from "./timeline.js";

/** @returns {Promise<Data>} */
function unpack() {
  const packed = new Blob([fromBase64(byId("data").textContent ?? "")]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** @param {Model} model */
function start(model) {
  const { setup, ranks, workers } = model.data.report;
  const program = setup.program ?? "trace";
  document.title = `${program} · Tasklight`;
  byId("title").textContent = `${program} · ${counted(ranks, "rank")} · ${counted(workers, "worker")}`;
  showOverview(byId("page-overview"), model);
  showTemplates(byId("page-templates"), model.data);
  showCommunication(byId("page-communication"), model.data);
  const timeline = new Timeline(model);

  const root = document.documentElement.dataset;
  root.theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  byId("theme").onclick = () => {
    root.theme = root.theme === "dark" ? "light" : "dark";
    timeline.redraw();
  };
  addEventListener("hashchange", openTab);
  openTab();
  byId("status").hidden = true;
}

function openTab() {
  const tabs = [...document.querySelectorAll("a")];
  const open = tabs.find((tab) => tab.hash === location.hash) ?? tabs[0];
  for (const tab of tabs) {
    tab.setAttribute("aria-current", String(tab === open));
    byId(`page-${tab.hash.slice(1)}`).hidden = tab !== open;
  }
  byId("tooltip").hidden = true;
}

try {
  start(new Model(await unpack()));
} catch (error) {
  byId("status").textContent = `This page could not be read, perhaps because it was cut short: ${error}`;
  throw error;
}
