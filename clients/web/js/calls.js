// What the console asks the service beside the consultation itself.

import { call } from "./api.js";

/** The server's objections to the request's fields that start with `prefix`, by the rest of the field. */
export function objections(error, prefix = "") {
  const named = (error?.violations ?? []).filter(({ field }) => field.startsWith(prefix));
  return new Map(named.map(({ field, message }) => [field.slice(prefix.length), message]));
}

const without = (byName, names) =>
  Object.fromEntries(Object.entries(byName).filter(([name]) => !names.includes(name)));
const count = (byName) => Object.keys(byName).length;

/** Each decision already taken, as a `treatment` with `taken` added: what could be known when it was open. */
export function earlierDecisions(kb, request, signal) {
  const reopen = async ({ name }) => {
    const findings = without(request.findings, kb.restingOn(name));
    const { treatment } = await call("RecommendTreatment", { ...request, findings }, signal);
    return { ...treatment, taken: treatment.options.find((one) => one.option === request.findings[name]) };
  };
  const taken = kb.ofKind("decision").filter(({ name }) => Object.hasOwn(request.findings, name));
  return Promise.all(taken.map(reopen));
}

/**
 * The alerts of the findings that `error` does not refuse, or null where they cannot be had. A rule may read
 * a local parameter, so those that are not refused count too.
 */
export async function alertsDespite(error, { kb, findings, parameters = {} }, signal) {
  if (!error.violations?.length) return null;
  const refused = [...objections(error, "findings.").keys()];
  const rest = without(findings, refused);
  const sound = { kb, parameters: without(parameters, [...objections(error, "parameters.").keys()]) };
  const ask = (some) => call("Diagnose", { ...sound, findings: some }, signal).then(({ alerts }) => alerts);
  const fewer = count(rest) + count(sound.parameters) < count(findings) + count(parameters);
  // Findings that are refused for contradicting each other may each be right, and each may raise an alert.
  const alone = refused.length > 1 ? refused : [];
  const lists = await Promise.all([
    ask(rest).catch((next) => (fewer ? alertsDespite(next, { ...sound, findings: rest }, signal) : null)),
    ...alone.map((name) => ask({ ...rest, [name]: findings[name] }).catch(() => [])),
  ]);
  return lists[0] && [...new Map(lists.flat().map((alert) => [alert.rule, alert])).values()];
}
