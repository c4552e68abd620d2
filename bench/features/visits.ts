import { AGENTS } from '../../test/support/agents.js';
import type { Answer } from '../../test/support/http.js';
import { timeSteps, type Steps } from '../steps.js';
import { targeting } from '../workload.js';
import type { Site } from './site.js';

const KINDS = {
  plain: {},
  ruled: targeting(0),
  forwarding: { forward_path: true, forward_query: true },
  limited: { max_clicks: 1000 },
  locked: { password: 'open sesame' },
  previewed: { preview: { title: 'Spring menu' } },
};

type State = Site & Record<keyof typeof KINDS, string>;

async function answered(status: number, request: Promise<Answer>) {
  const answer = await request;
  if (answer.status !== status) throw new Error(`A visit was answered ${answer.status}, not ${status}`);
}

const STEPS: Steps<State> = {
  "a link's first visit": ({ kurz, plain }) => answered(302, kurz.visit(plain)),
  'its second': ({ kurz, plain }) => answered(302, kurz.visit(plain)),
  'with five rules and two variants': ({ kurz, ruled }) => answered(302, kurz.visit(ruled)),
  'forwarding a path and a query': ({ kurz, forwarding }) => answered(302, kurz.visit(`${forwarding}/a/b/c?d=e`)),
  'with a click limit': ({ kurz, limited }) => answered(302, kurz.visit(limited)),
  'the form for a password': ({ kurz, locked }) => answered(401, kurz.visit(locked)),
  'sending the password': ({ kurz, locked }) => answered(303, kurz.submit(locked, KINDS.locked)),
  "a chat program's preview": ({ kurz, previewed }) =>
    answered(200, kurz.visit(previewed, { 'user-agent': AGENTS.chatPreview })),
  'asking where a link leads': ({ kurz, plain }) => answered(200, kurz.visit(`${plain}+`)),
  'an unknown code': ({ kurz, plain }) => answered(404, kurz.visit(`${plain}x`)),
  'the front page': ({ kurz }) => answered(200, kurz.visit('')),
};

export function benchVisits(sites: Site[]) {
  return timeSteps('Visits', sites, STEPS, async (site) => {
    const state = { ...site } as State;
    for (const [kind, fields] of Object.entries(KINDS)) state[kind] = (await site.api.createLink(fields)).short_code;
    return state;
  });
}
