import { get, post } from "../lib/api.js";
import { chart } from "../lib/chart.js";
import { h } from "../lib/dom.js";
import { count, duration, number, percent, size, sum, time } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { button, heading, meter, spaceMeter } from "../lib/parts.js";
import { survivesOf } from "./buckets.js";
import { membersOf } from "./nodes.js";

const PROBLEMS_SHOWN = 5;

const roundUp = highest => [2, 4, 6, 10].map(step => step * 10 ** Math.floor(Math.log10(Math.max(highest, 1))))
  .find(top => top >= highest);

/** @type {import("../lib/chart.js").Measure[]} */
const MEASURES = [{
  title: "Throughput, in and out",
  valueOf: (change, seconds) => change.bytes / seconds,
  format: value => `${size(value)}/s`,
  ceiling: highest => 2 ** Math.ceil(Math.log2(Math.max(highest, 2048))),
}, {
  title: "Requests",
  valueOf: (change, seconds) => change.requests / seconds,
  format: value => `${number(value)}/s`,
  ceiling: roundUp,
}, {
  title: "Mean latency",
  valueOf: change => change.busyMillis / change.requests,
  format: duration,
  ceiling: roundUp,
}];

/** @param {import("../app.js").View} view */
export async function overview({ session, live, reloadIf }) {
  // The health is shown even if the buckets cannot be listed: that is when it matters most.
  const loadStatus = () => Promise.all([get("status"), get("buckets").catch(() => null)]);
  const startScrub = session.root && (() => post("scrub").then(reloadIf));
  return [heading("Overview"), await live(
    () => Promise.all([loadStatus(), session.root && get("traffic")]),
    ([[status, buckets], samples]) => [
      health(status),
      stats(status, buckets),
      samples && [
        h("div.row.spread", h("h2", "Traffic"), h("small", "Through this node only")),
        h("div.columns.wide", MEASURES.map(measure => chart(measure, samples))),
      ],
      h("div.columns.wide", repair(status), scrub(status.scrub, startScrub)),
    ])];
}

function leastSurvives({ buckets, groups }) {
  return Math.min(...buckets.length ? buckets.map(survivesOf) : groups.map(group => group.survives));
}

function health(status) {
  const survives = leastSurvives(status);
  const down = membersOf(status).filter(node => !node.up).length;
  const outlook = survives < 0 ? "some data may be out of reach"
    : survives ? `all data survives the loss of ${count(survives, down ? "more node" : "node")}`
    : "it cannot spare a node";
  const [tone, state] = down ? ["bad", `The cluster has ${count(down, "node")} down`]
    : status.problems.length ? [survives < 0 ? "bad" : "warn", "The cluster needs attention"]
    : ["good", "The cluster is healthy"];
  const hidden = status.problems.length - PROBLEMS_SHOWN;
  return h(`section.notice.large.${tone}`, icon(tone), h("div",
    h("h2", `${state}, ${(tone === "good") === (survives > 0) ? "and" : "but"} ${outlook}.`),
    status.problems.length > 0 && h("ul", status.problems.slice(0, PROBLEMS_SHOWN).map(problem => h("li", problem)),
      hidden > 0 && h("li", `And ${hidden} more: see skerry status --all`))));
}

function stats(status, buckets) {
  const members = membersOf(status);
  const devices = members.flatMap(node => node.devices);
  const out = devices.filter(device => !device.inService).length;
  const space = { usedBytes: sum(members, node => node.usedBytes), freeBytes: sum(members, node => node.freeBytes) };
  const tenants = new Set(buckets?.map(bucket => bucket.tenant)).size;
  const stat = (title, value, ...more) => h("section.card.stat", h("span.muted", title), h("strong", value), more);
  return h("div.columns",
    stat("Capacity used", size(space.usedBytes), spaceMeter(space), h("small", `${size(space.freeBytes)} free`)),
    stat("Nodes up", `${members.filter(node => node.up).length} of ${members.length}`,
      h("small", `${count(devices.length, "device")}${out ? `, ${out} out of service` : ""}`)),
    buckets && [
      stat("Buckets", number(buckets.length),
        h("small", tenants ? `Owned by ${count(tenants, "tenant")}` : "None yet")),
      stat("Objects", number(sum(buckets, bucket => bucket.objects)),
        h("small", `${size(sum(buckets, bucket => bucket.bytes))} before protection`)),
    ]);
}

function repair({ buckets }) {
  const queued = sum(buckets, bucket => bucket.repairsQueued);
  const checking = buckets.filter(bucket => bucket.rescanned < 1);
  const checked = sum(checking, bucket => bucket.rescanned) / checking.length;
  return h("section.card.stack", h("h2", "Repair"),
    checking.length > 0 && [
      meter("Checked", checked),
      h("p.muted", `Checking ${count(checking.length, "bucket")}, ${percent(checked)} done.`),
    ],
    h("p.muted", queued ? `${count(queued, "chunk")} to rebuild, move or convert.` : "Nothing waits to be repaired."));
}

function scrub(latest, start) {
  const found = latest.damagedPieces ? `${count(latest.damagedPieces, "damaged piece")} found` : "no damage found";
  const skipped = latest.skippedPieces ? `, ${count(latest.skippedPieces, "piece")} out of reach` : "";
  const running = latest.number > 0 && !latest.finished;
  return h("section.card.row.spread",
    h("div.stack.grow", h("h2", "Scrub"), running && meter("Scrubbed", latest.progress),
      h("p.muted", latest.number === 0 ? "None has run yet."
        : `${time(latest.started)}: ${size(latest.checkedBytes)} checked, ${found}${skipped}.`)),
    !running && start && button("Scrub now", start));
}
