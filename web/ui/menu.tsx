import { Menu } from '@base-ui/react/menu';
import { Ellipsis } from 'lucide-react';
import type { ReactNode } from 'react';

interface Action {
  name: string;
  run: () => void;
  isDangerous?: boolean;
}

interface Props {
  label: string;
  heading?: string;
  icon?: ReactNode;
  actions: (Action | false)[];
}

export function ActionMenu({ label, heading, icon = <Ellipsis />, actions }: Props): ReactNode {
  return (
    <Menu.Root>
      <Menu.Trigger className="icon" aria-label={label}>
        {icon}
      </Menu.Trigger>
      <Menu.Portal>
        <Menu.Positioner align="end" sideOffset={4} className="floating">
          <Menu.Popup className="menu">
            <Menu.Group>
              {heading && <Menu.GroupLabel className="soft">{heading}</Menu.GroupLabel>}
              {actions
                .filter((action) => action !== false)
                .map(({ name, run, isDangerous }) => (
                  <Menu.Item key={name} onClick={run} className={isDangerous ? 'alarm' : undefined}>
                    {name}
                  </Menu.Item>
                ))}
            </Menu.Group>
          </Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
  );
}
