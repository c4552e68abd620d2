import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { api, ok } from '../api/client';
import { TextField } from '../ui/field';
import { Form, Submit, type Values } from '../ui/form';
import { announce } from '../ui/toasts';
import { Entrance, NewPassword } from './entrance';
import { signIn } from './session';

export function SignInPage({ isInternal, notice }: { isInternal: boolean; notice?: string }): ReactNode {
  const [hasKeyOnly, setHasKeyOnly] = useState(false);
  const { data: methods } = useQuery({
    queryKey: ['sign-in methods'],
    queryFn: () => ok(api.GET('/api/v1/session/methods')),
    // The provider sends people back to the public port.
    enabled: !isInternal,
  });
  const change = (
    <button type="button" className="plain" onClick={() => setHasKeyOnly(!hasKeyOnly)}>
      {hasKeyOnly ? 'Back to signing in' : 'No password yet? Set one with your API key'}
    </button>
  );
  if (hasKeyOnly)
    return (
      <Entrance key="key" title="Set a password">
        <Form action={setPasswordByKey}>
          <TextField name="key" label="API key" hint="The one that you were given with your account." autoFocus />
          <NewPassword />
          <Submit>Set it and sign in</Submit>
        </Form>
        {change}
      </Entrance>
    );
  return (
    <Entrance title={isInternal ? 'Sign in to moderate' : 'Sign in to Kurz'}>
      {notice && <p className="notice">{notice}</p>}
      <Form action={({ text }) => signIn(text('email').trim(), text('password'))}>
        <TextField name="email" label="Email" type="email" autoComplete="username" autoFocus />
        <TextField name="password" label="Password" type="password" autoComplete="current-password" />
        <Submit>Sign in</Submit>
      </Form>
      {methods?.openid_connect && (
        <a className="button" href="/api/v1/session/oidc">
          Sign in with your organisation
        </a>
      )}
      {change}
    </Entrance>
  );
}

async function setPasswordByKey({ text }: Values): Promise<void> {
  const [key, password] = [text('key').trim(), text('password')];
  if (!/^[!-~]+$/.test(key)) throw new Error('key is missing, or has a character that no key has');
  const headers = { Authorization: `Bearer ${key}` };
  const { email, has_password } = await ok(api.GET('/api/v1/me', { headers }));
  if (has_password) throw new Error(`${email} has a password. If it is lost, ask an admin for a new key.`);
  await ok(api.PUT('/api/v1/me/password', { headers, body: { password } }));
  await signIn(email, password);
  announce(`From now on, sign in as ${email}`);
}
