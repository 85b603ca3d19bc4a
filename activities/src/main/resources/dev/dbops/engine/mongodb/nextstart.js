// Works out the options that a member would have after a restart, using mongod's own option parser.
const withoutFile = flags => flags.filter((word, index) => !/^(--config|-f)(=|$)/.test(word) && !/^(--config|-f)$/.test(flags[index - 1]));

// Extracts the options that locate mongod's data and its replica set, filling in mongod's defaults.
function launchOf(options) {
  const path = require('path');
  const absolute = file => file && path.resolve(attempt(() => fs.readlinkSync(`/proc/${pid}/cwd`)) ?? '/', String(file));
  const on = value => String(value) === 'true';
  const {storage, replication, security} = options;
  return {
    directory: absolute(storage?.dbPath ?? '/data/db'),
    file: absolute(options.config),
    keyFile: /x509/i.test(security?.clusterAuthMode) ? undefined : absolute(security?.keyFile),
    setName: String(replication?.replSet ?? replication?.replSetName ?? '').split('/')[0] || undefined,
    engine: storage?.engine ?? 'wiredTiger',
    port: Number(options.net?.port ?? {shardsvr: 27018, configsvr: 27019}[options.sharding?.clusterRole] ?? 27017),
    directoryPerDb: on(storage?.directoryPerDB),
    directoryForIndexes: on(storage?.wiredTiger?.engineConfig?.directoryForIndexes),
  };
}

// Parses the output of mongod --outputConfig, which is plain YAML with one option per line.
function treeOf(lines) {
  const nodes = [Object.create(null)];
  for (const line of lines) {
    const [, indent, name, value] = /^( *)(\w+): ?(.*)/.exec(line) ?? [];
    const depth = name ? indent.length / 2 : -1;
    if (nodes[depth]) nodes[depth][name] = value ? value.replace(/^"(.*)"$/, '$1') : nodes[depth + 1] = Object.create(null);
  }
  return nodes[0];
}

const parses = new Map();

// Validates options with mongod --outputConfig, which opens no data files. If text is given, it replaces the config file.
function parsed(flags, text = null) {
  const question = JSON.stringify([flags, text]);
  if (parses.has(question)) return parses.get(question);
  const file = `${process.env.HOME}/dbops-trial.conf`;
  if (text !== null) fs.writeFileSync(file, text, {mode: 0o600});
  const result = require('child_process').spawnSync(
    argv[0], [...text === null ? flags : [...withoutFile(flags), '--config', file], '--outputConfig'], {encoding: 'utf8', timeout: 20000});
  fs.rmSync(file, {force: true});
  if (result.error || result.signal) throw new Error('dbops: mongod could not be run to check the settings');
  const lines = (result.stderr + result.stdout).split('\n').filter(line => /^[^{]/.test(line));
  const logged = /"errmsg":("(?:[^"\\]|\\.)*")/.exec(result.stdout)?.[1];
  parses.set(question, result.status === 0 ? {options: treeOf(lines)}
    : {options: {}, objection: logged ? JSON.parse(logged) : lines[0] ?? 'it gave no reason'});
  return parses.get(question);
}

// request.flags and request.files are keyed by pod name. A pod with no entry in request.flags is checked with its current flags.
const nextStart = request => ({
  members: eachOf(request.pods, (address, pod) => {
    const started = run(connect(address), {getCmdLineOpts: 1});
    const {options, objection} = parsed(request.flags[pod] ?? started.argv.slice(1), request.files[pod]);
    return {running: launchOf(started.parsed), objection, next: objection ? undefined : launchOf(options)};
  }),
});

// Tests a key file (by default this container's) by logging in to a member with it, because mongod never reveals its own key.
function tryKey(request) {
  const keys = keysIn(request.keyFile ?? keyFileText());
  for (const key of keys) {
    const name = `${request.member} key ${key}`;
    try {
      if (!connections.has(name)) connections.set(name, open(request.member, 5, keyLogin(key)));
      run(connections.get(name), {getParameter: 1, quiet: 1});
      return {rejected: false};
    } catch (failure) {
      disconnect(name);
      if (!deniesLogin(failure)) throw failure;
    }
  }
  return {rejected: keys.length > 0};
}
