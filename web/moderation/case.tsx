import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api, named, ok, type Schemas } from '../api/client';
import { labelOf } from '../links/address';
import { StatusBadge } from '../links/status-badge';
import { useAct } from '../ui/act';
import { Copyable } from '../ui/copy';
import { capitalised, Time } from '../ui/format';
import type { ShowModal } from '../ui/modal';
import { ask } from '../ui/question';
import { BlockModal } from './block-modal';

interface Props {
  link: Schemas['ModeratedLink'];
  isQueued: boolean;
  show: ShowModal;
}

/** Destinations are text, not links: a slip of the hand must not open malware. */
export function Case({ link, isQueued, show }: Props): ReactNode {
  const [act, params, name] = [useAct(), named(link), labelOf(link)];
  const destinations = new Set(
    [link, ...link.rules, ...link.variants].map(({ long_url }) => long_url).concat(link.fallback_url ?? []),
  );
  const events = [
    ...link.blocks.map(({ source, reason, at }) => ({ kind: `Blocked: ${source}`, tone: 'alarm', reason, at })),
    ...link.notes.map(({ kind, reason, at }) => ({ kind: capitalised(kind), tone: 'caution', reason, at })),
  ];
  const block = (): void =>
    show((close) => (
      <BlockModal
        title={`Block ${name}?`}
        consequence="Visitors get a warning instead, and the owner cannot undo it."
        block={(body) => ok(api.POST('/internal/v1/links/{code}/block', { params, body }))}
        close={close}
      />
    ));
  const unblock = (): void =>
    ask(show, {
      title: `Unblock ${name}?`,
      consequence: 'Every block is lifted, and the findings behind them will not block this link again.',
      verb: 'Unblock',
      action: () => ok(api.DELETE('/internal/v1/links/{code}/block', { params })),
    });
  return (
    <article className="case stack" aria-label={name}>
      <div className="row wrap">
        <div className="grow">
          <h2>
            {name} <StatusBadge link={link} />
          </h2>
          <small>
            Created on <Time at={link.created_at} /> by <Link href={`/users?q=${link.owner_id}`}>this user</Link>
          </small>
        </div>
        {isQueued && (
          <button
            type="button"
            onClick={() => act(() => ok(api.DELETE('/internal/v1/reports/{code}', { params })), 'Dismissed')}
          >
            Dismiss
          </button>
        )}
        {link.blocks.length > 0 && (
          <button type="button" onClick={unblock}>
            Unblock
          </button>
        )}
        {!link.blocks.some(({ source }) => source === 'moderator') && (
          <button type="button" className="alarm" onClick={block}>
            Block
          </button>
        )}
      </div>
      {[...destinations].map((address) => (
        <Copyable key={address} text={address} label="Copy the destination" />
      ))}
      <ul className="stack">
        {events.map(({ kind, tone, reason, at }, index) => (
          <li key={index}>
            <span className={`badge ${tone}`}>{kind}</span> <bdi>{reason}</bdi>{' '}
            <small>
              <Time at={at} isExact />
            </small>
          </li>
        ))}
      </ul>
    </article>
  );
}
