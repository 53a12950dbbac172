// The few facts of a stroke that decide its ruling, read from its events and written back to them.

const BREAK_RAILS = 4; // object balls to a cushion: what the strictest rules ask of a break

const isCueContact = (event) => event.type === "ball" && event.balls.includes("cue");
const hitBall = (event) => event.balls.find((name) => name !== "cue");

export const firstContact = (events) => events.find(isCueContact);

const afterContact = (events) => events.slice(events.findIndex(isCueContact) + 1);

/** The margins that a ruling could turn on: one at a cushion doesn't count if the rail was met without it. */
export function marginsOf({ events, near_misses }) {
  const railMet = afterContact(events).some(({ type, margin }) => type === "pocket" || (type === "cushion" && !margin));
  return [...events.map((event) => event.margin), ...near_misses].filter(
    (margin) => margin && !(railMet && margin.text.includes("cushion")),
  );
}

export function factsOf(events) {
  const hits = events.filter(isCueContact).map(hitBall);
  const ballsOf = (type) => events.filter((event) => event.type === type && event.ball).map((event) => event.ball);
  const pinEvents = events.filter((event) => event.pin && event.type !== "touch");
  return {
    first: hits[0] ?? null,
    last: hits.at(-1) ?? null,
    rail: afterContact(events).some((event) => event.type === "cushion"),
    potted: ballsOf("pocket"),
    off: ballsOf("off_table"),
    pins: Object.fromEntries(pinEvents.map((event) => [event.pin, event.by ?? "off"])),
  };
}

function withFirst(events, first) {
  const old = firstContact(events);
  if (!first) return events.filter((event) => event.type !== "ball");
  if (old && hitBall(old) === first) return events;
  const contact = { type: "ball", balls: ["cue", first], t: old?.t ?? events[0]?.t };
  return events.toSpliced(Math.max(events.indexOf(old), 0), 0, contact);
}

function withRail(events, rail, breakBalls) {
  const later = afterContact(events).filter((event) => event.type === "cushion");
  if (!rail) return events.filter((event) => !later.includes(event));
  if (later.length > 0) return events;
  return [...events, ...["cue", ...breakBalls.slice(0, BREAK_RAILS)].map((ball) => ({ type: "cushion", ball }))];
}

/** Changes as little as it can, so that a camera's times and places stay. `breakBalls`: the rack, on a break. */
export function withFacts(events, facts, breakBalls = []) {
  const old = factsOf(events);
  const stays = (event) => {
    if (event.pin && event.type !== "touch") return facts.pins[event.pin] === old.pins[event.pin];
    return { pocket: facts.potted, off_table: facts.off }[event.type]?.includes(event.ball) ?? true;
  };
  const fresh = (key, type) =>
    facts[key]
      .filter((ball) => !old[key].includes(ball))
      .map((ball) => ({ type, ball, pocket: facts.pockets?.[ball] }));
  const edited = withRail(withFirst(events.filter(stays), facts.first), facts.rail, breakBalls);
  return [
    ...edited,
    ...(facts.first && facts.last && facts.last !== factsOf(edited).last
      ? [{ type: "ball", balls: ["cue", facts.last] }]
      : []),
    ...Object.entries(facts.pins)
      .filter(([pin, by]) => by && by !== old.pins[pin])
      .map(([pin, by]) => (by === "off" ? { type: "off_table", pin } : { type: "pin", pin, by })),
    ...fresh("potted", "pocket"),
    ...fresh("off", "off_table"),
  ];
}

/** The shot as a person says it was: the camera's doubts and any earlier verdict are dropped. */
export function correctedShot(shot, facts) {
  const old = factsOf(shot.events);
  const gone = [...facts.potted, ...facts.off];
  const back = [...old.potted, ...old.off].filter((ball) => !gone.includes(ball));
  const after = shot.after && [
    ...shot.after.filter(({ ball }) => !gone.includes(ball) && !back.includes(ball)),
    ...back.map((ball) => ({ ball })),
  ];
  const vouchedFor = (balls) => balls?.map((each) => ({ ...each, confidence: null }));
  return {
    ...shot,
    events: withFacts(shot.events, facts),
    before: vouchedFor(shot.before),
    after: vouchedFor(after),
    rivals: [],
    unseen: [],
    review: false,
    verdict: null,
  };
}
