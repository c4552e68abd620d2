import { Clock, Gauge, Lock, Route, Split, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link as Anchor, useLocation } from 'wouter';
import type { Link, LinkName, Schemas } from '../api/client';
import { useAct } from '../ui/act';
import { CopyButton } from '../ui/copy';
import { count, number, Time } from '../ui/format';
import { ActionMenu } from '../ui/menu';
import type { ShowModal } from '../ui/modal';
import { Sparkline } from '../ui/sparkline';
import { labelOf, withoutScheme } from './address';
import { editAll } from './bulk-calls';
import { DeleteModal } from './delete-modal';
import { draftOf } from './editor/draft';
import { LinkEditor } from './editor/link-editor';
import { saverFor } from './editor/saver';
import { HistoryModal } from './history-modal';
import { QrModal } from './qr-modal';
import { StatusBadge } from './status-badge';

export const RECENT_DAYS = 14;

interface Props {
  link: Schemas['ListedLink'];
  isSelected: boolean;
  toggle: (isOn: boolean) => void;
  filterBy: (tag: string) => void;
  show: ShowModal;
}

function reportOf({ short_code, domain = '' }: LinkName): string {
  return `/analytics?${new URLSearchParams({ code: short_code, domain }).toString()}`;
}

export function LinkRow({ link, isSelected, toggle, filterBy, show }: Props): ReactNode {
  const [act, [, navigate]] = [useAct(), useLocation()];
  const [name, { total_clicks: total, is_disabled: isOff }] = [labelOf(link), link];
  const edit = (): void =>
    show((close) => <LinkEditor link={link} initial={draftOf(link)} save={saverFor(link)} close={close} />);
  const actions = [
    { name: 'Edit', run: edit },
    { name: 'Analytics', run: () => navigate(reportOf(link)) },
    { name: 'QR code', run: () => show((close) => <QrModal link={link} close={close} />) },
    { name: 'History', run: () => show((close) => <HistoryModal link={link} close={close} />) },
    {
      name: isOff ? 'Enable' : 'Disable',
      run: () => act(() => editAll([link], { is_disabled: !isOff }), isOff ? 'Enabled' : 'Disabled'),
    },
    { name: 'Delete', isDangerous: true, run: () => show((close) => <DeleteModal links={[link]} close={close} />) },
  ];
  return (
    <li>
      <input
        type="checkbox"
        aria-label={`Select ${name}`}
        checked={isSelected}
        onChange={({ target }) => toggle(target.checked)}
      />
      <div className="about">
        <div className="row">
          <button type="button" className="name" title="Edit" onClick={edit}>
            <span className="soft clip">{link.domain}</span>
            <span className="clip">/{link.short_code}</span>
          </button>
          <CopyButton text={link.short_url} label={`Copy ${name}`} />
          <StatusBadge link={link} />
          <Traits link={link} />
        </div>
        <p className="row soft">
          {link.title && (
            <bdi className="clip" title={link.title}>
              {link.title}
            </bdi>
          )}
          <a className="clip" href={link.long_url} title={link.long_url} target="_blank" rel="noreferrer">
            {withoutScheme(link.long_url)}
          </a>
        </p>
        {link.block_reason && <small className="alarm">It does not redirect: {link.block_reason}</small>}
      </div>
      <div className="tags">
        {link.tags.slice(0, 3).map((tag) => (
          <button
            key={tag}
            type="button"
            className="badge"
            title={`Show links with the tag ${tag}`}
            onClick={() => filterBy(tag)}
          >
            <span className="clip">{tag}</span>
          </button>
        ))}
        {link.tags.length > 3 && <small title={link.tags.slice(3).join(', ')}>+{link.tags.length - 3}</small>}
      </div>
      <Time at={link.created_at} />
      <Anchor
        href={reportOf(link)}
        className="clicks"
        aria-label={`${total === null ? 'Clicks' : count(total, 'click')} on ${name}`}
      >
        <Sparkline values={link.recent_clicks ?? []} />
        {total === null ? '–' : number(total)}
      </Anchor>
      <ActionMenu label={`Actions for ${name}`} actions={actions} />
    </li>
  );
}

function Traits({ link: { has_password, expires_at, max_clicks, rules, variants } }: { link: Link }): ReactNode {
  const traits: [LucideIcon, string | false][] = [
    [Lock, has_password && 'Has a password'],
    [Clock, expires_at !== null && `Expiry: ${new Date(expires_at).toLocaleString()}`],
    [Gauge, max_clicks !== null && `Limited to ${count(max_clicks, 'click')}`],
    [Route, rules.length > 0 && count(rules.length, 'rule')],
    [Split, variants.length > 0 && count(variants.length, 'variant')],
  ];
  return traits.map(
    ([Icon, text]) =>
      text && (
        <span key={text} className="trait" role="img" aria-label={text} title={text}>
          <Icon />
        </span>
      ),
  );
}
