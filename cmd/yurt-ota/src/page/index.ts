import { createHash } from 'node:crypto';
import { MARKUP } from './markup.ts';
import { runPage } from './script.ts';
import { STYLE } from './style.ts';
import { WORDING } from './wording.ts';

const SCRIPT = `(${runPage.toString()})(${JSON.stringify(WORDING)});`;

const digestOf = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

const POLICY = [
  "default-src 'none'",
  `script-src ${digestOf(SCRIPT)}`,
  `style-src ${digestOf(STYLE)}`,
  "connect-src 'self'",
  'img-src data:',
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
];

const BODY = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Software updates</title>
<link rel="icon" href="data:,">
<style>${STYLE}</style>
</head>
<body>${MARKUP}<script type="module">${SCRIPT}</script></body>
</html>
`;

/** The owner's page. It is the same on every device and holds no data, so it needs no access code. */
export function answerPage(pathname: string): { body: string; headers: Record<string, string> } | undefined {
  if (pathname !== '/') return undefined;
  return {
    body: BODY,
    headers: {
      'content-type': 'text/html; charset=utf-8',
      'content-security-policy': POLICY.join('; '),
      'cache-control': 'no-store',
      'referrer-policy': 'same-origin',
      'x-content-type-options': 'nosniff',
    },
  };
}
