// Reports the status of each of request.pods, from a single mongosh.

// Returns a member's lag: the age of the first oplog entry that it lacks. Comparing last entries would count idle time as lag.
function lag(admin, status, peer) {
  const primary = status.members.find(each => each.state === 1);
  const gap = primary && peer.optimeDate ? (primary.optimeDate - peer.optimeDate) / 1000 : 0;
  const next = gap > 1 && primary.self && peer.state === 2 && attempt(() => oplogEntry(admin, {filter: {ts: {$gt: peer.optime.ts}}}, 2));
  return Math.floor(next ? (status.date - next.wall) / 1000 : gap);
}

function membership(admin) {
  const status = run(admin, {replSetGetStatus: 1});
  const self = status.members.find(each => each.self);
  const seats = run(admin, {replSetGetConfig: 1}).config.members.map(member => {
    const peer = status.members.find(each => each.name === member.host) ?? {};
    return {
      host: member.host, votes: member.votes, priority: member.priority, hidden: member.hidden, arbiter: member.arbiterOnly,
      delaySeconds: Number(member.secondaryDelaySecs ?? 0), state: peer.health ? peer.stateStr : 'DOWN', lagSeconds: lag(admin, status, peer),
      hasOtherKey: peer.authenticated === false,
    };
  });
  return {
    state: self.stateStr, host: self.name, remark: self.infoMessage, seats, countedVotes: status.votingMembersCount,
    uncommitted: String(status.optimes?.appliedOpTime?.ts) !== String(status.optimes?.lastCommittedOpTime?.ts),
    copiedBytes: Number(status.initialSyncStatus?.approxTotalBytesCopied ?? 0),
    bytesToCopy: Number(status.initialSyncStatus?.approxTotalDataSize ?? 0),
  };
}

function writes(admin) {
  const concern = attempt(() => run(admin, {getDefaultRWConcern: 1, inMemory: true})) ?? {};
  return {
    writable: run(admin, {hello: 1}).isWritablePrimary,
    locked: run(admin, {currentOp: 1, $ownOps: true, active: false}).fsyncLock === true,
    usersBlocked: run(admin, {serverStatus: 1, metrics: 0, wiredTiger: 0}).repl?.userWriteBlockMode === 2,
    concern: String(concern.defaultWriteConcern?.w ?? 1), concernImplicit: concern.defaultWriteConcernSource === 'implicit',
  };
}

// Returns an arbiter's status. The driver never logs in to an arbiter, so the replica set's configuration comes from another member.
function arbiter(hello) {
  const others = hello.primary ? [hello.primary] : hello.hosts;
  let view;
  for (const host of others) view = view ?? attempt(() => ask(host));
  return view?.state === 'SHARDED' ? view : {state: 'ARBITER', host: hello.me, seats: view?.seats ?? []};
}

function ask(address) {
  const admin = connect(address);
  const hello = run(admin, {hello: 1});
  if (hello.msg === 'isdbgrid') return {state: 'ROUTER'};
  if (hello.arbiterOnly) return arbiter(hello);
  const options = run(admin, {getCmdLineOpts: 1}).parsed;
  const server = {
    launch: launchOf(options),
    compatibility: attempt(() => run(admin, {getParameter: 1, featureCompatibilityVersion: 1}))?.featureCompatibilityVersion?.version,
  };
  if (options.sharding?.clusterRole) return {...server, state: 'SHARDED'};
  if (!hello.setName && !hello.isreplicaset) {
    return {...server, state: 'STANDALONE', version: run(admin, {buildInfo: 1}).version, writes: attempt(() => writes(admin))};
  }
  try {
    const member = {...server, ...membership(admin)};
    return member.state === 'PRIMARY' ? {...member, writes: writes(admin)} : member;
  } catch (failure) {
    if (failure.code === 93 || failure.code === 94) return {...server, state: failure.code === 93 ? 'REMOVED' : 'STARTUP'};
    throw failure;
  }
}

const look = request => ({nodes: eachOf(request.pods, ask, denied => ({state: denied ? 'UNASKABLE' : 'SILENT'}))});

const databases = request => ({
  names: run(connect(request.member), {listDatabases: 1, nameOnly: true}).databases.map(each => each.name),
});
