// The explorer: looks up answers that the analysis worked out. The page is complete without it.
(() => {
  "use strict";
  const root = document.querySelector(".explorer");
  if (!root) return;
  const find = (selector) => root.querySelector(selector);
  const data = JSON.parse(find("script").textContent);
  const { stops, text, given } = data;
  const slider = find("[type=range]");
  const boxes = [...root.querySelectorAll("[type=text]")];
  const limits = find("select");
  const chart = find("[data-curve]");

  // Numbers are read, rounded and written as the rest of the report's are.

  const [groupMark, decimalMark] = data.marks;
  const whole = (value) => Math.floor(value + 0.5);
  const magnitude = (value) => Math.floor(Math.log10(Math.abs(value)));
  const placesFor = (value, digits) => Math.min(Math.max(value ? digits - 1 - magnitude(value) : 0, 0), 12);

  function number(value, places = 0, fixed = false) {
    const size = whole(Math.abs(value) * 10 ** places) / 10 ** places;
    const [integer, decimals = ""] = size.toFixed(places).split(".");
    const tail = fixed ? decimals : decimals.replace(/0+$/, "");
    return (value < 0 && size ? "−" : "") + integer.replace(/\B(?=(\d{3})+$)/g, groupMark) + (tail && decimalMark + tail);
  }

  const figure = (value, digits) => number(value, placesFor(value, digits));

  function money(value, digits = data.digits) {
    const size = Number(Math.abs(value * (1 + 1e-12)).toPrecision(digits));
    const cents = size % 1 && Number(size.toFixed(2)) === size;
    return (value < 0 ? "−" : "") + data.money[0] + (cents ? number(size, 2, true) : figure(size, digits)) + data.money[1];
  }

  function percent(share, places = 0) {
    const edge = Math.min(Math.abs(share), Math.abs(1 - Math.abs(share))) * 100;
    while (edge > 1e-7 && whole(edge * 10 ** places) === 0) places += 1;
    return (share < 0 ? "−" : "") + data.percent.replace("{}", number(Math.abs(share) * 100, places));
  }

  const rate = (share) => percent(share, placesFor(share * 100, 2));

  // NaN unless the marks are where this language puts them, so that 12,50 is never 1250.
  function parse(typed) {
    const [integer, decimals = "", ...more] = typed.trim().split(decimalMark);
    const [first, ...groups] = integer.split(groupMark);
    const grouped = !groups.length || (/^[1-9]\d{0,2}$/.test(first) && groups.every((group) => /^\d{3}$/.test(group)));
    const plain = `${first}${groups.join("")}.${decimals}`;
    return grouped && !more.length && /^\d{0,15}\.\d*$/.test(plain) ? Number(plain) : NaN;
  }

  function partOf(total, part, of) {
    if (part === 0 || part === of) return part ? total : 0;
    const scaled = whole((total * part) / of);
    return total > 1 ? Math.min(Math.max(scaled, 1), total - 1) : scaled;
  }

  const fill = (message, values) => message.replace(/\{(\w+)\}/g, (all, name) => values[name] ?? all);

  // The reader's figures

  const scaleOf = (box) => (box.name === "success" ? 100 : 1);
  const asGiven = (box) => figure(given[box.name] * scaleOf(box), data.exactDigits);
  const givenLimit = data.repricings.findIndex((each) => each.capacity === given.capacity);

  function isValid(box) {
    const value = parse(box.value);
    return box.name === "success" ? value > 0 && value <= 100 : value >= 0;
  }

  function readTerms() {
    const terms = { ...given, changed: false };
    for (const box of boxes.filter((each) => parse(each.value) !== parse(asGiven(each)))) {
      Object.assign(terms, { [box.name]: parse(box.value) / scaleOf(box), changed: true });
    }
    if (limits) {
      terms.repricing = data.repricings[limits.value];
      terms.changed ||= terms.repricing.capacity !== given.capacity;
      Object.assign(terms, { capacity: terms.repricing.capacity, reach: terms.repricing.reach });
    }
    terms.benefit = terms.success * terms.miss - terms.catch;
    return terms;
  }

  const gain = (line, terms) => (terms.changed ? line.caught * terms.benefit - line.alarms * terms.false_alarm : line.gain);
  const shareOf = (line) => (line.caught + line.alarms) / data.total;

  function baseline(terms) {
    if (!terms.changed) return { ...data.baseline, cost: data.atStake - data.baseline.gain };
    const atStake = data.rare * terms.miss;
    const { current, current_limited: limited } = terms.repricing;
    const all = gain(stops.at(-1), terms) * terms.reach;
    const today = current ? gain({ caught: current.caught, alarms: current.false_alarms }, terms) : 0;
    const blind = Math.max(all, today) > 1e-9 * atStake * terms.reach ? Math.max(all, today) : 0;
    const name = today >= all ? (limited ? "current_limited" : "current") : terms.reach < 1 ? "random" : "everybody";
    return { name: blind ? name : "nobody", gain: blind, cost: atStake - blind };
  }

  // What a new report would find. It is never the line that happened to do best on these cases.
  function rebuilt(terms) {
    const risk = terms.benefit > 0 ? terms.false_alarm / (terms.false_alarm + terms.benefit) : 1;
    if (!terms.changed) return { ...stops[data.recommended], verdict: data.verdict };
    const { cutoffs, caught, false_alarms: alarms, verdicts, scores } = terms.repricing;
    const place = cutoffs.findLastIndex((cutoff) => cutoff <= risk * (1 + 1e-12));
    const line = { caught: caught[place], alarms: alarms[place], verdict: data.verdicts[verdicts[place]] };
    // Within one entry the saving can pass through zero, and no verdict outlasts that.
    if (gain(line, terms) <= baseline(terms).gain) line.verdict = "do_not_use";
    return terms.capacity ? line : { ...line, risk, score: scores[place] };
  }

  function nearest(share) {
    const gaps = stops.map((stop) => Math.abs(shareOf(stop) ** data.power - share ** data.power));
    return gaps.indexOf(Math.min(...gaps));
  }

  // Drawing

  function shape(parent, name, attributes, content = "") {
    const element = document.createElementNS("http://www.w3.org/2000/svg", name);
    for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
    element.textContent = content;
    return parent.appendChild(element);
  }

  let plot = { left: 0, width: 360 };

  function drawCurve(here, terms, base) {
    const unit = data.relative ? 1 / (base.cost || 1) : data.whole / data.total;
    const show = (value) => (data.relative ? percent(value) : money(value, 3));
    const saved = (line) => (gain(line, terms) - base.gain) * unit;
    const rivals = terms.changed ? [] : data.rivals;
    const heights = [...stops.map(saved), ...rivals.map(([, value]) => value)];
    const highest = Math.max(...heights, saved(here), data.leastSpan * base.cost * unit) || 1;
    const lowest = Math.min(Math.max(Math.min(...heights), -highest / 2), saved(here), 0);
    const wanted = (highest - lowest) / 4;
    const step = [1, 2, 2.5, 5, 10].map((m) => m * 10 ** magnitude(wanted)).find((s) => s >= wanted);
    const [first, last] = [Math.floor(lowest / step), Math.ceil(highest / step)];
    const levels = Array.from({ length: last - first + 1 }, (_, n) => (first + n) * step);
    const left = 10 + 7.5 * Math.max(...levels.map((level) => show(level).length));
    plot = { left, width: 340 - left };
    const across = (place) => left + place * plot.width;
    const x = (share) => across(Math.min(share, 1) ** data.power);
    const y = (value) => 210 - (180 * (value - levels[0])) / (levels.at(-1) - levels[0]);

    chart.replaceChildren();
    const svg = shape(chart, "svg", { viewBox: "0 0 360 234" });
    const write = (at, down, words, anchor) => shape(svg, "text", { x: at, y: down, "text-anchor": anchor }, words);
    const rule = (value, kind) => shape(svg, "path", { d: `M${left} ${y(value)}H340`, class: kind });
    const dot = (line, r, kind) => shape(svg, "circle", { cx: x(shareOf(line)), cy: y(saved(line)), r, class: kind });
    write(0, 13, text.yTitle, "start");
    for (const level of levels) {
      rule(level, level ? "grid" : "zero");
      write(left - 6, y(level) + 4, show(level), "end");
    }
    for (const [place, words] of data.ticks) write(across(place), 228, words, "middle");
    const frame = shape(svg, "svg", { y: 26, width: 360, height: 186, viewBox: "0 26 360 186", style: "overflow:hidden" });
    shape(frame, "polyline", { points: stops.map((s) => `${x(shareOf(s))},${y(saved(s))}`).join(" "), class: "saving" });
    rivals.forEach(([name, value], place) => {
      rule(value, "rival");
      write(across(1 - (place % 2)), y(value) + (place > 1 ? 14 : -5), name, place % 2 ? "start" : "end");
    });
    if (terms.capacity && terms.capacity < 1) {
      shape(svg, "path", { d: `M${x(terms.capacity)} 30V210`, class: "limit" });
      write(x(terms.capacity), 25, text.limit, "middle");
    }
    const { half } = data;
    if (half && !overLimit(half, terms) && saved(half) >= levels[0]) dot(half, 4, "half");
    dot(here, 7, "here");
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

  // Answering

  const overLimit = (line, terms) => terms.capacity && line.caught + line.alarms > terms.capacity * data.total + 1;

  function nameOf(line) {
    if (!shareOf(line)) return "";
    if (line.score != null) return fill(text.byScore, { line: figure(line.score, 2 * data.exactDigits) });
    if (line.risk != null && !data.audited) return fill(text.byRisk, { line: rate(line.risk) });
    return fill(text.byShare, { line: rate(shareOf(line)) });
  }

  function refuse(box) {
    const name = box.labels[0].textContent.trim();
    find("[data-alert]").textContent = `${name}: ${box.name === "success" ? text.invalidShare : text.invalid}`;
    for (const part of ["badge", "told", "status"]) find(`[data-${part}]`).textContent = "";
    find("[data-badge]").hidden = true;
  }

  // With a stop's place, that what-if. Without one, the answer for the figures in the boxes.
  function show(place) {
    for (const box of boxes) box.setAttribute("aria-invalid", !isValid(box));
    const wrong = boxes.find((box) => !isValid(box));
    root.classList.toggle("invalid", Boolean(wrong));
    if (wrong) return refuse(wrong);
    find("[data-alert]").textContent = "";

    const terms = readTerms();
    const answering = place === undefined || (place === data.recommended && !terms.changed);
    const line = answering ? rebuilt(terms) : stops[place];
    const rare = partOf(data.whole, data.rare, data.total);
    const caught = partOf(rare, line.caught, data.rare);
    const alarm = partOf(data.whole - rare, line.alarms, data.total - data.rare);
    const base = baseline(terms);
    const gap = gain(line, terms) - base.gain;
    const saved = Math.abs(gap) > 1e-9 * base.cost ? gap : 0;
    const values = {
      flagged: number(caught + alarm),
      caught: number(caught),
      missed: number(rare - caught),
      amount: (answering && !terms.changed && data.summaryAmount) || money((Math.abs(saved) * data.whole) / data.total),
      share: base.cost ? percent(Math.abs(saved) / base.cost) : "–",
      baseline: text.baselines[base.name],
      limit: percent(terms.capacity ?? 1, 6),
    };
    const result = !saved ? "" : saved < 0 ? text.loses : text.saves;
    const doubt = !answering || saved <= 0 || line.verdict === "use" ? "" : terms.changed ? text.luck : text.discount;
    find("[data-told]").textContent = [nameOf(line), fill(text.counts, values), fill(result, values), doubt].join(" ").trim();
    Object.assign(find("[data-badge]"), { hidden: !answering, className: `badge ${line.verdict}`, textContent: text.verdicts[line.verdict] ?? "" });

    const over = !answering && overLimit(line, terms);
    let status = over ? text.overLimit : !answering ? text.whatIf : terms.changed ? text.rebuilt : text.asGiven;
    if (terms.changed && line.verdict === "do_not_use") status = `${text.instead} ${status}`;
    find("[data-status]").textContent = fill(status, values);
    find("[data-status]").classList.toggle("over", Boolean(over));
    slider.value = place ?? (terms.changed ? nearest(shareOf(line)) : data.recommended);
    slider.setAttribute("aria-valuetext", rate(shareOf(line)));
    drawTally({ caught, missed: rare - caught, alarm, cleared: data.whole - rare - alarm });
    drawCurve(line, terms, base);
  }

  function pointAt(event) {
    const box = chart.getBoundingClientRect();
    const place = (((event.clientX - box.left) / box.width) * 360 - plot.left) / plot.width;
    show(nearest(Math.max(place, 0) ** (1 / data.power)));
  }

  // A finger that scrolls the page starts on the chart too, so only a sideways drag moves the line.
  let pressed = null;
  chart.addEventListener("pointerdown", (event) => (pressed = event));
  chart.addEventListener("pointermove", (event) => {
    if (!event.buttons || !pressed) return;
    const [sideways, down] = [event.clientX - pressed.clientX, event.clientY - pressed.clientY].map(Math.abs);
    if (sideways > 10 + down) pointAt(event);
  });
  chart.addEventListener("click", pointAt);

  function reset() {
    for (const box of boxes) box.value = asGiven(box);
    if (limits) limits.value = givenLimit;
    show();
  }

  slider.max = stops.length - 1;
  slider.addEventListener("input", () => show(slider.valueAsNumber));
  for (const control of [...boxes, limits]) control?.addEventListener("input", () => show());
  // The answer sticks to the top of the screen, and must not cover the box that is typed in.
  for (const box of boxes) box.addEventListener("focus", () => box.scrollIntoView({ block: "nearest" }));
  find("button").addEventListener("click", reset);
  // Coming back to the page, a browser may put the reader's figures back into the boxes.
  addEventListener("pageshow", () => show());
  reset();
  root.hidden = false;
  document.body.classList.add("explored");
})();
