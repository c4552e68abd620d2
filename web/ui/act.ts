import { useMutation } from '@tanstack/react-query';
import { announce, complain } from './toasts';

type Act = (call: () => Promise<unknown>, success: string) => void;

/** For a change that has no form: says how it went. */
export function useAct(): Act {
  const { mutate } = useMutation({
    mutationFn: ([call]: Parameters<Act>) => call(),
    onSuccess: (_answer, [, success]) => announce(success),
    onError: complain,
  });
  return (...change) => mutate(change);
}
