// Tries, sets and reads settings, named by their paths in the configuration file.
let admin;
function details(name) {
  try {
    const reply = admin.runCommand({getParameter: {showDetails: true}, [name]: 1});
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
    admin.runCommand({setParameter: 1, [name]: numeric ? Number(value) : typeof now === 'boolean' ? /^(true|1)$/i.test(value) : value});
  },
});
const profiling = name => ({
  get: () => admin.runCommand({profile: -1})[name],
  set: value => admin.runCommand({profile: -1, [name]: Number(value)}),
});
const LIVE = {
  'operationProfiling.slowOpThresholdMs': profiling('slowms'),
  'operationProfiling.slowOpSampleRate': profiling('sampleRate'),
  'systemLog.verbosity': parameter('logLevel'),
  'systemLog.quiet': parameter('quiet'),
  'storage.syncPeriodSecs': parameter('syncdelay'),
  'storage.journal.commitIntervalMs': parameter('journalCommitInterval'),
  'storage.wiredTiger.engineConfig.cacheSizeGB': {
    get: () => Number(admin.runCommand({serverStatus: 1}).wiredTiger.cache['maximum bytes configured']) / 2 ** 30,
    set: value => admin.runCommand({setParameter: 1, wiredTigerEngineRuntimeConfig: `cache_size=${Math.floor(value * 1024)}M`}),
  },
  'replication.oplogSizeMB': {
    get: () => Number(admin.getSiblingDB('local').runCommand({collStats: 'oplog.rs'}).maxSize) / 2 ** 20,
    set: value => admin.runCommand({replSetResizeOplog: 1, size: Double(Number(value))}),
  },
};

function live(key) {
  const name = key.replace(/^setParameter\./, '');
  const known = name !== key && details(name);
  if (Object.hasOwn(LIVE, key)) return LIVE[key];
  return known?.settableAtRuntime && text(known.value) !== '[object Object]' ? parameter(name) : undefined;
}

// With --outputConfig, mongod checks its options, prints them, and opens nothing.
function mongod(flags) {
  const result = require('child_process').spawnSync(argv[0], [...flags, '--outputConfig'], {encoding: 'utf8', timeout: 20000});
  if (result.error) throw result.error;
  const lines = (result.stderr + result.stdout).split('\n');
  return {
    objection: result.status > 0 ? /"errmsg":"(.*?)"}/.exec(result.stdout)?.[1] ?? lines.find(line => /^[^{]/.test(line)) : null,
    lines: lines.filter(line => !line.startsWith('{')),
  };
}

function objection(options, values) {
  const trial = JSON.parse(JSON.stringify(options, (key, value) => value?._bsontype ? String(value) : value));
  for (const [key, value] of Object.entries(values)) {
    const path = key.split('.');
    const last = path.pop();
    path.reduce((node, name) => Object.hasOwn(node, name) ? node[name] : node[name] = {}, trial)[last] = value ?? undefined;
  }
  delete trial.config;
  const file = `${process.env.HOME}/dbops-trial.conf`;
  fs.writeFileSync(file, JSON.stringify(trial), {mode: 0o600});
  const found = attempt(() => mongod(['--config', file]));
  fs.rmSync(file);
  if (!found) throw new Error(`${argv[0]} could not be run to check the settings`);
  return found.objection;
}

// The paths that the server's own flags set.
function flagged() {
  const flags = argv.slice(1).filter((word, index) => !/^(--config|-f)(=|$)/.test(word) && !/^(--config|-f)$/.test(argv[index]));
  const path = [];
  return mongod(flags).lines.flatMap(line => {
    const [, indent, name, value] = /^( *)(\w+):(.*)/.exec(line) ?? [];
    if (name) path.splice(indent.length / 2, Infinity, name);
    return value ? [path.join('.')] : [];
  });
}

function settings(request) {
  admin = connect(request.member, 30);
  const arbiter = admin.runCommand({hello: 1}).arbiterOnly === true; // to which the driver never logs in
  const options = arbiter ? {config: flag('--config|-f')} : admin.runCommand({getCmdLineOpts: 1}).parsed;
  const found = Object.entries(request.values).map(([key, value]) => {
    const knob = arbiter ? undefined : live(key);
    if (knob && request.set && value !== null) knob.set(value);
    return [key, {started: text(at(options, key)), dynamic: knob !== undefined, running: knob ? text(knob.get()) : null}];
  });
  return {
    settings: Object.fromEntries(found), file: options.config, arbiter,
    ...request.examine && {objection: objection(options, request.values), flagged: flagged()},
  };
}
