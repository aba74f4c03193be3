/** @import {Data} from "./types.js" */
import { address } from "./address.js";
import { showCommunication } from "./communication.js";
import { listen } from "./controls.js";
import { byId } from "./dom.js";
import { counted } from "./format.js";
import { Model } from "./model.js";
import { showOverview } from "./overview.js";
import { fromBase64 } from "./part.js";
import { showRanks } from "./ranks.js";
import { showRegions } from "./regions.js";
import { showTemplates } from "./templates.js";
import { Timeline } from "./timeline.js";

const tabs = [...byId("tabs").querySelectorAll("a")];

/** @returns {Promise<Data>} */
async function unpack() {
  const packed = new Blob([fromBase64(byId("data").textContent ?? "")]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** @param {Model} model */
function start(model) {
  const { setup, ranks, workers } = model.data.report;
  const program = setup.program ?? "trace";
  document.title = `${program} · Tasklight`;
  byId("title").textContent = [program, counted(ranks, "rank"), ...(workers ? [counted(workers, "worker")] : [])].join(" · ");
  showOverview(byId("page-overview"), model);
  showTemplates(byId("page-templates"), model);
  showRanks(byId("page-ranks"), model);
  showRegions(byId("page-regions"), model);
  showCommunication(byId("page-communication"), model.data);

  const root = document.documentElement.dataset;
  const usual = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  address.watch(() => (root.theme = address.get("theme") || usual));
  byId("theme").onclick = () => address.visit({ theme: root.theme === "dark" ? "light" : "dark" });
  for (const tab of tabs) {
    tab.onclick = (event) => {
      event.preventDefault();
      address.visit({}, tab.hash.slice(1));
    };
  }
  byId("status").hidden = true;
  address.watch(openTab);
  listen(new Timeline(model));
}

function openTab() {
  const open = tabs.find((tab) => tab.hash === `#${address.tab}`) ?? tabs[0];
  for (const tab of tabs) {
    tab.setAttribute("aria-current", String(tab === open));
    byId(`page-${tab.hash.slice(1)}`).hidden = tab !== open;
  }
  byId("tooltip").hidden = true;
}

const data = await unpack().catch((error) => {
  byId("status").textContent = `The trace in this file is damaged. Copy it again, or run 'tasklight view' again. (${error})`;
  return null;
});
try {
  if (data) start(new Model(data, document.body.dataset.served === "true"));
} catch (error) {
  Object.assign(byId("status"), { hidden: false, textContent: `The page failed to start: ${error}` });
  throw error;
}
