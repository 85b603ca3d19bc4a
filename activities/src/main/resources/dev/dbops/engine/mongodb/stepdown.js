// Switches over. The primary stops taking writes and steps down once a majority has them all, so the next primary has them too.
// The other secondaries get replSetFreeze so that the candidate wins. With no candidate, they stay frozen until the freeze expires.
const FROZEN_SECONDS = 60;
const thaw = member => attempt(() => run(member, {replSetFreeze: 0}));

// Retries replSetStepUp, which fails until the candidate has every write. The first try skips the dry-run election, as MongoDB does.
function elect(candidate) {
  for (let first = true, end = Date.now() + 15000; Date.now() < end; first = false, sleep(20)) {
    if (attempt(() => run(candidate, {replSetStepUp: 1, skipDryRun: first}, 14))) return true;
  }
  return false;
}

function stepDown(request) {
  const primary = connect(request.primary, 20);
  const candidate = request.candidate && connect(request.candidate, 15);
  const rivals = request.rivals.map(address => connect(address));
  if (!run(primary, {hello: 1}).isWritablePrimary) return;
  try {
    if (candidate) run(candidate, {replSetFreeze: 0}); // unfreeze the candidate, in case it stepped down recently
    rivals.forEach(rival => run(rival, {replSetFreeze: FROZEN_SECONDS}));
    run(primary, {replSetStepDown: FROZEN_SECONDS, secondaryCatchUpPeriodSecs: 5}, 19);
  } catch (failure) {
    rivals.forEach(thaw);
    throw failure;
  }
  if (!candidate) return;
  const elected = elect(candidate);
  rivals.forEach(thaw);
  if (!elected || !request.outranks) thaw(primary);
}

// Keeps a secondary from standing for election for a while. Fails if the member is the primary.
function freeze(request) {
  run(connect(request.member), {replSetFreeze: request.seconds});
}
