// The explorer: reprices the running totals that the page holds. The page is complete without it.
(() => {
  "use strict";
  const root = document.querySelector(".explorer");
  if (!root) return;
  const find = (selector) => root.querySelector(selector);
  const data = JSON.parse(find("script").textContent);
  const { stops, text, costs } = data;
  const everybody = stops.at(-1);
  const slider = find("[type=range]");
  const inputs = [...root.querySelectorAll("[type=number]")];

  // Numbers are rounded and written as the rest of the report's are.

  const whole = (value) => Math.floor(value + 0.5);
  const magnitude = (value) => Math.floor(Math.log10(value));

  function number(value, places = 0, fixed = false) {
    const [integer, decimals = ""] = (whole(value * 10 ** places) / 10 ** places).toFixed(places).split(".");
    const tail = fixed ? decimals : decimals.replace(/0+$/, "");
    return integer.replace(/\B(?=(\d{3})+$)/g, data.marks[0]) + (tail && data.marks[1] + tail);
  }

  function money(value, digits = data.digits) {
    const places = value ? digits - 1 - magnitude(value) : 0;
    const size = whole(value * 10 ** places) / 10 ** places;
    const cents = size >= 0.1 && whole(size * 100) % 100 !== 0;
    const written = cents ? number(size, 2, true) : number(size, Math.min(Math.max(places, 0), 12));
    return data.money[0] + written + data.money[1];
  }

  function percent(share) {
    const edge = Math.min(share, Math.abs(1 - share)) * 100;
    let places = 0;
    while (edge > 1e-7 && whole(edge * 10 ** places) === 0) places += 1;
    return data.percent.replace("{}", number(share * 100, places));
  }

  function partOf(total, part, of) {
    if (part === 0 || part === of) return part ? total : 0;
    const scaled = whole((total * part) / of);
    return total > 1 ? Math.min(Math.max(scaled, 1), total - 1) : scaled;
  }

  const fill = (message, values) => message.replace(/\{(\w+)\}/g, (all, name) => values[name] ?? all);

  // Costs

  const edited = (input) => input.value !== input.defaultValue;
  const withinCapacity = (stop) => !costs.capacity || stop.at <= costs.capacity + 1e-9;

  function price(name) {
    const input = find(`[name=${name}]`);
    return edited(input) ? input.valueAsNumber : costs[name].amount;
  }

  // A typed amount rescales the report's own totals, so that cases keep their relative costs.
  function billed(name, total, count) {
    return costs[name].amount ? (total * price(name)) / costs[name].amount : count * price(name);
  }

  function cost(stop) {
    const lost = everybody.miss_cost - costs.success_rate * stop.miss_cost;
    const bill =
      billed("miss", lost, 0) +
      billed("catch", stop.catch_cost, stop.caught) +
      billed("false_alarm", stop.false_alarm_cost, stop.false_alarms);
    return (Math.max(bill, 0) * data.whole) / data.total;
  }

  function baseline() {
    const [none, all] = [cost(stops[0]), cost(everybody)];
    if (all >= none * (1 - 1e-9)) return { name: "nobody", cost: none };
    const share = costs.capacity ?? 1;
    return { name: share < 1 ? "random" : "everybody", cost: none + share * (all - none) };
  }

  function lowest(score) {
    return stops.reduce((best, stop, place) => (score(stop) < score(stops[best]) ? place : best), 0);
  }

  function bestStop() {
    if (!inputs.some(edited)) return data.recommended;
    if (!data.byRisk) return lowest((stop) => (withinCapacity(stop) ? cost(stop) : Infinity));
    const benefit = costs.success_rate * price("miss") - price("catch");
    const line = benefit > 0 ? price("false_alarm") / (price("false_alarm") + benefit) : 1;
    return lowest((stop) => Math.abs(stop.at - line));
  }

  // Drawing

  function shape(parent, name, attributes, content = "") {
    const element = document.createElementNS("http://www.w3.org/2000/svg", name);
    for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
    element.textContent = content;
    return parent.appendChild(element);
  }

  let plot = { left: 0, width: 360 };

  function drawCurve(here, base) {
    const unit = data.relative ? 1 / (base.cost || 1) : 1;
    const show = data.relative ? percent : (value) => money(value, 3);
    const noModel = [cost(stops[0]) * unit, cost(everybody) * unit];
    const [cheaper, dearer] = [Math.min(...noModel), Math.max(...noModel)];
    const needed = 1.1 * Math.max(Math.min(dearer, 2 * cheaper || dearer), cost(here) * unit) || 1;
    const step = [1, 2, 2.5, 5, 10].map((m) => m * 10 ** magnitude(needed / 4)).find((s) => s * 4 >= needed);
    const levels = Array.from({ length: Math.ceil(needed / step) + 1 }, (_, n) => n * step);
    const top = levels.at(-1);
    const left = 10 + 7.5 * show(top).length;
    plot = { left, width: 340 - left };
    const x = (share) => left + share * plot.width;
    const y = (value) => 210 - (180 * value) / top;

    const holder = find("[data-curve]");
    holder.replaceChildren();
    const svg = shape(holder, "svg", { viewBox: "0 0 360 234" });
    const write = (across, down, words, anchor) => shape(svg, "text", { x: across, y: down, "text-anchor": anchor }, words);
    const rule = (value, kind) => shape(svg, "path", { d: `M${left} ${y(value)}H340`, class: kind });
    write(0, 13, text.yTitle, "start");
    for (const level of levels) {
      rule(level, "grid");
      write(left - 6, y(level) + 4, show(level), "end");
    }
    for (const [share, words] of data.ticks) write(x(share), 228, words, "middle");
    const frame = shape(svg, "svg", { y: 30, width: 360, height: 184, viewBox: "0 30 360 184", style: "overflow:hidden" });
    shape(frame, "polyline", { points: stops.map((s) => `${x(s.x)},${y(cost(s) * unit)}`).join(" "), class: "cost" });
    noModel.forEach((value, place) => {
      // Each name sits at its own end of the curve, unless the curve leaves the chart there.
      const atRight = (data.byRisk === !place) === value <= top;
      const words = value <= top ? text.noModel[place] : `↑ ${text.noModel[place]}: ${show(value)}`;
      if (value <= top) rule(value, "no-model");
      write(x(+atRight), y(Math.min(value, top)) + (value < 0.94 * top ? -5 : 14), words, atRight ? "end" : "start");
    });
    const half = data.byRisk && stops.find((stop) => stop.at === 0.5);
    if (half && cost(half) * unit <= top) {
      shape(svg, "circle", { cx: x(half.x), cy: y(cost(half) * unit), r: 4, class: "half" });
      write(x(half.x), y(cost(half) * unit) + 19, half.line, "middle");
    }
    shape(svg, "circle", { cx: x(here.x), cy: y(cost(here) * unit), r: 7, class: "here" });
  }

  function drawTally(counts) {
    const shown = counts.caught + counts.missed + counts.alarm;
    let each = 1;
    for (let turn = 0; shown / each > data.mostIcons; turn += 1) each *= turn % 3 === 1 ? 2.5 : 2;
    for (const [outcome, count] of Object.entries(counts)) {
      const row = find(`[data-outcome=${outcome}]`);
      const drawn = Math.max(whole(count / each), Math.min(count, 1));
      row.querySelector("b").textContent = number(count);
      row.querySelector(".symbols")?.replaceChildren(...Array.from({ length: drawn }, () => document.createElement("i")));
    }
    find("[data-each]").textContent = fill(text.each, { each: number(each) });
  }

  // The slider runs the way the chart does, and a rising risk means fewer flags.
  const mirrored = (place) => (data.byRisk ? stops.length - 1 - place : place);

  function show(place) {
    const status = find("[data-status]");
    if (!inputs.every((input) => input.valueAsNumber >= 0 && input.valueAsNumber < 1e15)) {
      status.textContent = text.invalid;
      return;
    }
    const stop = stops[place];
    const rare = partOf(data.whole, data.rare, data.total);
    const caught = partOf(rare, stop.caught, data.rare);
    const alarm = partOf(data.whole - rare, stop.false_alarms, data.total - data.rare);
    const base = baseline();
    const gap = base.cost - cost(stop);
    const saved = Math.abs(gap) > 1e-9 * base.cost ? gap : 0;
    find("[data-told]").textContent = fill(`${text.told} ${saved < 0 ? text.loses : text.saves}`, {
      line: stop.line,
      flagged: number(caught + alarm),
      caught: number(caught),
      missed: number(rare - caught),
      amount: money(Math.abs(saved)),
      share: base.cost ? percent(Math.abs(saved) / base.cost) : "–",
      baseline: text.baselines[base.name],
    });
    const recommended = place === data.recommended && !inputs.some(edited);
    status.textContent = recommended ? text.recommended : withinCapacity(stop) ? text.whatIf : text.overCapacity;
    slider.value = mirrored(place);
    slider.setAttribute("aria-valuetext", stop.line);
    find("output").textContent = stop.line;
    drawTally({ caught, missed: rare - caught, alarm, cleared: data.whole - rare - alarm });
    drawCurve(stop, base);
  }

  function drag(event) {
    if (!event.buttons) return;
    const box = event.currentTarget.getBoundingClientRect();
    const share = (((event.clientX - box.left) / box.width) * 360 - plot.left) / plot.width;
    show(lowest((stop) => Math.abs(stop.x - share)));
  }

  function reset() {
    for (const input of inputs) {
      input.defaultValue = Number(costs[input.name].amount.toPrecision(6));
      input.value = input.defaultValue;
    }
    show(data.recommended);
  }

  slider.addEventListener("input", () => show(mirrored(slider.valueAsNumber)));
  for (const input of inputs) input.addEventListener("input", () => show(bestStop()));
  for (const type of ["pointerdown", "pointermove"]) find("[data-curve]").addEventListener(type, drag);
  find("button").addEventListener("click", reset);
  reset();
  root.hidden = false;
  document.body.classList.add("explored");
})();
