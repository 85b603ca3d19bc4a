// Asks each of request.pods for its own state. One mongosh asks them all.

// The age of the first entry that the member lacks. The gap between two last entries would count idle time too.
function lag(admin, status, peer) {
  const primary = status.members.find(each => each.state === 1);
  const gap = primary && peer.optimeDate ? (primary.optimeDate - peer.optimeDate) / 1000 : 0;
  const next = gap > 1 && primary.self && peer.state === 2 && attempt(() => admin.getSiblingDB('local').runCommand(
    {find: 'oplog.rs', filter: {ts: {$gt: peer.optime.ts}}, projection: {wall: 1}, limit: 1, maxTimeMS: 2000}).cursor.firstBatch[0]);
  return Math.floor(next ? (status.date - next.wall) / 1000 : gap);
}

function membership(admin) {
  const status = admin.runCommand({replSetGetStatus: 1});
  const self = status.members.find(each => each.self);
  const seats = admin.runCommand({replSetGetConfig: 1}).config.members.map(member => {
    const peer = status.members.find(each => each.name === member.host) ?? {};
    return {
      host: member.host, votes: member.votes, priority: member.priority, hidden: member.hidden, arbiter: member.arbiterOnly,
      delaySeconds: Number(member.secondaryDelaySecs ?? 0), state: peer.health ? peer.stateStr : 'DOWN', lagSeconds: lag(admin, status, peer),
    };
  });
  return {
    state: self.stateStr, host: self.name, remark: self.infoMessage, seats, countedVotes: status.votingMembersCount,
    copiedBytes: Number(status.initialSyncStatus?.approxTotalBytesCopied ?? 0),
    bytesToCopy: Number(status.initialSyncStatus?.approxTotalDataSize ?? 0),
  };
}

function writes(admin) {
  const concern = attempt(() => admin.runCommand({getDefaultRWConcern: 1, inMemory: true})) ?? {};
  return {
    writable: admin.runCommand({hello: 1}).isWritablePrimary,
    locked: admin.runCommand({currentOp: 1, $ownOps: true, active: false}).fsyncLock === true,
    usersBlocked: admin.runCommand({serverStatus: 1, metrics: 0, wiredTiger: 0}).repl?.userWriteBlockMode === 2,
    concern: String(concern.defaultWriteConcern?.w ?? 1), concernImplicit: concern.defaultWriteConcernSource === 'implicit',
  };
}

// The driver never logs in to an arbiter, so the rest is asked of a member that the arbiter knows.
function arbiter(hello) {
  const others = hello.primary ? [hello.primary] : hello.hosts;
  let view;
  for (const host of others) view = view ?? attempt(() => ask(host));
  return view?.state === 'SHARDED' ? view : {state: 'ARBITER', host: hello.me, seats: view?.seats ?? []};
}

function ask(address) {
  const admin = connect(address);
  const hello = admin.runCommand({hello: 1});
  if (hello.msg === 'isdbgrid') return {state: 'SHARDED'};
  if (!hello.setName && !hello.isreplicaset) return {state: 'STANDALONE'};
  if (hello.arbiterOnly) return arbiter(hello);
  const options = admin.runCommand({getCmdLineOpts: 1}).parsed;
  if (options.sharding?.clusterRole) return {state: 'SHARDED'};
  const directory = options.storage?.dbPath ?? '/data/db';
  try {
    const member = {directory, ...membership(admin)};
    return member.state !== 'PRIMARY' ? member : {...member, writes: writes(admin),
      compatibility: admin.runCommand({getParameter: 1, featureCompatibilityVersion: 1}).featureCompatibilityVersion.version};
  } catch (failure) {
    if (failure.code === 93 || failure.code === 94) return {directory, state: failure.code === 93 ? 'REMOVED' : 'STARTUP'};
    throw failure;
  }
}

const look = request => ({
  nodes: Object.entries(request.pods).map(([pod, address]) => {
    try {
      return {pod, ...ask(address)};
    } catch (failure) {
      disconnect(address + ' ');
      return {pod, state: failure.code === 13 ? 'UNASKABLE' : 'SILENT', remark: failure.message};
    }
  }),
});
