import { solveChallenge, type Challenge } from 'altcha-lib';
import { deriveKey } from 'altcha-lib/algorithms/web/pbkdf2';
import { api, ok } from '../api/client';

interface Captcha {
  /** Gives a solution that has not been used. */
  take(): Promise<string>;
}

/** Turnstile, hCaptcha and reCAPTCHA's checkbox share this interface. */
interface Widgets {
  render(place: HTMLElement, options: { sitekey: string | undefined }): string;
  getResponse(id: string): string | undefined;
  reset(id: string): void;
}

const GLOBALS: Record<string, string> = { turnstile: 'turnstile', hcaptcha: 'hcaptcha', recaptcha: 'grecaptcha' };
/** Half of a challenge's life. */
const FRESH_FOR = 5 * 60_000;

export function prepareCaptcha(input: HTMLElement, widget: HTMLElement | null): Captcha {
  return widget ? hosted(widget) : proofOfWork(input);
}

/** The work starts with the first key, so that it is done by the time that the person is. */
function proofOfWork(input: HTMLElement): Captcha {
  let ahead: { solution: Promise<string>; since: number } | undefined;
  const begin = (): Promise<string> => {
    if (!ahead || Date.now() - ahead.since > FRESH_FOR) ahead = { solution: solve(), since: Date.now() };
    return ahead.solution;
  };
  input.addEventListener('input', () => void begin().catch(() => undefined));
  return { take: () => begin().finally(() => (ahead = undefined)) };
}

async function solve(): Promise<string> {
  if (!isSecureContext) throw new Error('This form works only over HTTPS.');
  const { parameters, signature } = await ok(api.GET('/api/v1/captcha'));
  const challenge = { parameters, signature } as unknown as Challenge;
  return btoa(JSON.stringify({ challenge, solution: await solveChallenge({ challenge, deriveKey }) }));
}

function hosted(place: HTMLElement): Captcha {
  const shown = show(place);
  shown.catch(() => undefined);
  return {
    async take() {
      const [widgets, id] = await shown;
      const solution = widgets.getResponse(id);
      if (!solution) throw new Error('Solve the CAPTCHA first.');
      widgets.reset(id);
      return solution;
    },
  };
}

async function show(place: HTMLElement): Promise<[Widgets, string]> {
  const { provider, site_key: sitekey } = await ok(api.GET('/api/v1/captcha'));
  await new Promise((captchaLoaded, reject) => {
    Object.assign(window, { captchaLoaded });
    const src = `${place.dataset.script ?? ''}?render=explicit&onload=captchaLoaded`;
    const onerror = (): void => reject(new Error('The CAPTCHA could not be loaded.'));
    document.head.append(Object.assign(document.createElement('script'), { src, onerror }));
  });
  const widgets = Reflect.get(window, GLOBALS[provider] ?? provider) as Widgets;
  return [widgets, widgets.render(place, { sitekey })];
}
