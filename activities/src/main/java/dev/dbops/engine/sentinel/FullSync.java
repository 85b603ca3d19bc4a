package dev.dbops.engine.sentinel;

import static java.util.stream.Collectors.joining;

import dev.dbops.engine.Scripts;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.Rebuilder;
import dev.dbops.spi.Replica;
import dev.dbops.spi.Site;
import dev.dbops.spi.Workbench;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A running replica is made to forget its place in the primary's history. One that cannot start loses Redis' files, and no others. */
record FullSync(RedisCli cli) implements Rebuilder {
    private static final String REMOVE = Scripts.read(FullSync.class, "remove-files.sh");

    /** The settings that name its files, with what they are where CONFIG is disabled or, before Redis 7, lacks them. */
    private static final List<Map.Entry<String, String>> FILES = List.of(
            Map.entry("dbfilename", "dump.rdb"),
            Map.entry("appendfilename", "appendonly.aof"),
            Map.entry("appenddirname", "appendonlydir"));

    @Override
    public String means() {
        return "a full sync";
    }

    @Override
    public Optional<String> obstacle(Replica replica) {
        return replica.reachable() ? Optional.empty() : replica.workbench().obstacle(directory(replica));
    }

    @Override
    public void discard(Replica replica) {
        if (replica.reachable()) {
            resync(replica);
            return;
        }
        Workbench workbench = replica.workbench();
        workbench.start(
                REMOVE,
                Stream.concat(
                                Stream.of(workbench.path(directory(replica).get(0))),
                                FILES.stream().map(file -> fileName(replica, file.getKey(), file.getValue())))
                        .toList());
    }

    @Override
    public Optional<String> followCopy(Site site, Pod primary, String member) {
        return site.state()
                .pod(member)
                .filter(pod -> Pods.running(pod, cli.container().getName()))
                .map(pod -> ask(site, pod).info())
                .filter(info -> info.number("master_sync_in_progress") != 0)
                .map(info -> Rebuilder.copied(
                        info.number("master_sync_read_bytes"), info.number("master_sync_total_bytes")));
    }

    /** As a primary it gets a new replication id, which the real one does not know. In one transaction, nobody sees it lead. */
    private void resync(Replica replica) {
        Server own = ask(replica.site(), replica.pod());
        Server primary = ask(replica.site(), replica.primary());
        if (own.leads()) {
            throw new IllegalStateException(replica.name() + " says that it is a primary");
        }
        boolean follows = own.info().text("master_link_status").equals("up")
                && primary.isAt(own.info().text("master_host"));
        String host = follows ? own.info().text("master_host") : primary.host();
        String port = follows ? own.info().text("master_port") : primary.port();
        String commands = Stream.of(
                        "MULTI", "REPLICAOF NO ONE", "REPLICAOF " + Reply.quote(host) + " " + Reply.quote(port), "EXEC")
                .map(Scripts::quote)
                .collect(joining(" "));
        String answers = cli.ask(
                replica.site(), replica.pod(), "printf '%s\\n' " + commands + " | call 127.0.0.1 \"$port\" --csv");
        Optional<String> error = answers.lines()
                .flatMap(line -> Stream.ofNullable(Reply.parse(line).error()))
                .findFirst();
        if (error.isPresent() && !error.get().matches("(LOADING|BUSY).*")) {
            throw new PermanentFailure(replica.name() + " refuses REPLICAOF: " + error.get());
        } else if (!answers.strip().endsWith("\"OK\",\"OK\"")) {
            throw new IllegalStateException(
                    replica.name() + " did not take REPLICAOF: " + error.orElse("no answer came"));
        }
    }

    private Server ask(Site site, Pod pod) {
        return Server.parse(pod, cli.ask(site, pod, Server.QUESTIONS));
    }

    private List<String> directory(Replica replica) {
        return RedisSurvey.Answer.parse(
                        replica.primary(), cli.ask(replica.site(), replica.primary(), RedisSurvey.QUESTIONS))
                .directory()
                .stream()
                .map(replica::ownFormOf)
                .toList();
    }

    private String fileName(Replica replica, String setting, String usual) {
        return cli.call(replica.site(), replica.primary(), "CONFIG", "GET", setting).values().stream()
                .skip(1)
                .filter(name -> name.matches("[^/]*[^/.][^/]*"))
                .findFirst()
                .map(replica::ownFormOf)
                .orElse(usual);
    }
}
