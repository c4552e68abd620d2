import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { api, ok, type Schemas } from './client';

export function useDomains(): UseQueryResult<Schemas['Domains']> {
  return useQuery({ queryKey: ['domains'], queryFn: () => ok(api.GET('/api/v1/domains')) });
}

/** Those on which links can be made. */
export function useActiveDomains(): Schemas['Domain'][] {
  return useDomains().data?.domains.filter(({ status }) => status === 'active') ?? [];
}

export function useTags(): string[] {
  const { data } = useQuery({
    queryKey: ['indexed', 'tags'],
    queryFn: () => ok(api.GET('/api/v1/tags')),
    staleTime: 60_000,
  });
  return data?.tags.slice(0, 500).map(({ tag }) => tag) ?? [];
}
