package dev.dbops.engine.mysql;

import dev.dbops.attempt.Finding;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.attempt.Wait;
import dev.dbops.engine.Scripts;
import dev.dbops.engine.mysql.Server.Grouped;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Patch;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Redactor;
import dev.dbops.spi.Rebuilder;
import dev.dbops.spi.Replica;
import dev.dbops.spi.Site;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A server that runs clones the primary over its own data. One that cannot start is emptied first, and clones once its pod has made it anew. */
record Cloning(Client client, Function<Site, Group> groups) implements Rebuilder {
    private static final String CLONE = Scripts.read(Cloning.class, "clone.sh");
    private static final String EMPTY = Scripts.read(Cloning.class, "empty.sh");

    /** On a pod: a rebuild's key, and the server's clock when it began, by which its clone is told from an earlier one. */
    private static final String SINCE = "dbops.dev/clone-since";

    private static final Duration TIME_TO_BEGIN = Duration.ofMinutes(3);
    private static final Duration LIMIT = Duration.ofSeconds(40);

    /** The server has no supervisor to restart it, so it ends, and Kubernetes does. */
    private static final int DONE_AND_STOPPING = 3707;

    private static final String PROGRESS = """
            USE performance_schema;
            SELECT 'clone', JSON_OBJECT('began', FLOOR(UNIX_TIMESTAMP(BEGIN_TIME)), 'failed', STATE = 'Failed', 'done', STATE = 'Completed', 'error', ERROR_MESSAGE,
              'dropped', EXISTS (SELECT 1 FROM clone_progress WHERE STAGE = 'DROP DATA' AND STATE = 'Completed'),
              'bytes', (SELECT SUM(DATA) FROM clone_progress), 'total', (SELECT SUM(ESTIMATE) FROM clone_progress)) FROM clone_status;
            """;
    private static final String MEANS = """
            SELECT 'plugin', PLUGIN_STATUS FROM information_schema.PLUGINS WHERE PLUGIN_NAME = 'clone';
            SELECT 'source', VARIABLE_SOURCE FROM performance_schema.variables_info WHERE VARIABLE_NAME = 'group_replication_group_name';
            """;

    private record Progress(
            long began, boolean failed, boolean done, String error, boolean dropped, long bytes, long total) {}

    @Override
    public String means() {
        return "the clone plugin";
    }

    @Override
    public Optional<String> obstacle(Replica replica) {
        Site site = replica.site();
        Grouped donor = groups.apply(site).primary().orElseThrow();
        String overTheNetwork = Client.piped(MEANS) + " --protocol=tcp --get-server-public-key --host="
                + Scripts.quote(replica.primary().getStatus().getPodIP()) + " --port="
                + donor.status().port();
        Client.Reply fromDonor = client.shell(site, replica.primary(), overTheNetwork, LIMIT);
        if (!fromDonor.result().succeeded()) {
            return Optional.of(
                    "root must be able to log in to " + donor.pod() + " over the network, but " + fromDonor.trouble());
        } else if (!"ACTIVE".equals(fromDonor.rows().get("plugin"))) {
            return Optional.of(donor.pod() + " has not loaded the clone plugin");
        } else if (replica.reachable()) {
            return groups.apply(site)
                    .member(replica.name())
                    .filter(member -> !"ACTIVE"
                            .equals(client.run(site, replica.pod(), MEANS)
                                    .rows()
                                    .get("plugin")))
                    .map(member -> "it has not loaded the clone plugin");
        }
        return "PERSISTED".equals(fromDonor.rows().get("source"))
                ? Optional.of(
                        "it does not run, and its group's settings are persisted among the files that would be discarded")
                : replica.workbench().obstacle(List.of(directory(replica, donor)));
    }

    @Override
    public void discard(Replica replica) {
        Site site = replica.site();
        Grouped donor = groups.apply(site).primary().orElseThrow();
        if (!replica.reachable()) {
            replica.workbench().start(EMPTY, List.of(replica.workbench().path(directory(replica, donor))));
            return;
        }
        long since = since(replica);
        new Wait(
                        replica.name() + " to begin its clone",
                        Heartbeat.spentInAll().plus(TIME_TO_BEGIN),
                        "see its log",
                        List.of())
                .until(() -> {
                    Optional<Progress> progress = progress(site, replica.pod()).filter(found -> found.began() >= since);
                    if (progress.isEmpty()) {
                        begin(site, replica.pod(), replica.primary(), donor);
                    }
                    progress.ifPresent(found -> requireSound(site, replica.pod(), found));
                    return Finding.unless(
                            Optional.of("it still has its old data")
                                    .filter(why ->
                                            progress.filter(Progress::dropped).isEmpty()),
                            true);
                });
    }

    @Override
    public Optional<String> followCopy(Site site, Pod primary, String member) {
        Group group = groups.apply(site);
        Optional<Grouped> outside =
                group.member(member).filter(found -> !found.status().inGroup());
        if (outside.isEmpty()) {
            return Optional.empty();
        }
        Pod pod = site.state().pod(member).orElseThrow();
        Progress progress = progress(site, pod).orElse(null);
        if (progress == null) {
            begin(site, pod, primary, group.primary().orElseThrow());
            return Optional.of("is beginning its clone");
        }
        requireSound(site, pod, progress);
        if (progress.done()) {
            Joining.begin(site, client, pod);
            return Optional.empty();
        }
        return Optional.of(Rebuilder.copied(progress.bytes(), progress.total()));
    }

    private void begin(Site site, Pod pod, Pod primary, Grouped donor) {
        String script = "host=" + Scripts.quote(primary.getStatus().getPodIP()) + " port="
                + donor.status().port() + "\n" + CLONE;
        Client.Complaint.in(client.shell(site, pod, script, LIMIT).result().output())
                .filter(complaint -> complaint.code() != DONE_AND_STOPPING
                        && !complaint.ofConnection()
                        && !complaint.words().contains("already under way")
                        && !Joining.busy(complaint))
                .ifPresent(complaint -> {
                    throw failure(site, pod, complaint.words());
                });
    }

    private void requireSound(Site site, Pod pod, Progress progress) {
        if (progress.failed()) {
            throw failure(site, pod, progress.error());
        }
    }

    /** It stays out of the group, as its data may be gone, and must not take writes. */
    private PermanentFailure failure(Site site, Pod pod, String words) {
        client.run(site, pod, "SET GLOBAL super_read_only = ON;");
        return new PermanentFailure("the clone on " + Pods.name(pod) + " failed: "
                + Redactor.line(words)
                + "; it stays out of the group, in offline_mode, until it is rebuilt or restarted");
    }

    private long since(Replica replica) {
        long now = groups.apply(replica.site())
                .member(replica.name())
                .orElseThrow(() -> new IllegalStateException(replica.name() + " does not answer"))
                .status()
                .clock();
        String stem = replica.key() + " ";
        Pod marked = Patch.merge(replica.site().api().resource(replica.pod()), (pod, patch) -> {
            if (!Pods.annotation(pod, SINCE).orElse("").startsWith(stem)) {
                patch.annotate(SINCE, stem + now);
            }
        });
        return Long.parseLong(Pods.annotation(marked, SINCE).orElseThrow().substring(stem.length()));
    }

    private Optional<Progress> progress(Site site, Pod pod) {
        return client.run(site, pod, PROGRESS).required().json("clone", Progress.class);
    }

    private static String directory(Replica replica, Grouped donor) {
        return replica.ownFormOf(donor.status().directory()).replaceAll("/+$", "");
    }
}
