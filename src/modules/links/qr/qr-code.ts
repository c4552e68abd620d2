import { encode as encodePng } from 'fast-png';
import { encode } from 'uqr';
import { invalid } from '../../../common/problem.js';

interface QrStyle {
  /** The side, in pixels. */
  readonly size: number;
  /** Six hexadecimal digits each. */
  readonly color: string;
  readonly background: string;
}

/** The quiet zone that the standard asks for. */
const BORDER = 4;
const MIN_CONTRAST = 3;

function modulesOf(text: string, { color, background }: QrStyle): boolean[][] {
  const [ink, paper] = [luminance(color) + 0.05, luminance(background) + 0.05];
  if (Math.max(ink / paper, paper / ink) < MIN_CONTRAST)
    throw invalid(`color and background are too alike to be scanned: their contrast must be ${MIN_CONTRAST}:1`);
  return encode(text, { ecc: 'M', border: BORDER }).data;
}

/** One path, since separate squares would show hairlines between them. */
export function qrSvg(text: string, style: QrStyle): string {
  const rows = modulesOf(text, style);
  const path = rows.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : ''))).join('');
  const [{ size, color, background }, side] = [style, rows.length];
  return (
    `<svg xmlns="http://www.w3.org/2000/svg" width="${size}" height="${size}" viewBox="0 0 ${side} ${side}" shape-rendering="crispEdges">` +
    `<rect width="${side}" height="${side}" fill="#${background}"/><path fill="#${color}" d="${path}"/></svg>\n`
  );
}

/** Each module is a whole number of pixels, and what is left over widens the border. */
export function qrPng(text: string, style: QrStyle): Buffer {
  const [rows, { size }] = [modulesOf(text, style), style];
  const scale = Math.floor(size / rows.length);
  if (scale === 0) throw invalid(`size must be at least ${rows.length} for this link`);
  const [margin, lineBytes] = [(size - scale * rows.length) >> 1, Math.ceil(size / 8)];
  const data = new Uint8Array(lineBytes * size);
  rows.forEach((row, y) => {
    const isDark = (x: number): number => Number(row[Math.floor((x - margin) / scale)] ?? false);
    const line = Uint8Array.from({ length: lineBytes }, (_, byte) =>
      [0, 1, 2, 3, 4, 5, 6, 7].reduce((bits, bit) => (bits << 1) | isDark(byte * 8 + bit), 0),
    );
    for (let repeat = 0; repeat < scale; repeat++) data.set(line, (margin + y * scale + repeat) * lineBytes);
  });
  const palette = [channelsOf(style.background), channelsOf(style.color)];
  return Buffer.from(encodePng({ width: size, height: size, data, depth: 1, channels: 1, palette }));
}

function channelsOf(hex: string): number[] {
  return [...Buffer.from(hex, 'hex')];
}

function luminance(hex: string): number {
  const [red = 0, green = 0, blue = 0] = channelsOf(hex).map((channel) => (channel / 255) ** 2.2);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}
