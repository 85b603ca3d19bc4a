package dev.dbops.engine.mysql;

import static java.util.stream.Collectors.toSet;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.DataPosition;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.DataCheck;
import dev.dbops.spi.Site;
import java.util.List;
import java.util.function.Function;

/** A group is known by its primary. Any other server stands for itself. */
record MySqlData(Client client, Function<Site, Group> groups) implements DataCheck {
    @Override
    public List<DataPosition> positions(Site site, Component seen) {
        Group group = groups.apply(site);
        return group.misfit().isPresent()
                ? group.servers().stream()
                        .flatMap(server -> ServerHistory.position(server).stream())
                        .toList()
                : group.primary().filter(primary -> group.split().isEmpty()).map(GroupHistory::position).stream()
                        .toList();
    }

    @Override
    public Comparison compare(Site site, Component seen, List<DataPosition> recorded) {
        Group group = groups.apply(site);
        if (GroupHistory.isOfGroup(recorded.get(0))) {
            return GroupHistory.compare(
                    group,
                    recorded.get(0),
                    primary -> GroupHistory.countAtJoining(
                            client.run(site, site.state().pod(primary.pod()).orElseThrow(), GroupHistory.CERTIFIED)
                                    .required()
                                    .rows()));
        }
        return ServerHistory.compare(
                group.servers(),
                site.state().pods().stream().filter(Pods::ready).map(Pods::name).collect(toSet()),
                recorded);
    }
}
