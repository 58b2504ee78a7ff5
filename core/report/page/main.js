// Puts the page together, and again whenever a choice or the window's width changes.

const titles = deviceTitles(data.devices);

/** The first view can be given in the address: #device=1&datatype=NAME&limits=0&sparse=1. @returns {View} */
function requestedView() {
  const request = new URLSearchParams(location.hash.slice(1));
  const device = Number(request.get("device"));
  return {
    device: data.devices[device] ? device : 0,
    datatype: request.get("datatype") ?? "",
    limits: request.get("limits") !== "0",
    sparse: request.get("sparse") === "1",
  };
}

/** @param {Device} device */
function addHeader(device) {
  const header = d3.select("main").append("header");
  const title = data.device_count > 1 ? `${rounded(data.device_count, 9)} devices` : device.name || titles[0];
  document.title = `roofbench report: ${title}`;
  header.append("h1").text(title);
  const facts = [
    device.arch,
    device.compute_units && `${device.compute_units} compute units`,
    device.partition,
    device.run.host,
    device.run.started,
  ];
  header
    .append("p")
    .text(["roofbench report", ...(data.device_count > 1 ? [] : facts)].filter(Boolean).join(" · "));
  header.append("nav");
}

/**
 * @param {Device} device
 * @param {View} view
 */
function rooflineSection(device, view) {
  const node = section("roofline", "Roofline");
  const controls = node.append("div").attr("class", "controls");
  const change = (choice) => render({...view, ...choice});
  const {memory, compute} = roofsOf(device);
  if (titles.length > 1) {
    selector(
      controls,
      "Device",
      titles.map((title, i) => [String(i), title]),
      String(view.device),
      (i) => change({device: Number(i)}),
    );
  }
  const datatypes = datatypesOf(device).map((datatype) => [datatype, datatype]);
  if (datatypes.length)
    selector(controls, "Datatype", [["", "all"], ...datatypes], view.datatype, (datatype) =>
      change({datatype}),
    );
  if ([...memory, ...compute].some((roof) => roof.limit)) {
    checkbox(controls, "limits", "Theoretical roofs", view.limits, (limits) => change({limits}));
  }
  if (compute.some((roof) => roof.kind === "sparse")) {
    checkbox(controls, "sparse", "Sparse roofs", view.sparse, (sparse) => change({sparse}));
  }
  for (const warning of warningsOn(device)) node.append("p").attr("class", "alert").text(warning);

  const scene = sceneOf(device, data.kernels, view);
  if (!hasContent(scene)) {
    node.append("p").text("No roof was measured on this device.");
    return;
  }
  const subject = titles.length > 1 ? titles[view.device] : device.name || titles[0];
  figure(node, "roofline", [subject, view.datatype].filter(Boolean).join(", "), roofline(scene));
  const chosen = [...scene.roofs.memory, ...scene.roofs.compute].filter((roof) => roof.rivals);
  node
    .append("p")
    .text(
      [
        "Solid roofs are measured. At a ridge point's intensity, memory stops being the bound.",
        ...chosen.map(
          (roof) => `${roof.name} is ${roof.result.id}, the highest of ${roof.rivals + 1} results.`,
        ),
      ].join(" "),
    );
}

/**
 * @param {Device} device
 * @returns {string[]}
 */
function datatypesOf(device) {
  const labels = [
    ...roofsOf(device).compute.map((roof) => roof.label),
    ...kernelsOf(device, data.kernels).map((kernel) => kernel.datatype),
  ];
  return [...new Set(labels.filter(Boolean))].sort((a, b) => a.localeCompare(b, "en", {numeric: true}));
}

/** @param {View} wanted */
function render(wanted) {
  const [focused, scrolled] = [document.activeElement?.id, scrollY];
  const device = data.devices[wanted.device];
  const view = {...wanted, datatype: datatypesOf(device).includes(wanted.datatype) ? wanted.datatype : ""};
  const sweeps = sweepsOf(device);
  const onCurves = new Set(resultsOnCurves(sweeps));
  const single = device.results.filter((result) => !onCurves.has(result));
  const isFleet = data.device_count > data.devices.length;

  d3.select("main").text("");
  addHeader(device);
  if (isFleet) fleetSection(data.groups);
  rooflineSection(device, view);
  kernelsSection(device, data.kernels, view);
  gapsSection(single);
  resultsSection(single, sweeps);
  sweepsSection(device, sweeps);
  sustainedSection(single.filter(isMeasured));
  spreadSection(single.filter(isMeasured));
  contextSection(device);
  sideBySideSection(data, titles, view);
  if (!isFleet) fleetSection(data.groups);

  if (focused) document.getElementById(focused)?.focus({preventScroll: true});
  scrollTo(0, scrolled);
  const width = document.body.clientWidth;
  window.onresize = () => document.body.clientWidth !== width && render(view);
}

for (const type of ["pointermove", "pointerdown"]) document.addEventListener(type, showTooltip);
d3.select("#licence").text(data.licence);
if (data.devices.length) render(requestedView());
else d3.select("main").text("This run holds no device.");
