// Reports the replicaSetId and oplog position of each pod in request.pods. This script never reads users' documents.
const DAY_SECONDS = 86400;

const firstOf = (admin, collection, query, seconds) =>
  run(admin.getSiblingDB('local'), {find: collection, limit: 1, singleBatch: true, ...query}, seconds).cursor.firstBatch[0];
const oplogEntry = (admin, query, seconds) => firstOf(admin, 'oplog.rs', {projection: {ts: 1, t: 1, wall: 1}, ...query}, seconds);
const NEWEST = {sort: {$natural: -1}};
const optime = entry => entry && {seconds: entry.ts.getHighBitsUnsigned(), increment: entry.ts.getLowBitsUnsigned(), term: Number(entry.t ?? -1)};

// Summarises the oplog. lastWrite skips no-ops and session records, which even an idle primary writes, and whose loss is harmless.
function oplog(admin, sought) {
  const last = oplogEntry(admin, NEWEST);
  if (!last) return undefined;
  const recent = {ts: {$gte: Timestamp(optime(last).seconds - DAY_SECONDS, 0)}};
  const write = attempt(() => oplogEntry(admin, {...NEWEST, filter: {...recent, op: {$ne: 'n'}, ns: {$not: {$regex: '^config\\.'}}}}, 2)
    ?? oplogEntry(admin, {filter: recent}));
  const found = sought.map(each => optime(oplogEntry(admin, {filter: {ts: {$gte: Timestamp(each.seconds, each.increment)}}})));
  const first = oplogEntry(admin, {}); // read this after the searches, or an entry truncated meanwhile would look lost
  return {first: optime(first), last: optime(last), lastWrite: optime(write ?? last), found: found.filter(Boolean)};
}

// Lists the named collections, excluding views, because reading a view would run a pipeline that a user defined.
const collections = (database, names) => run(database, {listCollections: 1, filter: {type: 'collection', name: {$in: names}}}).cursor.firstBatch;

// Identifies a standalone server's data by the UUID of admin.system.version, which never changes, and by its local.startup_log.
function standalone(admin, hasLog, starts) {
  const start = query => {
    const entry = hasLog && firstOf(admin, 'startup_log', {projection: {startTime: 1}, ...query});
    return entry ? entry.startTime.getTime() : undefined;
  };
  const [versions] = collections(admin, ['system.version']);
  return {
    catalogId: versions && versions.info.uuid.toString('hex').replace(/-/g, ''),
    lastStart: start(NEWEST),
    starts: starts.filter(time => start({filter: {startTime: new Date(time)}})),
  };
}

function holdings(address, request) {
  const admin = connect(address);
  const hello = run(admin, {hello: 1});
  const member = {host: hello.me, follows: hello.primary};
  if (hello.arbiterOnly || hello.msg === 'isdbgrid') return {...member, part: 'NO_DATA'};
  const alone = !hello.setName && !hello.isreplicaset;
  const part = alone ? 'STANDALONE' : hello.isWritablePrimary ? 'PRIMARY' : hello.secondary ? 'SECONDARY' : 'APART';
  const has = collections(admin.getSiblingDB('local'), ['system.replset', 'oplog.rs', 'startup_log']).map(each => each.name);
  const config = has.includes('system.replset') ? firstOf(admin, 'system.replset', {}) : undefined;
  const readOplog = () => config && has.includes('oplog.rs') ? oplog(admin, request.optimes) : undefined;
  return {
    ...member, part,
    setId: config && (config.settings?.replicaSetId ? config.settings.replicaSetId.toHexString() : ''),
    copies: config && config.members.filter(each => !each.arbiterOnly).length,
    oplog: part === 'APART' ? attempt(readOplog) : readOplog(), // the oplog is unreadable during an initial sync or a rollback
    rollbackId: alone ? undefined : attempt(() => run(admin, {replSetGetRBID: 1}))?.rbid,
    ...(alone || (request.starts.length > 0 && part !== 'APART')) && standalone(admin, has.includes('startup_log'), request.starts),
  };
}

function history(request) {
  const ask = address => holdings(address, request);
  const members = eachOf(request.pods, ask);
  const elsewhere = members.map(each => each.follows).find(host => host && !members.some(each => each.host === host));
  return {members, primaryElsewhere: elsewhere ? eachOf({[elsewhere]: elsewhere}, ask)[0] : undefined};
}
