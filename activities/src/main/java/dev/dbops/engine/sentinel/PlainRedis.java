package dev.dbops.engine.sentinel;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Lag;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Survey.MemberHazard;
import dev.dbops.component.ComponentState;
import dev.dbops.configuration.PodExec;
import dev.dbops.engine.FixedRolesKind;
import dev.dbops.engine.KnownDatabase;
import dev.dbops.engine.NextPod;
import dev.dbops.engine.RoleBlind;
import dev.dbops.kubernetes.PodShell;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.EngineKind;
import dev.dbops.spi.PlainServer;
import dev.dbops.spi.Rebuilder;
import dev.dbops.spi.ServerStatus;
import dev.dbops.spi.SettingsDriver;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Redis or Valkey with no Sentinel: one server, or a primary with replicas. */
public record PlainRedis(RedisCli cli) implements PlainServer {
    public static final EngineKind KIND = new FixedRolesKind(
            "redis",
            KnownDatabase.REDIS,
            UnmanagedRedis::new,
            container -> new PlainRedis(new RedisCli(container, Redis.USUAL_PORT)));

    /** Every Sentinel subscribes to this channel on each server that it monitors, wherever it runs. */
    private static final String STATUS = """
            echo @info; call 127.0.0.1 "$port" INFO
            echo @config; printf 'CONFIG GET %s\\n' min-replicas-to-write min-replicas-max-lag | call 127.0.0.1 "$port" --csv
            echo @sentinels; call 127.0.0.1 "$port" PUBSUB NUMSUB __sentinel__:hello | tail -n 1
            """;

    private static final Pattern FOLLOWS = Pattern.compile("(?i)replicaof|slaveof");

    @Override
    public ServerStatus status(ComponentState state, Pod pod, String container) {
        PodShell.Result result =
                new RedisCli(Pods.container(pod, container), Redis.USUAL_PORT).attempt(state, pod, STATUS);
        if (!result.succeeded()) {
            String said = result.output();
            boolean permanent = result.foundNoProgram()
                    || said.contains("accepts no password")
                    || said.contains("has no redis-cli")
                    || (said.contains("nothing answers") && RoleBlind.pastStartup(pod));
            return new ServerStatus.Silent(Pods.name(pod), RedisCli.loginError(result), permanent);
        }
        return parse(pod, result.output());
    }

    static ServerStatus parse(Pod pod, String output) {
        Server server = Server.parse(pod, output);
        Fields info = server.info();
        String name = server.name();
        if (!server.responds() || (server.isPrimary() && info.number("loading") != 0)) {
            return new ServerStatus.Silent(name, requireNonNullElse(server.error(), "it is loading its data"), false);
        } else if (info.number("cluster_enabled") != 0 || !info.text("role").matches("master|slave")) {
            return new ServerStatus.Managed(name, "runs a Redis Cluster, or servers that all take writes");
        } else if (Fields.ofSections(output).text("sentinels").strip().matches("[1-9]\\d*")) {
            return new ServerStatus.Managed(name, "runs a Redis whose Sentinels are not in its cluster");
        }
        String version = info.text(info.has("valkey_version") ? "valkey_version" : "redis_version");
        var build = new ServerStatus.Build(
                version, Release.newest(List.of(server)).map(Release::opens).orElse(null));
        if (server.isPrimary()) {
            long needed = server.replicasToWrite();
            var quorum =
                    needed == 0 ? null : new Survey.WriteQuorum((int) needed + 1, "min-replicas-to-write " + needed);
            return new ServerStatus.Primary(
                    name,
                    build,
                    info.text("master_replid"),
                    new ServerStatus.Position("", info.number("master_repl_offset")),
                    quorum);
        }
        String problem = server.syncProblem().orElse(null);
        var position = new ServerStatus.Position("", info.number("slave_repl_offset"));
        // A primary gets a new replication ID at each start, so the ID of a disconnected replica says nothing.
        return new ServerStatus.Replica(
                name,
                build,
                "",
                problem == null ? info.text("master_replid") : "",
                position,
                Lag.Unit.BYTES.of(0),
                problem);
    }

    @Override
    public Survey survey(ComponentState state, Component seen) {
        NextPod next = NextPod.of(state);
        RedisSurvey all = RedisSurvey.ask(state, cli, next, state.answering(seen));
        List<MemberHazard> roles = all.members().stream()
                .flatMap(member -> roleChange(state, next, member.now().server()).stream())
                .toList();
        return all.survey(state, cli.containerName()).plusMemberHazards(roles);
    }

    /** Redis takes its role from its configuration at every start, so a role that REPLICAOF gave it does not last. */
    private Optional<MemberHazard> roleChange(ComponentState state, NextPod next, Server server) {
        String container = cli.containerName();
        StartFiles files = StartFiles.of(next, container, StartSettings.filesIn(state, server.pod(), container));
        StartSettings start = StartSettings.of(
                files, server.info().text("config_file"), state.outdated().contains(server.name()));
        Directive follows = start.effective().get("replicaof");
        boolean startsAsReplica = follows != null && !"no one".equalsIgnoreCase(follows.value());
        boolean byCommand = server.hasRun("replicaof", "") || server.hasRun("slaveof", "");
        boolean inScript = files.lines().anyMatch(FOLLOWS.asPredicate());
        String outcome = null;
        if (server.isPrimary() && follows != null && startsAsReplica && (follows.certain() || byCommand)) {
            outcome = " runs as a primary, but would start as a replica (" + follows
                    + "), and replace its data with another server's";
        } else if (!server.isPrimary() && !startsAsReplica && !inScript && (start.complete() || byCommand)) {
            outcome =
                    " runs as a replica, but its configuration has no replicaof, so it would start as a second primary";
        }
        return Optional.ofNullable(outcome)
                .map(why -> new MemberHazard(
                        server.name(),
                        Survey.Event.NEXT_START,
                        HazardCode.DATA_LOSS.of(
                                server.name() + why, "put its present role in its configuration first")));
    }

    @Override
    public StartupSigns startupSigns() {
        return new StartupSigns(FOLLOWS, null);
    }

    @Override
    public Rebuilder rebuilder() {
        return new FullSync(cli);
    }

    @Override
    public Optional<SettingsDriver> settingsDriver(List<PodExec> running) {
        return Optional.of(new RedisSettings(cli));
    }
}
