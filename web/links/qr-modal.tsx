import { useState, type ReactNode } from 'react';
import { addressOf, type Link } from '../api/client';
import { TextField } from '../ui/field';
import { Modal } from '../ui/modal';
import { useSettled } from '../ui/use-settled';

export function QrModal({ link, close }: { link: Link; close: () => void }): ReactNode {
  const [colours, setColours] = useState({ color: '#000000', background: '#ffffff' });
  const [refused, setRefused] = useState<string>();
  const { color, background } = useSettled(colours);
  const image = (format: string, size: number): string =>
    addressOf(
      '/api/v1/links/{code}/qr',
      { domain: link.domain, format, size, color: color.slice(1), background: background.slice(1) },
      link.short_code,
    );
  const shown = image('svg', 512);
  return (
    <Modal title="QR code" close={close} focus="a">
      <div className="stack">
        {refused === shown ? (
          <p className="notice alarm" role="alert">
            No code could be drawn. Try colours that differ more.
          </p>
        ) : (
          <img className="qr" src={shown} alt={`QR code of ${link.short_url}`} onError={() => setRefused(shown)} />
        )}
        <div className="columns narrow">
          <TextField
            name="color"
            label="Colour"
            type="color"
            value={colours.color}
            onChange={({ target }) => setColours({ ...colours, color: target.value })}
          />
          <TextField
            name="background"
            label="Background"
            type="color"
            value={colours.background}
            onChange={({ target }) => setColours({ ...colours, background: target.value })}
          />
        </div>
        <footer>
          {['svg', 'png'].map((format) => (
            <a key={format} className="button" href={image(format, 1024)} download={`${link.short_code}.${format}`}>
              Download {format.toUpperCase()}
            </a>
          ))}
        </footer>
      </div>
    </Modal>
  );
}
