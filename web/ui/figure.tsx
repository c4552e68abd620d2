import type { ReactNode } from 'react';
import { number } from './format';

export function Figure({ name, value, about }: { name: string; value: number; about?: string }): ReactNode {
  return (
    <div title={about}>
      <dt>{name}</dt>
      <dd>{number(value)}</dd>
    </div>
  );
}
