package dev.dbops.engine.mysql;

import static java.util.stream.Collectors.toSet;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.DataPosition;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.Versions;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Storage;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.ImageCheck;
import dev.dbops.spi.UnmanagedServer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** MySQL's storage, data and version checks. A group's data is checked on its primary, and any other server's on itself. */
record MySqlData(Client client, Function<ComponentState, Group> groups) implements UnmanagedServer, ImageCheck {
    @Override
    public Map<String, String> unsaved(ComponentState state) {
        return Storage.unsaved(state, client.container(), groups.apply(state)::directories);
    }

    @Override
    public Optional<Versions> opens(ComponentState state) {
        return groups.apply(state).opens();
    }

    @Override
    public Optional<ImageCheck> imageCheck() {
        return Optional.of(this);
    }

    @Override
    public List<String> versionCommand() {
        return ServerVersion.COMMAND;
    }

    /** The output starts with the program's path, which may contain another version number. */
    @Override
    public Optional<Versions.Series> series(String printed, Versions opens) {
        return ServerVersion.of(printed).map(ServerVersion::series);
    }

    @Override
    public Optional<Hazard> hazard(ComponentState state, Component seen, String printed) {
        return ServerVersion.of(printed)
                .flatMap(next -> groups.apply(state).versions().stream()
                        .flatMap(running -> running.hazardOfMovingTo(next).stream())
                        .findFirst());
    }

    @Override
    public List<DataPosition> positions(ComponentState state, Component seen) {
        Group group = groups.apply(state);
        return group.whyUnsupported().isPresent()
                ? group.servers().stream()
                        .flatMap(server -> ServerHistory.position(server).stream())
                        .toList()
                : group.primary().filter(primary -> group.split().isEmpty()).map(GroupHistory::position).stream()
                        .toList();
    }

    @Override
    public Comparison compare(ComponentState state, Component seen, List<DataPosition> recorded) {
        Group group = groups.apply(state);
        if (GroupHistory.isOfGroup(recorded.get(0))) {
            return GroupHistory.compare(group, recorded.get(0), primary -> {
                Client.Reply reply = client.run(state, state.pod(primary.pod()).orElseThrow(), GroupHistory.CERTIFIED);
                return GroupHistory.countAtJoining(reply.required().rows());
            });
        }
        return ServerHistory.compare(
                group.servers(),
                state.pods().stream().filter(Pods::ready).map(Pods::name).collect(toSet()),
                recorded);
    }
}
