import type { ReactNode } from 'react';
import { NewPassword } from '../account/entrance';
import { useAccount } from '../account/gate';
import { readAccount, signIn } from '../account/session';
import { addressOf, api, ok } from '../api/client';
import { setAccount } from '../api/queries';
import { Card } from '../ui/card';
import { DownloadLink } from '../ui/download-link';
import { TextField } from '../ui/field';
import type { Values } from '../ui/form';
import { FormModal } from '../ui/form-modal';
import { useModal } from '../ui/modal';
import { announce } from '../ui/toasts';

export function Account(): ReactNode {
  const [{ user_id, email, role, tier, has_password }, [modal, show]] = [useAccount(), useModal()];

  // A new password ends every session, this one too.
  const setPassword = async ({ text }: Values): Promise<void> => {
    const body = { password: text('password'), current_password: has_password ? text('current_password') : undefined };
    await ok(api.PUT('/api/v1/me/password', { body }));
    await signIn(email, body.password);
    announce('The password is set, and other browsers are signed out');
  };
  const remove = async ({ text }: Values): Promise<void> => {
    if (text('email').trim().toLowerCase() !== email.toLowerCase()) throw new Error(`email must be ${email}`);
    // The session may by now be someone else's, from another tab.
    if ((await readAccount())?.user_id !== user_id) return;
    await ok(api.DELETE('/api/v1/me'));
    announce('Your account is being erased');
    setAccount(null);
  };
  const askForPassword = (): void =>
    show((close) => (
      <FormModal title="Set your password" verb="Save" action={setPassword} close={close}>
        {has_password && (
          <TextField name="current_password" label="Current password" type="password" autoComplete="current-password" />
        )}
        <NewPassword />
      </FormModal>
    ));
  const askToDelete = (): void =>
    show((close) => (
      <FormModal title="Delete your account?" verb="Delete everything" isDangerous action={remove} close={close}>
        <p>
          All your links stop redirecting, printed ones too, and they and their clicks are erased. This cannot be
          undone.
        </p>
        <TextField name="email" label="Type your email address to confirm" subject="It" autoCapitalize="off" />
      </FormModal>
    ));

  return (
    <>
      <Card
        title={email}
        about={`Role: ${role}. Tier: ${tier}.`}
        action={
          <button type="button" onClick={askForPassword}>
            {has_password ? 'Change password' : 'Set a password'}
          </button>
        }
      />
      <Card
        title="Your data"
        about="Everything that Kurz holds about you, with your links and their clicks, as JSON Lines."
        action={<DownloadLink href={addressOf('/api/v1/me/export')}>Download</DownloadLink>}
      />
      <Card
        title="Delete your account"
        about="With all its links and clicks, for good."
        action={
          <button type="button" className="alarm" onClick={askToDelete}>
            Delete account
          </button>
        }
      />
      {modal}
    </>
  );
}
