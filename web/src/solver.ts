// The one engine, asked under the settings in the address.

import { OWN_GAME, OWN_GRAPH, type State, state } from "./address.ts";
import { Engine } from "./engine.ts";
import { examples } from "./examples.ts";
import type { Questions } from "./protocol.ts";

export const engine = new Engine();

/** `changes` hold for this question alone. */
export function ask<Kind extends keyof Questions>(
  kind: Kind,
  question: Questions[Kind][0],
  signal?: AbortSignal,
  changes: Partial<State> = {},
): Promise<Questions[Kind][1]> {
  const { misere, seconds, rules, edges } = { ...state, ...changes };
  const files = { ...examples, [OWN_GAME]: rules, [OWN_GRAPH]: edges };
  return engine.ask(kind, question, { misere, seconds: Number(seconds), files }, signal);
}
