// Connects to replica set members, using the port, certificates and credentials of the mongod in this container.
// mongosh rewrites these scripts in a way that breaks method calls inside an optional chain, so do not write such calls.
const fs = require('fs');

function read(path) {
  try {
    return fs.readFileSync(path, 'utf8');
  } catch (absent) {
    return '';
  }
}

const pid = fs.readdirSync('/proc').find(each => /^\d+$/.test(each) && /^mongo[ds]\n/.test(read(`/proc/${each}/comm`))
  && !read(`/proc/${each}/cmdline`).includes('--outputConfig'));
const argv = read(`/proc/${pid}/cmdline`).split('\0').slice(0, -1);
const flag = names => new RegExp(`\0(?:${names})[=\0]([^\0]*)`).exec(argv.join('\0'))?.[1];
const resolved = path => path && (path.startsWith('/') ? path : `/proc/${pid}/cwd/${path}`);
const configuration = read(resolved(flag('--config|-f'))).replace(/(^|\s)#.*/gm, '');
const option = (flags, keys, value = '[^\\s"\',}]+') =>
  flag(flags) ?? new RegExp(`(?:^|[\\s{,.])(?:${keys}):[ \\t]*["']?(${value})`).exec(configuration)?.[1];
const variable = name => process.env[name] || read(process.env[name + '_FILE']).replace(/\n+$/, '');

// Parses a MongoDB key file: one base64 key, possibly wrapped over lines, or a YAML list of keys during a key rotation.
function keysIn(text) {
  const bare = text.replace(/#.*/g, '').trim();
  return (/^[-[]/.test(bare) ? bare.split(/[-,[\]]/) : [bare]).map(key => key.replace(/[\s"']/g, '')).filter(Boolean);
}

const keyFileText = () => read(resolved(option('--keyFile', 'keyFile')));
const keyLogin = key => ['__system', key, 'local'];

// The credentials to try. The key file is among them because a member in initial sync has no users yet.
const presentLogins = () => [
  [variable('MONGO_INITDB_ROOT_USERNAME'), variable('MONGO_INITDB_ROOT_PASSWORD'), 'admin'],
  [variable('MONGODB_ROOT_USER') || 'root', variable('MONGODB_ROOT_PASSWORD'), 'admin'],
  ...keysIn(keyFileText()).map(keyLogin),
].filter(([user, password]) => user && password);

// Remember the initial credentials too, because a mounted Secret can change before or after the database's password does.
const firstLogins = presentLogins();
const logins = () => [...new Map([...presentLogins(), ...firstLogins].map(login => [login.join('\0'), login])).values()];

const port = option('--port', 'port', '\\d+') ?? 27017;
const tls = /^(require|prefer)/.test(option('--tlsMode|--sslMode', 'mode', '\\w+(?:TLS|SSL)')) && {
  tls: true,
  tlsAllowInvalidHostnames: true, // members are reached by their pods' addresses
  tlsCAFile: resolved(option('--tlsCAFile|--sslCAFile', 'CAFile')),
  tlsCertificateKeyFile: resolved(option('--tlsClusterFile|--sslClusterFile', 'clusterFile')
    ?? option('--tlsCertificateKeyFile|--sslPEMKeyFile', 'certificateKeyFile|PEMKeyFile')),
};

const connections = new Map();

// Returns the admin database of the member at a pod's address, or at HOST:PORT.
function connect(address, patienceSeconds = 5) {
  const name = `${address} ${patienceSeconds}`;
  if (!connections.has(name)) connections.set(name, logIn(address, patienceSeconds));
  return connections.get(name);
}

// Closes cached connections. Call this after any failure, because a restarted member may need different credentials.
function disconnect(address = '') {
  for (const [name, admin] of [...connections].filter(([each]) => each.startsWith(address))) {
    connections.delete(name);
    attempt(() => admin.getMongo().close());
  }
}

const UNAUTHORIZED = 13;
const deniesLogin = failure => failure.code === 18 || failure.code === 334;

function open(address, patienceSeconds, login) {
  const host = require('net').isIPv6(address) ? `[${address}]:${port}` : address.includes(':') ? address : `${address}:${port}`;
  const options = Object.entries({
    directConnection: true, serverSelectionTimeoutMS: 4000, connectTimeoutMS: 4000, socketTimeoutMS: patienceSeconds * 1000,
    appName: 'dbops', authSource: login?.[2], ...tls,
  }).filter(([, value]) => value).map(([name, value]) => `${name}=${encodeURIComponent(value)}`).join('&');
  const user = login ? `${encodeURIComponent(login[0])}:${encodeURIComponent(login[1])}@` : '';
  return new Mongo(`mongodb://${user}${host}/?${options}`).getDB('admin');
}

function logIn(address, patienceSeconds) {
  for (const login of logins()) {
    try {
      const admin = open(address, patienceSeconds, login);
      return admin;
    } catch (failure) {
      if (!deniesLogin(failure)) throw failure;
    }
  }
  return open(address, patienceSeconds);
}

// Runs work(). If MongoDB denies access, retries once on a new connection, because a cached one may have old credentials.
function withPresentLogin(address, work) {
  const kept = [...connections.keys()].some(name => name.startsWith(address));
  try {
    const value = work();
    return value;
  } catch (failure) {
    disconnect(address);
    if (!kept || !(deniesLogin(failure) || failure.code === UNAUTHORIZED)) throw failure;
  }
  return work();
}

// Runs a MongoDB command with a maxTimeMS just below the connection's socket timeout.
const run = (database, command, seconds = 4) => database.runCommand({...command, maxTimeMS: seconds * 1000});

// Queries each of these pods. A failure is reported for that pod, and does not stop the others.
const eachOf = (pods, ask, failed) => Object.entries(pods).map(([pod, address]) => {
  try {
    const answer = withPresentLogin(address + ' ', () => ask(address, pod));
    return {pod, ...answer};
  } catch (failure) {
    disconnect(address + ' ');
    const denied = failure.code === UNAUTHORIZED;
    return {pod, remark: denied ? 'dbops: none of the logins in the container was accepted' : failure.message, ...failed?.(denied)};
  }
});

function attempt(work) {
  try {
    const value = work(); // mongosh does not await what is returned directly, so its failure would not be caught
    return value;
  } catch (failure) {
    return undefined;
  }
}
