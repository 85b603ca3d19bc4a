// Validates, sets and reads mongod's settings, which are named by their dotted paths in the config file.
let admin;
function details(name) {
  try {
    const reply = run(admin, {getParameter: {showDetails: true}, [name]: 1});
    return reply[name];
  } catch (failure) {
    if (failure.code !== 72) throw failure; // there is no such parameter
  }
}

const at = (tree, key) => key.split('.').reduce((node, name) => node?.[name], tree);
const text = value => value === undefined ? null : String(value);

const parameter = name => ({
  get: () => details(name)?.value,
  set: value => {
    const now = details(name).value;
    const numeric = typeof now === 'number' || now?._bsontype === 'Long';
    run(admin, {setParameter: 1, [name]: numeric ? Number(value) : typeof now === 'boolean' ? /^(true|1)$/i.test(value) : value});
  },
});
const profiling = name => ({
  get: () => run(admin, {profile: -1})[name],
  set: value => run(admin, {profile: -1, [name]: Number(value)}),
});
const LIVE = {
  'operationProfiling.slowOpThresholdMs': profiling('slowms'),
  'operationProfiling.slowOpSampleRate': profiling('sampleRate'),
  'systemLog.verbosity': parameter('logLevel'),
  'systemLog.quiet': parameter('quiet'),
  'storage.syncPeriodSecs': parameter('syncdelay'),
  'storage.journal.commitIntervalMs': parameter('journalCommitInterval'),
  'storage.wiredTiger.engineConfig.cacheSizeGB': {
    get: () => Number(run(admin, {serverStatus: 1}).wiredTiger.cache['maximum bytes configured']) / 2 ** 30,
    set: value => run(admin, {setParameter: 1, wiredTigerEngineRuntimeConfig: `cache_size=${Math.floor(value * 1024)}M`}, 25),
  },
  'replication.oplogSizeMB': {
    get: () => Number(run(admin.getSiblingDB('local'), {collStats: 'oplog.rs'}).maxSize) / 2 ** 20,
    set: value => run(admin, {replSetResizeOplog: 1, size: Double(Number(value))}, 25),
  },
};

function live(key) {
  const name = key.replace(/^setParameter\./, '');
  const known = name !== key && details(name);
  if (Object.hasOwn(LIVE, key)) return LIVE[key];
  return known?.settableAtRuntime && text(known.value) !== '[object Object]' ? parameter(name) : undefined;
}

function objection(options, values) {
  const trial = JSON.parse(JSON.stringify(options, (key, value) => value?._bsontype ? String(value) : value));
  for (const [key, value] of Object.entries(values)) {
    const path = key.split('.');
    const last = path.pop();
    path.reduce((node, name) => Object.hasOwn(node, name) ? node[name] : node[name] = {}, trial)[last] = value ?? undefined;
  }
  delete trial.config;
  return parsed([], JSON.stringify(trial)).objection;
}

const pathsIn = tree => Object.entries(tree).flatMap(([name, value]) =>
  typeof value === 'object' ? pathsIn(value).map(path => `${name}.${path}`) : [name]);

function settings(request) {
  admin = connect(request.member, 30);
  const arbiter = run(admin, {hello: 1}).arbiterOnly === true; // the driver never logs in to an arbiter
  const started = arbiter ? {argv, parsed: {config: flag('--config|-f')}} : run(admin, {getCmdLineOpts: 1});
  const options = started.parsed;
  const found = Object.entries(request.values).map(([key, value]) => {
    const knob = arbiter ? undefined : live(key);
    if (knob && request.set && value !== null) knob.set(value);
    return [key, {started: text(at(options, key)), dynamic: knob !== undefined, running: knob ? text(knob.get()) : null}];
  });
  return {
    settings: Object.fromEntries(found), file: options.config, arbiter,
    ...request.examine && {objection: objection(options, request.values), flagged: pathsIn(parsed(withoutFile(started.argv.slice(1))).options)},
  };
}

// Tests a login and a write as a new client would. Tries only the first credentials, since clients cannot fall back on the key file.
function tryOut(request) {
  let fresh;
  try {
    fresh = open(request.member, 5, presentLogins()[0]);
    if (run(fresh, {hello: 1}).isWritablePrimary) {
      const reply = run(fresh.getSiblingDB('dbops'), {delete: 'probe', deletes: [{q: {_id: 'no such document'}, limit: 1}], writeConcern: {w: 1}});
      const error = reply.writeErrors?.[0];
      if (error) return {failed: 'WRITE', code: error.code, remark: error.errmsg};
    }
  } catch (failure) {
    return {failed: fresh ? 'WRITE' : 'LOGIN', code: Number(failure.code) || 0, remark: failure.message};
  } finally {
    attempt(() => fresh && fresh.getMongo().close());
  }
}
