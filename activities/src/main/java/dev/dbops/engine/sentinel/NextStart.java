package dev.dbops.engine.sentinel;

import static java.util.stream.Collectors.joining;

import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Names;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.NextPod;
import dev.dbops.engine.Scripts;
import dev.dbops.reconfigure.Harmless;
import dev.dbops.reconfigure.Sensitive;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * How one server would differ if its pod were replaced now.
 *
 * @param changed the next value of each setting that is known to differ
 * @param elsewhere where it would look for its files, if that is not where they are
 * @param lostLogins the users that it would turn away
 */
record NextStart(Answer now, Map<String, String> changed, Optional<String> elsewhere, List<String> lostLogins) {
    private static final String PERSIST = "store the running values with dbops reconfigure first";
    private static final Duration LIMIT = Duration.ofSeconds(30);

    /** Sentinel or a start script decides these for each member, or the server works them out. */
    private static final Pattern OWN = Pattern.compile(
            "replicaof|.*announce-.*|dir|port|pidfile|logfile|unixsocket.*|daemonize|supervised|bind|.*\\..*");

    static NextStart ask(ComponentState state, RedisCli cli, NextPod next, Answer now) {
        Server server = now.server();
        String container = cli.container().getName();
        StartFiles files = StartFiles.of(next, container, StartSettings.filesIn(state, server.pod(), container));
        boolean outdated = state.outdated().contains(server.name());
        return of(
                now,
                StartSettings.of(files, server.info().text("config_file"), outdated),
                Defaults.of(state, cli, server),
                outdated,
                path -> Scripts.run(
                                state,
                                server.pod(),
                                container,
                                "settings",
                                "cd " + Scripts.quote(path) + " && pwd -P",
                                LIMIT)
                        .output()
                        .strip());
    }

    /**
     * What a script only may apply is believed where there is a reason for a difference: a CONFIG SET, or a new template.
     *
     * @param resolve follows a directory's links in the running pod
     */
    static NextStart of(
            Answer now,
            StartSettings start,
            Map<String, String> defaults,
            boolean outdated,
            UnaryOperator<String> resolve) {
        boolean drifted = outdated || now.server().hasRun("config", "set");
        Map<String, String> next = new HashMap<>(start.complete() ? defaults : Map.of());
        start.effective().forEach((key, line) -> {
            next.remove(key);
            if (line.value() != null && (line.certain() || drifted)) {
                next.put(key, line.value());
            }
        });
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

    /** Why it would not load what it holds, as the end of a sentence that begins with its name. */
    Optional<String> unloaded() {
        boolean logs = changed.getOrDefault("appendonly", now.logsEveryWrite() ? "yes" : "no")
                .equalsIgnoreCase("yes");
        if (logs && !now.logsEveryWrite()) {
            return Optional.of("runs with appendonly no but would start with appendonly yes, and so would load an old"
                    + " append-only file or none (dbops reconfigure --set appendonly=yes mends that)");
        }
        return elsewhere
                .map(directory -> "would look for its files in " + directory + " at its next start, where they are not")
                .or(() -> (logs ? List.of("appendfilename", "appenddirname") : List.of("dbfilename"))
                        .stream()
                                .filter(changed::containsKey)
                                .findFirst()
                                .map(key -> "would start with another " + key + ", and so would not find its files"))
                .or(() -> logs
                        ? now.unsavedInLog()
                        : now.unsavedAtShutdown()
                                .map(why -> now.logsEveryWrite()
                                        ? "would start with appendonly no, and then " + why
                                        : why));
    }

    /** @param who the members that would differ in just this way */
    List<Hazard> hazards(String who, Capacity capacity, int members) {
        List<Hazard> hazards = new ArrayList<>();
        capacity.under(changed, who + " would start with", PERSIST).ifPresent(hazards::add);
        RedisValues.amount(changed.getOrDefault("min-replicas-to-write", ""))
                .filter(replicas -> replicas >= members)
                .ifPresent(replicas -> hazards.add(HazardCode.BLOCKS_WRITES.of(
                        who + " would start with min-replicas-to-write " + replicas + ", more replicas than there are",
                        PERSIST)));
        if (!lostLogins.isEmpty()) {
            hazards.add(HazardCode.NOT_REPLICATED.blocking(
                    who + " would start without the present logins of the ACL users " + Names.list(lostLogins),
                    "put them, with their present passwords, in the configuration first"));
        }
        if (!changed.isEmpty()) {
            hazards.add(HazardCode.NOT_REPLICATED.of(
                    "a restart of " + who + " changes " + describeChanges(),
                    "store with dbops reconfigure any running value that is to stay"));
        }
        return hazards;
    }

    String describeChanges() {
        return changed.entrySet().stream()
                .map(setting -> {
                    String key = setting.getKey();
                    String running = now.settings().getOrDefault(key, "");
                    return shows(key, running) && shows(key, setting.getValue())
                            ? key + " from '" + running + "' to '" + setting.getValue() + "'"
                            : key;
                })
                .collect(joining(", "));
    }

    private static boolean shows(String key, String value) {
        return !Sensitive.mayBeSecret(key, value) && Harmless.value(value, RedisValues.choices(key));
    }

    private static Optional<String> elsewhere(
            Answer now, StartSettings start, Map<String, String> next, UnaryOperator<String> resolve) {
        String container = start.files().server().container().getName();
        boolean inWorkingDirectory = start.complete()
                && start.files().server().lines().stream().noneMatch(line -> line.matches("(.*\\W)?cd\\s.*"));
        Optional<String> base = Optional.ofNullable(
                        start.files().server().container().getWorkingDir())
                .or(() -> Optional.of(now.sections().text("pwd").strip()))
                .filter(path -> inWorkingDirectory && path.startsWith("/"));
        Optional<String> written =
                start.effective().containsKey("dir") ? Optional.ofNullable(next.get("dir")) : Optional.of(".");
        Optional<String> directory = written.filter(path -> path.matches("[\\w./@+-]+"))
                .flatMap(path -> path.startsWith("/") ? Optional.of(path) : base.map(root -> root + "/" + path))
                .map(path -> Path.of(path).normalize().toString());
        return now.directory().stream()
                .findFirst()
                .flatMap(present -> directory.filter(path -> {
                    NextPod pod = start.files().pod();
                    return !pod.findsAgain(now.server().pod(), container, present, path)
                            && !(resolve.apply(path).equals(present)
                                    && pod.findsAgain(now.server().pod(), container, path, path));
                }));
    }

    /** A user that a deploy has taken out of the file was meant to go, and one that a script creates comes back. */
    private static List<String> lostLogins(Answer now, StartSettings start, Map<String, String> next) {
        Optional<String> aclFile = start.value("aclfile")
                .or(() -> Optional.ofNullable(now.settings().get("aclfile")))
                .filter(path -> !path.isEmpty());
        Optional<List<Directive>> declared =
                aclFile.isPresent() ? start.files().read(aclFile.get()) : Optional.of(start.directives());
        if (declared.isEmpty() || start.files().lines().anyMatch(line -> line.matches("(?i).*acl\\s+setuser.*"))) {
            return List.of();
        }
        Map<String, Login> there = new HashMap<>(now.logins());
        if (now.server().hasRun("acl", "setuser")) {
            there.keySet()
                    .removeIf(user -> !user.equals(Login.DEFAULT_USER)
                            && declared.get().stream()
                                    .noneMatch(line -> line.key().equals("user " + user)));
            there.putAll(Login.of(declared.get()));
        }
        Login ofDefault = Login.of(
                        declared.get().stream().filter(Directive::certain).toList())
                .get(Login.DEFAULT_USER);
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
