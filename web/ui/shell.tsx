import { CircleUser } from 'lucide-react';
import { Suspense, type ComponentType, type ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { useAccount } from '../account/gate';
import { signOut } from '../account/session';
import icon from '../icon.svg';
import { Boundary } from './boundary';
import { ActionMenu } from './menu';
import { Empty, Loading } from './states';
import { complain } from './toasts';

interface Place {
  path: string;
  name: string;
  component: ComponentType;
}

export function Shell({ places, area }: { places: Place[]; area?: string }): ReactNode {
  const [[location], { email }] = [useLocation(), useAccount()];
  const here = places.find(({ path }) => path === `/${location.split('/')[1] ?? ''}`);
  const actions = [
    { name: 'API documentation', run: () => void open(area ? '/internal/docs' : '/api/docs') },
    { name: 'Sign out', run: () => void signOut().catch(complain) },
  ];
  return (
    <>
      <title>{`${here?.name ?? 'Not found'} · Kurz`}</title>
      <a className="skip button" href="#content">
        Skip to the content
      </a>
      <header className="top">
        <div>
          <Link href="/" className="brand">
            <img src={icon} alt="" /> Kurz {area && <span className="badge">{area}</span>}
          </Link>
          <nav aria-label="Main">
            {places.map((place) => (
              <Link key={place.path} href={place.path} aria-current={place === here && 'page'}>
                {place.name}
              </Link>
            ))}
          </nav>
          <ActionMenu label="Account" heading={email} icon={<CircleUser />} actions={actions} />
        </div>
      </header>
      <main id="content" className="stack">
        <Boundary key={here?.path}>
          <Suspense fallback={<Loading />}>
            {here ? <here.component /> : <Empty title="There is no such page">Choose one above.</Empty>}
          </Suspense>
        </Boundary>
      </main>
    </>
  );
}
