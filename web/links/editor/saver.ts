import { api, ApiError, named, ok, type Link } from '../../api/client';
import { announce } from '../../ui/toasts';
import { draftOf, toChanges, type Draft } from './draft';

/** Stops once at a change that someone else has made meanwhile. */
export function saverFor(link: Link): (draft: Draft) => Promise<void> {
  let { version } = link;
  return async (draft) => {
    const params = { ...named(link), header: { 'If-Match': `"${version}"` } };
    try {
      await ok(api.PATCH('/api/v1/links/{code}', { params, body: toChanges(draftOf(link), draft) }));
    } catch (cause) {
      if (!(cause instanceof ApiError && cause.status === 412)) throw cause;
      ({ version } = await ok(api.GET('/api/v1/links/{code}', { params: named(link) })));
      throw new Error(
        'This link has been changed since you opened it. Save again to set the fields that you touched, or cancel to see the change.',
        { cause },
      );
    }
    announce('Saved');
  };
}
