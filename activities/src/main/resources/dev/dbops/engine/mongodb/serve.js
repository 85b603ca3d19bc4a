// The main loop: reads one JSON request per line of stdin, prints one reply line for each, and exits when idle.
const JOBS = {
  LOOK: look, DATABASES: databases, HISTORY: history, NEXT_START: nextStart, TRY_KEY: tryKey, TRY_OUT: tryOut,
  STEP_DOWN: stepDown, FREEZE: freeze, RECONFIG: reconfig, SETTINGS: settings,
  STANDING: standing, FORCE_RECONFIG: forceReconfig, READMIT: readmit,
};
const IDLE_SECONDS = 36;

function reply(line) {
  const {job, request} = JSON.parse(line);
  if (!/^mongo/.test(read(`/proc/${pid}/comm`))) return {noServer: true};
  try {
    const value = withPresentLogin('', () => JOBS[job](request));
    return {value: value ?? {}};
  } catch (failure) {
    disconnect();
    return {error: failure.message, code: Number(failure.code) || 0};
  }
}

(async () => {
  const lines = require('readline').createInterface({input: process.stdin})[Symbol.asyncIterator]();
  for (;;) {
    let timer;
    const next = await Promise.race([lines.next(), new Promise(resolve => timer = setTimeout(resolve, IDLE_SECONDS * 1000))]);
    clearTimeout(timer);
    if (!next?.value) return;
    print('dbops:' + JSON.stringify(reply(next.value)));
  }
})().then(() => quit());
