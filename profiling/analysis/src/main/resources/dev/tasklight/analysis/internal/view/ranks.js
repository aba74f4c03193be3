/** @import {Load} from "./types.js" */
/** @import {Model} from "./model.js" */
import { card, el, tableCard } from "./dom.js";
import { count, percent, time } from "./format.js";
import { WORKER_TIME } from "./palette.js";

/** The load of each rank and of each worker. @param {HTMLElement} page @param {Model} model */
export function showRanks(page, { data: { report } }) {
  if (report.tasks.count === 0) return page.append(card("Load by rank", el("p.muted", "No task ran.")));
  const { ratio, ranks, workers } = report.balance;
  const parts = WORKER_TIME.filter((part) => part.key !== "unrecordedNs" || report.workerTime.unrecordedNs > 0);
  const headings = ["", "", "tasks", "task time", ...parts.map((part) => (part.key === "taskNs" ? "in tasks" : part.label)), ""];
  /** @param {Load} load */
  const cells = ({ tasks, time: spent }) => [count(tasks), time(spent.taskNs), ...parts.map((part) => percent(spent[part.key], spent.totalNs)), meter(spent)];
  page.append(
    el("div.wide", tableCard("Load by rank", headings, ranks, (rank) => [`rank ${rank.rank}`, rank.host, ...cells(rank)],
      `Load balance ${percent(ratio, 1)}: the mean task time over that of the busiest rank.`)),
    el("div.wide", tableCard("Load by worker", headings, workers, (worker) => [`rank ${worker.rank}`, worker.name, ...cells(worker)])),
  );
}

/** @param {Load["time"]} spent */
function meter(spent) {
  return el("div.bar.meter", ...WORKER_TIME.map(({ key, label, colour }) => {
    const piece = el("div");
    Object.assign(piece.style, { width: percent(spent[key], spent.totalNs), background: colour });
    piece.title = label;
    return piece;
  }));
}
