import type { ReactNode } from 'react';
import type { Link } from '../api/client';

export const STATUSES: Record<Link['status'], string> = {
  active: 'Active',
  scheduled: 'Scheduled',
  disabled: 'Disabled',
  expired: 'Expired',
  exhausted: 'Used up',
  blocked: 'Blocked',
};

export function StatusBadge({ link: { status, block_reason } }: { link: Link }): ReactNode {
  if (status === 'active') return null;
  return (
    <span className={status === 'blocked' ? 'badge alarm' : 'badge caution'} title={block_reason ?? undefined}>
      {STATUSES[status]}
    </span>
  );
}
