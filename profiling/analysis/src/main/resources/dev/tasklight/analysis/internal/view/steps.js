// Moves the choice by keyboard: along a track in time, or across to the next track.

/** @import {Choice, Interval} from "./types.js" */
/** @import {Scene} from "./draw.js" */
import { itemOf, sampleAt } from "./choice.js";

/**
 * A line of items in order of time: a lane's tasks, its spans of one depth, a rank's stops or a counter.
 * @typedef {object} Track
 * @property {number} size
 * @property {(place: number) => Choice} at
 * @property {(choice: Choice) => number} placeOf -1 if the choice is not on this track
 */

/** @param {Scene} scene @returns {Track[]} from top to bottom */
function tracks({ rows, part }) {
  /** @param {"task" | "span"} kind @param {{id: number}[]} items @returns {Track} */
  const track = (kind, items = []) => ({
    size: items.length,
    at: (place) => ({ [kind]: items[place] }),
    placeOf: (choice) => items.findIndex((item) => item.id === choice[kind]?.id),
  });
  /** @param {import("./rows.js").Row} row @returns {Track | Track[]} */
  const ofRow = ({ lane, rank, series }) => {
    if (series) {
      return {
        size: series.timesNs.length,
        at: (place) => ({ sample: sampleAt(series, series.timesNs[place]) }),
        placeOf: ({ sample }) => (sample?.series === series ? series.timesNs.indexOf(sample.beginNs) : -1),
      };
    }
    if (lane === undefined) return track("span", part.stopsOfRank.get(rank));
    const byDepth = d3.sort(part.spansOfLane.get(lane) ?? [], ([depth]) => depth);
    return [track("task", part.tasksOfLane.get(lane)), ...byDepth.map(([, spans]) => track("span", spans))];
  };
  return rows.all.flatMap(ofRow).filter((each) => each.size > 0);
}

/** The next or the previous item on the chosen one's track. @param {Scene} scene @param {1 | -1} direction */
export function stepAlong(scene, direction) {
  const track = tracks(scene).find((each) => each.placeOf(scene.choice) >= 0);
  const place = (track?.placeOf(scene.choice) ?? 0) + direction;
  return track && place >= 0 && place < track.size ? track.at(place) : undefined;
}

/** The nearest item on the track below or above; with nothing chosen, on the first. @param {Scene} scene @param {Interval} view @param {1 | -1} direction */
export function stepAcross(scene, view, direction) {
  const all = tracks(scene);
  const current = all.findIndex((each) => each.placeOf(scene.choice) >= 0);
  const track = all[current < 0 ? 0 : current + direction];
  if (!track) return undefined;
  const from = itemOf(scene.choice) ?? view;
  const ns = (from.beginNs + from.endNs) / 2;
  return d3.least(d3.range(track.size).map(track.at), (choice) => {
    const { beginNs, endNs } = itemOf(choice) ?? view;
    return Math.max(beginNs - ns, ns - endNs);
  });
}
