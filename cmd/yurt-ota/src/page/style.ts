export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f4f5f7; --card: #fff; --line: #dfe2e8; --text: #191d24; --quiet: #596170;
  --accent: #1d5bd6; --on-accent: #fff; --good: #17713d; --bad: #b3261e; --notice: #fff3d1; --notice-line: #dfb64a;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #111419; --card: #1b2028; --line: #323945; --text: #e9ecf1; --quiet: #a0a9b8;
    --accent: #8ab4ff; --on-accent: #0c1a33; --good: #6fd398; --bad: #ff9c94; --notice: #382e12; --notice-line: #806722;
  }
}
* { box-sizing: border-box; margin: 0; }
[hidden] { display: none !important; }
body { background: var(--page); color: var(--text); font: 1rem/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }
main { max-width: 46rem; margin: auto; padding: clamp(1.25rem, 5vw, 3rem) 1rem; }
h1 { font-size: 1.75rem; line-height: 1.25; letter-spacing: -0.02em; }
h2 { margin: 1.75rem 0 0.5rem; font-size: 0.875rem; font-weight: 600; color: var(--quiet); }
h3, label { font-size: 1.0625rem; font-weight: 600; }
#device { min-height: 1.45em; font-weight: 600; color: var(--accent); }
#summary { margin-top: 0.25rem; color: var(--quiet); }
.quiet, .problem { font-size: 0.875rem; color: var(--quiet); }
.problem { color: var(--bad); }
.notice:not(:empty) {
  margin-top: 1.25rem; padding: 0.875rem 1.25rem; font-size: 0.9375rem; white-space: pre-line;
  background: var(--notice); border: 1px solid var(--notice-line); border-radius: 0.75rem;
}
.card { padding: 0; background: var(--card); border: 1px solid var(--line); border-radius: 0.75rem; list-style: none; }

li { display: flex; flex-wrap: wrap; align-items: center; column-gap: 1rem; padding: 1rem 1.25rem; }
li + li { border-top: 1px solid var(--line); }
.about { flex: 1 1 55%; }
.state { position: relative; align-self: start; font-size: 0.875rem; line-height: 1.75; font-weight: 600; color: var(--accent); }
.state::before {
  content: ''; display: inline-block; width: 0.5rem; height: 0.5rem; margin: 0 0.5rem 0.0625rem 0;
  border-radius: 50%; background: currentColor;
}
[data-tone='good'] .state { color: var(--good); }
[data-tone='bad'] .state { color: var(--bad); }
.subject { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); white-space: nowrap; }
.hint { flex: 1 1 45%; min-width: min(100%, 14rem); }
.hint:empty, .actions:not(:has(button:not([hidden]))) { display: none; }
.hint, .actions, .field, .problem:not(:empty) { margin-top: 0.75rem; }
.problem { flex-basis: 100%; }
.actions, .field { display: flex; gap: 0.5rem; }

progress {
  appearance: none; flex-basis: 100%; height: 0.375rem; margin-top: 0.875rem; border: 0; border-radius: 1rem;
  background: linear-gradient(var(--accent) 0 0) 50% / 35% no-repeat var(--line);
}
progress::-webkit-progress-bar { background: none; }
progress::-moz-progress-bar { background: none; }
@media (prefers-reduced-motion: no-preference) { progress { animation: sweep 1.4s ease-in-out infinite; } }
@keyframes sweep { from { background-position: -55%; } to { background-position: 155%; } }

button, input {
  min-height: 2.75rem; padding: 0 1.125rem; font: inherit; color: inherit;
  background: none; border: 1px solid var(--quiet); border-radius: 0.5rem;
}
button { font-size: 0.9375rem; font-weight: 600; white-space: nowrap; cursor: pointer; }
button.primary { color: var(--on-accent); background: var(--accent); border-color: var(--accent); }
button[aria-disabled='true'] { opacity: 0.45; cursor: not-allowed; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
li:focus-visible { outline-offset: -2px; border-radius: 0.75rem; }
form.card { margin-top: 1.5rem; padding: 1.25rem; }
input { flex: 1; min-width: 0; }
@media (max-width: 30rem) {
  .about, .actions { flex-basis: 100%; }
  .actions button { flex: 1; }
  .state { margin-top: 0.25rem; }
}
`;
