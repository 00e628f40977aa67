// Loaded into an app's main process with `electron -r`, so that a launch is timed without a debugger attached.
// It gives each page the script named by BENCH_PRELOAD, and prints what the page logs.
const { app } = require('electron');

app.on('session-created', (session) => {
  session.registerPreloadScript({ type: 'frame', filePath: process.env.BENCH_PRELOAD });
});
app.on('web-contents-created', (_event, contents) => {
  contents.on('console-message', ({ message }) => console.log(message));
});
