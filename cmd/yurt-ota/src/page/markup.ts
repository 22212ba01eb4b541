export const MARKUP = `
<main>
  <header>
    <p id="device"></p>
    <h1>Software updates</h1>
    <p id="summary" role="status">Checking for updates…</p>
  </header>
  <noscript><p class="notice">This page needs JavaScript.</p></noscript>
  <p id="notice" class="notice" role="alert"></p>

  <form id="unlock" class="card" hidden>
    <label for="code">Access code</label>
    <p id="code-help" class="quiet">Whoever set up this device can give it to you.</p>
    <div class="field">
      <input id="code" type="password" autocomplete="current-password" required aria-describedby="code-help">
      <button class="primary">Unlock</button>
    </div>
    <p id="code-problem" class="problem" role="alert"></p>
  </form>

  <section id="yours" aria-labelledby="yours-title" hidden>
    <h2 id="yours-title">You choose when these update</h2>
    <ul class="card"></ul>
  </section>
  <section id="others" aria-labelledby="others-title" hidden>
    <h2 id="others-title">Also on this device</h2>
    <ul class="card"></ul>
  </section>
</main>

<template id="app">
  <li tabindex="-1">
    <div class="about">
      <h3></h3>
      <p class="images quiet"></p>
    </div>
    <p class="state" aria-live="polite" aria-atomic="true"><span class="subject"></span><span class="label"></span></p>
    <progress hidden></progress>
    <p class="hint quiet"></p>
    <div class="actions">
      <button type="button" class="download" hidden>Download</button>
      <button type="button" class="update primary" hidden>Update</button>
    </div>
    <p class="problem" role="alert"></p>
  </li>
</template>
`;
