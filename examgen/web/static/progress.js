// A student's progress and preferences on the practice site. They stay in this browser.

import { recall, remember } from "./page.js";

const YEAR = 365 * 86400;

// By problem: whether it was solved, whether with help, and the share of the points at its last check.
const problemsOf = (topic) => Object.values(recall(`practice/${topic}`));

export function note(topic, problem, change) {
  const problems = recall(`practice/${topic}`);
  const state = (problems[problem] ??= {});
  if (!state.solved) Object.assign(state, change);
  remember(`practice/${topic}`, problems);
}

export function counts(topic) {
  const problems = problemsOf(topic);
  const solved = problems.filter((problem) => problem.solved);
  return { tried: problems.length, solved: solved.length, unaided: solved.filter((one) => !one.helped).length };
}

// The mean share of the points, where help halves a problem's share.
function strength(topic) {
  const shares = problemsOf(topic).map(({ solved, share = 0, helped }) => (solved ? 1 : share) / (helped ? 2 : 1));
  return shares.reduce((sum, share) => sum + share) / shares.length;
}

// The weakest topic tried or, if all of those were mastered, a new one. There is none before any has been tried.
export function nextTopic(topics) {
  const tried = topics.filter((topic) => problemsOf(topic).length);
  const [weakest] = tried.filter((topic) => strength(topic) < 1).sort((one, other) => strength(one) - strength(other));
  if (weakest) return { topic: weakest, why: "weakest" };
  const untried = tried.length && topics.find((topic) => !tried.includes(topic));
  return untried ? { topic: untried, why: "untried" } : null;
}

// A cookie, so that the server can make the next page accordingly. It says whether the browser took it.
export function prefer(name, value, path) {
  const cookie = `examgen-${name}=${value}`;
  document.cookie = `${cookie}; path=${path}; max-age=${YEAR}; samesite=lax`;
  return document.cookie.split("; ").includes(cookie);
}
