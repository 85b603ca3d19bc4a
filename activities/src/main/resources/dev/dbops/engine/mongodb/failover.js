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

// Adds a removed member back, with no vote until request.follows. Its vote and its priority return in two steps, as MongoDB requires of a set
// with an arbiter. An arbiter always votes, and can be added only once it is running.
function readmit(request) {
  const primary = connect(request.primary, 30);
  const entry = EJSON.parse(request.entry);
  function store(changes, onlyIfAbsent) {
    const config = run(primary, {replSetGetConfig: 1}).config;
    const present = config.members.find(member => member.host === entry.host);
    if (present && (onlyIfAbsent || present.priority === entry.priority && present.votes === entry.votes)) return;
    const ids = config.members.map(member => member._id);
    const _id = present ? present._id : ids.includes(entry._id) ? Math.max(...ids) + 1 : entry._id;
    const members = [...config.members.filter(member => member !== present), {...entry, ...changes, _id}].sort((a, b) => a._id - b._id);
    run(primary, {replSetReconfig: {...config, members, version: config.version + 1}}, 20);
  }
  if (entry.arbiterOnly) {
    attempt(() => store({}, true));
  } else if (request.follows) {
    store({priority: 0});
    store({});
  } else {
    store({votes: 0, priority: 0}, true);
  }
}
