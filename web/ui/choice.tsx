import type { ComponentProps, ReactNode } from 'react';
import { useChoices } from './query-string';

export function Choice(props: { name: string; label: string; none?: string; options: [string, string][] }): ReactNode {
  const [{ name, label, none, options }, [choices, choose]] = [props, useChoices()];
  const chosen = choices[name];
  return (
    <select aria-label={label} value={chosen ?? ''} onChange={({ target }) => choose({ [name]: target.value })}>
      {none && <option value="">{none}</option>}
      {chosen && !options.some(([value]) => value === chosen) && <option>{chosen}</option>}
      {options.map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
}

/** Typing replaces the address, so that going back does not pass through every letter. */
export function SearchBox({
  name,
  label,
  ...input
}: { name: string; label: string } & ComponentProps<'input'>): ReactNode {
  const [choices, choose] = useChoices();
  return (
    <input
      type="search"
      aria-label={label}
      value={choices[name] ?? ''}
      onChange={({ target }) => choose({ [name]: target.value }, true)}
      {...input}
    />
  );
}
