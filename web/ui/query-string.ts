import { navigate, useSearch } from 'wouter/use-browser-location';

export type Choices = Partial<Record<string, string>>;

/** What is chosen on a page lives in its address, so that it can be bookmarked and gone back from. */
export function useChoices(): [Choices, (changes: Choices, replace?: boolean) => void] {
  // The router's own reading would decode each value twice.
  const parameters = new URLSearchParams(useSearch());
  const choose = (changes: Choices, replace = false): void => {
    const chosen = Object.entries({ ...Object.fromEntries(parameters), ...changes });
    const query = new URLSearchParams(chosen.filter((entry): entry is [string, string] => Boolean(entry[1])));
    navigate(query.size > 0 ? `?${query.toString()}` : location.pathname, { replace });
  };
  return [Object.fromEntries([...parameters].filter(([, value]) => value)), choose];
}
