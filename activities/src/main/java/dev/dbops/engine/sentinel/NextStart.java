package dev.dbops.engine.sentinel;

import static dev.dbops.cluster.HazardCode.BLOCKS_WRITES;
import static dev.dbops.cluster.HazardCode.NOT_REPLICATED;
import static java.util.Objects.requireNonNullElse;

import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.Names;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.NextPod;
import dev.dbops.engine.Scripts;
import dev.dbops.engine.StartScript;
import dev.dbops.reconfigure.Harmless;
import dev.dbops.reconfigure.Sensitive;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * How a Redis server's configuration would change if its pod were replaced now.
 *
 * @param changed the new value of each setting that is known to change
 * @param elsewhere the new data directory, if the server's data files are not in it
 * @param lostLogins the ACL users that could no longer log in
 */
record NextStart(ServerDetails now, Map<String, String> changed, Optional<String> elsewhere, List<String> lostLogins) {
    private static final String PERSIST =
            "first write Redis' running values to its configuration file with dbops reconfigure";
    private static final Duration LIMIT = Duration.ofSeconds(30);

    /** Redis settings to leave out of the comparison, because Sentinel, a startup script or the server itself sets them for each pod. */
    private static final Pattern OWN = Pattern.compile(
            "replicaof|.*announce-.*|dir|port|pidfile|logfile|unixsocket.*|daemonize|supervised|bind|.*\\..*");

    static NextStart ask(ComponentState state, RedisCli cli, NextPod next, ServerDetails now) {
        Server server = now.server();
        String container = cli.containerName();
        StartFiles files = StartFiles.of(next, container, StartSettings.filesIn(state, server.pod(), container));
        boolean outdated = state.outdated().contains(server.name());
        UnaryOperator<String> resolve = path -> {
            String script = "cd " + Scripts.quote(path) + " && pwd -P";
            return Scripts.run(state, server.pod(), container, "settings", script, LIMIT)
                    .output()
                    .strip();
        };
        StartSettings start = StartSettings.of(files, server.info().text("config_file"), outdated);
        return of(now, start, Defaults.of(state, cli, server), outdated, resolve);
    }
    /**
     * Compares Redis' running settings with those of its next start. A setting that a startup script applies only conditionally is compared only if
     * CONFIG SET has been used or the pod template has changed.
     *
     * @param resolve resolves a directory's symlinks in the running pod
     */
    static NextStart of(
            ServerDetails now,
            StartSettings start,
            Map<String, String> defaults,
            boolean outdated,
            UnaryOperator<String> resolve) {
        boolean drifted = outdated || now.server().hasRun("config", "set");
        Map<String, String> next = start.values(defaults, drifted);
        Map<String, String> changed = new TreeMap<>();
        now.settings().forEach((key, value) -> {
            String wanted = next.getOrDefault(key, value);
            boolean borrowed = key.equals("replica-priority")
                    && Priorities.borrowed(now.server().pod());
            if (!OWN.matcher(key).matches() && !borrowed && !RedisValues.same(key, value, wanted)) {
                changed.put(key, wanted);
            }
        });
        return new NextStart(now, changed, elsewhere(now, start, next, resolve), lostLogins(now, start, next));
    }

    /** Returns why Redis would lose data in a restart, such as "runs with appendonly no but would start with appendonly yes", or empty if it would not. */
    Optional<String> unloaded() {
        boolean aof = changed.getOrDefault("appendonly", now.aofEnabled() ? "yes" : "no")
                .equalsIgnoreCase("yes");
        if (aof && !now.aofEnabled()) {
            return Optional.of("runs with appendonly no but would start with appendonly yes, and so would load an old"
                    + " append-only file or none (dbops reconfigure --set appendonly=yes fixes that)");
        } else if (elsewhere.isPresent()) {
            return Optional.of("would look for its files in " + elsewhere.get()
                    + " at its next start, although its data files are in another directory");
        }
        for (String key : aof ? List.of("appendfilename", "appenddirname") : List.of("dbfilename")) {
            if (changed.containsKey(key)) {
                return Optional.of("would start with another " + key + ", and so would not find its files");
            }
        }
        String prefix = now.aofEnabled() ? "would start with appendonly no, and then " : "";
        return aof ? now.aofProblem() : now.snapshotProblem().map(why -> prefix + why);
    }

    /** Returns the hazards of restarting Redis with the changed settings. {@code who} names the affected pods, for the messages. */
    List<Hazard> hazards(String who, Capacity capacity, int members) {
        List<Hazard> hazards = new ArrayList<>();
        capacity.under(changed, who + " would start with", PERSIST).ifPresent(hazards::add);
        RedisValues.amount(changed.getOrDefault("min-replicas-to-write", ""))
                .filter(replicas -> replicas >= members)
                .ifPresent(replicas -> hazards.add(BLOCKS_WRITES.of(
                        who + " would start with min-replicas-to-write " + replicas + ", more replicas than there are",
                        PERSIST)));
        if (!lostLogins.isEmpty()) {
            hazards.add(NOT_REPLICATED.blocking(
                    who + " would start without the present logins of the ACL users " + Names.list(lostLogins),
                    "first add those ACL users, with their current passwords, to Redis' configuration"));
        }
        if (!changed.isEmpty()) {
            hazards.add(NOT_REPLICATED.of(
                    "a restart of " + who + " changes " + describeChanges(),
                    "use dbops reconfigure to store any running value that you want to keep"));
        }
        return hazards;
    }

    String describeChanges() {
        StringJoiner changes = new StringJoiner(", ");
        changed.forEach((key, next) -> {
            String running = now.settings().getOrDefault(key, "");
            changes.add(
                    shows(key, running) && shows(key, next) ? key + " from '" + running + "' to '" + next + "'" : key);
        });
        return changes.toString();
    }

    private static boolean shows(String key, String value) {
        return !Sensitive.mayBeSecret(key, value) && Harmless.value(value, RedisValues.choices(key));
    }

    private static Optional<String> elsewhere(
            ServerDetails now, StartSettings start, Map<String, String> next, UnaryOperator<String> resolve) {
        StartScript script = start.files().server();
        String dir = start.effective().containsKey("dir") ? next.get("dir") : ".";
        if (dir == null || !dir.matches("[\\w./@+-]+") || now.directory().isEmpty()) {
            return Optional.empty();
        }
        if (!dir.startsWith("/")) {
            String base = requireNonNullElse(
                    script.container().getWorkingDir(),
                    now.sections().text("pwd").strip());
            boolean changesDirectory = script.lines().stream().anyMatch(line -> line.matches("(.*\\W)?cd\\s.*"));
            if (!start.complete() || changesDirectory || !base.startsWith("/")) {
                return Optional.empty();
            }
            dir = base + "/" + dir;
        }
        String path = Path.of(dir).normalize().toString();
        String present = now.directory().get(0);
        String container = script.container().getName();
        NextPod pod = start.files().pod();
        boolean found = pod.findsAgain(now.server().pod(), container, present, path)
                || (resolve.apply(path).equals(present)
                        && pod.findsAgain(now.server().pod(), container, path, path));
        return found ? Optional.empty() : Optional.of(path);
    }

    /** Returns the ACL users that could not log in after a restart, except those removed from the file on purpose or recreated by a startup script. */
    private static List<String> lostLogins(ServerDetails now, StartSettings start, Map<String, String> next) {
        Optional<String> aclFile = start.value("aclfile")
                .or(() -> Optional.ofNullable(now.settings().get("aclfile")))
                .filter(path -> !path.isEmpty());
        List<Directive> declared = aclFile.isEmpty()
                ? start.directives()
                : start.files().read(aclFile.get()).orElse(null);
        if (declared == null || start.files().lines().anyMatch(line -> line.matches("(?i).*acl\\s+setuser.*"))) {
            return List.of();
        }
        Map<String, Login> there = new HashMap<>(now.logins());
        if (now.server().hasRun("acl", "setuser")) {
            List<String> keys = declared.stream().map(Directive::key).toList();
            there.keySet().removeIf(user -> !user.equals(Login.DEFAULT_USER) && !keys.contains("user " + user));
            there.putAll(Login.of(declared));
        }
        List<Directive> certain = declared.stream().filter(Directive::certain).toList();
        Login ofDefault = Login.of(certain).get(Login.DEFAULT_USER);
        if (ofDefault != null) {
            there.put(Login.DEFAULT_USER, ofDefault);
        } else if (aclFile.isEmpty()
                && next.containsKey("requirepass")
                && !start.effective().containsKey("user " + Login.DEFAULT_USER)) {
            there.put(Login.DEFAULT_USER, Login.ofRequirepass(next.get("requirepass")));
        }
        return Login.lost(now.logins(), there);
    }

    @Override
    public String toString() {
        return changed.keySet().toString();
    }
}
