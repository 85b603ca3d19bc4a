// Plays mongosh, before the servers in $ROOT/servers.json, and notes each command in $ROOT/commands.
const fs = require('fs');
const root = process.env.ROOT;
const inside = path => path.startsWith('/proc') ? root + path : path;
const confined = {...fs, ...Object.fromEntries(['readFileSync', 'readdirSync', 'readlinkSync']
  .map(name => [name, (path, ...rest) => fs[name](inside(path), ...rest)]))};
const failure = (code, message) => Object.assign(new Error(message), {code});

class Mongo {
  constructor(uri) {
    this.uri = new URL(uri);
    this.server();
  }

  // Read at each command, since a pooled connection may have to log in again at any time.
  server() {
    const server = JSON.parse(fs.readFileSync(`${root}/servers.json`))[this.uri.hostname];
    if (!server) throw new Error(`connect ECONNREFUSED, for ${this.uri}`);
    if (this.uri.username && server.passwords[this.uri.username] !== decodeURIComponent(this.uri.password)) {
      throw failure(18, 'Authentication failed.');
    }
    return server;
  }

  getDB(database) {
    return {getMongo: () => this, getSiblingDB: name => this.getDB(name), runCommand: command => this.run(database, command)};
  }

  run(database, command) {
    const name = Object.keys(command)[0];
    const server = this.server();
    fs.appendFileSync(`${root}/commands`, `${this.uri.hostname} ${JSON.stringify(command)}\n`);
    if (!this.uri.username && name !== 'hello') throw failure(13, `command ${name} requires authentication`);
    const reply = server.replies[`${database}.${name}`] ?? server.replies[name] ?? {};
    if (reply.errmsg) throw failure(reply.code, reply.errmsg);
    return name !== 'listCollections' ? reply
      : {cursor: {firstBatch: (reply.all ?? []).filter(each => each.type === (command.filter.type ?? each.type))}};
  }

  close() {}
}

const globals = {
  Mongo, require: name => name === 'fs' ? confined : require(name), print: console.log, quit: () => process.exit(),
  sleep: () => {}, Timestamp: (seconds, increment) => ({seconds, increment}), Double: Number,
};
new Function(...Object.keys(globals), process.argv[process.argv.indexOf('--eval') + 1])(...Object.values(globals));
