import { get, post, remove } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { capital, size } from "../lib/format.js";
import { confirm } from "../lib/forms.js";
import { badge, button, heading, named, spaceMeter, table } from "../lib/parts.js";

/** @param {import("../app.js").View} view */
export async function nodes({ session, live, reloadIf }) {
  const load = async () => membersOf(await get("status"))
    .sort((one, other) => one.up - other.up || one.address.localeCompare(other.address));
  return [
    heading("Nodes", "The members of the cluster, and their devices."),
    await live(load, members => members.map(node => card(node, session.root && controls(node, reloadIf)))),
  ];
}

export function membersOf(status) {
  return status.nodes.filter(node => node.state !== "removed");
}

function card(node, buttons) {
  return h(`section.card.flush.fixed.node.${node.up ? "good" : "bad"}`, { "aria-label": node.address },
    h("header.row.spread",
      h("div",
        h("div.row", h("h2", node.address), node.up ? badge("Up", "good") : badge("Down", "bad"),
          node.state !== "active" && badge(capital(node.state), "warn")),
        h("small", `Node ${node.id}`, node.zone && ` · Zone ${node.zone}`)),
      h("div.row", buttons)),
    table(["Device", "Class", "State", "#Used", "#Free", ""], node.devices.map(device => {
      const known = device.usedBytes + device.freeBytes > 0;
      return [
        named("device", h("code", device.path)),
        capital(device.deviceClass),
        !node.up ? badge("Out of reach")
          : device.inService ? badge("In service", "good") : badge("Out of service", "bad"),
        known ? size(device.usedBytes) : "–",
        known ? size(device.freeBytes) : "–",
        known && spaceMeter(device),
      ];
    })));
}

function controls({ id, address, state, up }, reloadIf) {
  const control = (verb, act) => {
    const made = button(verb, () => act().then(reloadIf));
    made.ariaLabel = `${verb} ${address}`;
    return made;
  };
  return [
    state.startsWith("drain")
      ? control("Resume", () => post("node/resume", { node: id }))
      : up && control("Drain", () => confirm(`Drain ${address}?`, "Drain",
        "Its data and its votes move to the other nodes. It serves on meanwhile.",
        () => post("node/drain", { node: id }))),
    (state === "drained" || !up) && control("Remove", () => confirm(`Remove ${address}?`, "Remove",
      "It leaves the cluster for good. This is refused if it may hold the only copy of something.",
      () => remove("node", { node: id }))),
  ];
}
