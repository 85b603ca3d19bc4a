// Adds request.add to the replica set, or removes the host request.remove. Fails if the configuration was changed concurrently.
function reconfig(request) {
  const primary = connect(request.primary, 30);
  const config = run(primary, {replSetGetConfig: 1}).config;
  const members = config.members.filter(member => member.host !== request.remove);
  if (request.add && !members.some(member => member.host === request.add.host)) {
    members.push({_id: Math.max(...members.map(member => member._id)) + 1, ...request.add});
  }
  if (members.length !== config.members.length) {
    run(primary, {replSetReconfig: {...config, members, version: config.version + 1}}, 20);
  }
}
