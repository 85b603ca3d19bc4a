// Fails over a replica set that has no majority, and adds the removed members back afterwards.
const TERMS_TO_SKIP = 1000;

// Reports one member's last oplog entry, and which members of its configuration it can reach.
function standing(request) {
  const admin = connect(request.member);
  const hello = run(admin, {hello: 1});
  if (hello.arbiterOnly) return {state: 'ARBITER', host: hello.me};
  const status = run(admin, {replSetGetStatus: 1});
  const entries = run(admin, {replSetGetConfig: 1}).config.members.map(entry => [entry.host, EJSON.stringify(entry)]);
  return {...membership(admin), last: optime(status.optimes.appliedOpTime), entries: Object.fromEntries(entries)};
}

// The lost members may have held elections of their own. When they come back, a later term would let their configuration and oplog replace
// the new primary's. No public command sets the term, so this asks for a vote as a member would, which needs the key file's login.
function skipTerms(address, config, status) {
  const [key] = keysIn(keyFileText());
  const admin = key ? open(address, 5, keyLogin(key)) : connect(address);
  const last = {ts: status.optimes.appliedOpTime.ts, t: Long.fromNumber(Number(status.optimes.appliedOpTime.t))};
  run(admin, {
    replSetRequestVotes: 1, setName: config._id, dryRun: true, term: Long.fromNumber(Number(status.term) + TERMS_TO_SKIP),
    candidateIndex: Long.fromNumber(0), configVersion: Long.fromNumber(config.version), configTerm: Long.fromNumber(Number(config.term ?? -1)),
    lastWrittenOpTime: last, lastAppliedOpTime: last,
  });
  if (key) admin.getMongo().close();
}

// Removes the hosts in request.remove from the configuration, and has request.candidate stand for election before request.rivals can.
function forceReconfig(request) {
  const candidate = connect(request.candidate, 15);
  const rivals = request.rivals.map(address => connect(address));
  const config = run(candidate, {replSetGetConfig: 1}).config;
  const members = config.members.filter(member => !request.remove.includes(member.host));
  rivals.forEach(rival => attempt(() => run(rival, {replSetFreeze: FROZEN_SECONDS})));
  if (members.length < config.members.length) {
    attempt(() => skipTerms(request.candidate, config, run(candidate, {replSetGetStatus: 1})));
    run(candidate, {replSetReconfig: {...config, members}, force: true}, 14);
  }
  thaw(candidate);
  if (attempt(() => run(candidate, {replSetStepUp: 1}, 14))) rivals.forEach(thaw);
}

// Adds a removed member back as it was. MongoDB withholds its vote until it has caught up, but adds an arbiter only once that is running.
function readmit(request) {
  const primary = connect(request.primary, 30);
  const entry = EJSON.parse(request.entry);
  const config = run(primary, {replSetGetConfig: 1}).config;
  if (config.members.some(member => member.host === entry.host)) return;
  if (config.members.some(member => member._id === entry._id)) entry._id = Math.max(...config.members.map(member => member._id)) + 1;
  const add = () => run(primary, {replSetReconfig: {...config, members: [...config.members, entry], version: config.version + 1}}, 20);
  if (entry.arbiterOnly) attempt(add);
  else add();
}
