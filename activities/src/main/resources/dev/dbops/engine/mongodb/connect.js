// Reaches a member with the port, the certificates and the login that the server in this container has.
const fs = require('fs');

function read(path) {
  try {
    return fs.readFileSync(path, 'utf8');
  } catch (absent) {
    return '';
  }
}

const pid = fs.readdirSync('/proc').find(each => /^\d+$/.test(each) && /^mongo[ds]\n/.test(read(`/proc/${each}/comm`)));
const argv = read(`/proc/${pid}/cmdline`).split('\0').slice(0, -1);
const flag = names => new RegExp(`\0(?:${names})[=\0]([^\0]*)`).exec(argv.join('\0'))?.[1];
const resolved = path => path && (path.startsWith('/') ? path : `/proc/${pid}/cwd/${path}`);
const configuration = read(resolved(flag('--config|-f'))).replace(/(^|\s)#.*/gm, '');
const option = (flags, keys, value = '[^\\s"\',}]+') =>
  flag(flags) ?? new RegExp(`(?:^|[\\s{,.])(?:${keys}):[ \\t]*["']?(${value})`).exec(configuration)?.[1];
const variable = name => process.env[name] || read(process.env[name + '_FILE']).replace(/\n+$/, '');

// A member in its first sync has no users yet, and knows only the key.
const key = read(resolved(option('--keyFile', 'keyFile'))).replace(/^\s*- ([^\n]*)[^]*/, '$1').replace(/\s/g, '');
const logins = [
  [variable('MONGO_INITDB_ROOT_USERNAME'), variable('MONGO_INITDB_ROOT_PASSWORD'), 'admin'],
  [variable('MONGODB_ROOT_USER') || 'root', variable('MONGODB_ROOT_PASSWORD'), 'admin'],
  ['__system', key, 'local'],
].filter(([user, password]) => user && password);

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

// After any failure, since a member that has come back may take another login.
function disconnect(address = '') {
  for (const [name, admin] of [...connections].filter(([each]) => each.startsWith(address))) {
    connections.delete(name);
    attempt(() => admin.getMongo().close());
  }
}

function logIn(address, patienceSeconds) {
  const host = require('net').isIPv6(address) ? `[${address}]:${port}` : address.includes(':') ? address : `${address}:${port}`;
  const options = Object.entries({
    directConnection: true, serverSelectionTimeoutMS: 4000, connectTimeoutMS: 4000, socketTimeoutMS: patienceSeconds * 1000,
    appName: 'dbops', ...tls,
  }).filter(([, value]) => value).map(([name, value]) => `${name}=${encodeURIComponent(value)}`).join('&');
  for (const [user, password, source] of logins) {
    try {
      const login = `${encodeURIComponent(user)}:${encodeURIComponent(password)}`;
      return new Mongo(`mongodb://${login}@${host}/?${options}&authSource=${source}`).getDB('admin');
    } catch (failure) {
      if (failure.code !== 18 && failure.code !== 334) throw failure;
    }
  }
  return new Mongo(`mongodb://${host}/?${options}`).getDB('admin');
}

function attempt(work) {
  try {
    const value = work(); // mongosh does not await what is returned directly, so its failure would not be caught
    return value;
  } catch (failure) {
    return undefined;
  }
}
