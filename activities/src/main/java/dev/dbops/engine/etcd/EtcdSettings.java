package dev.dbops.engine.etcd;

import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.component.ComponentState;
import dev.dbops.configuration.AccessFailure;
import dev.dbops.configuration.FileDiff;
import dev.dbops.configuration.PodExec;
import dev.dbops.configuration.ReadBack;
import dev.dbops.configuration.SettingDiff;
import dev.dbops.engine.Scripts;
import dev.dbops.failure.Refusal;
import dev.dbops.failure.Spelling;
import dev.dbops.format.ConfigFile;
import dev.dbops.format.Syntax;
import dev.dbops.kubernetes.PodShell;
import dev.dbops.kubernetes.Redactor;
import dev.dbops.reconfigure.Effect;
import dev.dbops.spi.SettingsDriver;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;

/** Configures etcd through a file of environment variables. etcd cannot report its settings, so they are read from /proc. */
final class EtcdSettings implements SettingsDriver {
    /** A script that prints the requested variables and flags of the etcd process. The others are left out, as they may hold credentials. */
    private static final String PROCESS = """
            for p in /proc/[0-9]*; do
              read -r comm 2>/dev/null <$p/comm && [ "$comm" = etcd ] || continue
              [ "$(tr '\\0' '\\n' <$p/cmdline | sed -n 2p)" = --help ] && continue
              tr '\\0' '\\n' <$p/environ | grep -E "^($1)="
              tr '\\0' '\\n' <$p/cmdline | sed '/^--[^=]*$/{$!N;/\\n--/{P;D;};s/\\n/=/;}' | grep -E "^--($2)(=|\\$)"
              [ -r $p/environ ]; exit
            done
            echo 'etcd is not running' >&2; exit 1
            """;

    private static final Pattern FLAG = Pattern.compile("(?m)^\\s+--([a-z0-9-]+)");
    private static final Set<String> IMMUTABLE =
            Set.of("ETCD_NAME", "ETCD_DATA_DIR", "ETCD_WAL_DIR", "ETCD_FORCE_NEW_CLUSTER", "ETCD_CONFIG_FILE");

    private static final String DEFAULT_QUOTA = String.valueOf(2L << 30);
    private static final String TRIAL = Scripts.read(EtcdSettings.class, "trial.sh");

    /** The variables to omit when etcd is started only to validate settings, because they make it open a file, a port or a connection. */
    private static final Pattern NOT_TRIED = Pattern.compile(
            "ETCD_(NAME|INITIAL_.*|DISCOVERY.*|PROXY.*|FORCE_NEW_CLUSTER|AUTH_TOKEN|.*(_DIR|_URLS|_FILE|_TLS|CERT_AUTH|_OUTPUTS?|ROTATION.*|TRACING.*))");

    private static final Pattern REJECTION = Pattern.compile(
            ".*(verify(ing)? flags|invalid value|error parsing CompactionRetention|unsupported compaction mode|(unknown|unrecognized) (auto-compaction-mode|level|logger)).*");

    /** etcd validates these two settings against each other, so both are needed for validation even if one comes from a flag. */
    private static final List<String> TIMING = List.of("ETCD_HEARTBEAT_INTERVAL", "ETCD_ELECTION_TIMEOUT");

    private static final Map<String, List<String>> CHOICES = Map.of(
            "ETCD_LOG_LEVEL", List.of("debug", "info", "warn", "error", "panic", "fatal"),
            "ETCD_LOG_FORMAT", List.of("json", "console"),
            "ETCD_AUTO_COMPACTION_MODE", List.of("periodic", "revision"),
            "ETCD_METRICS", List.of("basic", "extensive"),
            "ETCD_INITIAL_CLUSTER_STATE", List.of("new", "existing"));

    private final Etcdctl etcdctl;

    EtcdSettings(Etcdctl etcdctl) {
        this.etcdctl = etcdctl;
    }

    @Override
    public List<String> choices(String key) {
        return CHOICES.getOrDefault(key, List.of());
    }

    @Override
    public void parse(PodExec member, List<FileDiff> files, List<SettingDiff> edits) {
        ComponentState state = member.state();
        Pod pod = member.pod();
        if (!edits.isEmpty() && etcdctl.startedWith(state, pod, "config-file").isPresent()) {
            throw new Refusal(
                    "etcd is started with a configuration file, and so ignores its variables: changing an ETCD_* variable would have no effect. Change that file instead");
        }
        Map<String, String> settings = new TreeMap<>();
        for (FileDiff file : files) {
            if (file.syntax() == Syntax.DOTENV) {
                settings.putAll(ConfigFile.parse(Syntax.DOTENV, file.after()).settings());
            }
        }
        for (String key : TIMING) {
            if (!settings.containsKey(key)
                    && edits.stream().map(SettingDiff::key).noneMatch(key::equals)) {
                etcdctl.startedWith(state, pod, flag(key)).ifPresent(value -> settings.put(key, value));
            }
        }
        StringBuilder draft = new StringBuilder();
        settings.forEach((key, value) -> {
            if (key.matches("ETCD_\\w+") && !NOT_TRIED.matcher(key).matches() && !value.matches("(?s).*[$`].*")) {
                draft.append("export " + key + "=" + Scripts.quote(value) + "\n");
            }
        });
        String output = member.withFiles(Map.of("/etcd.env", draft.toString()), TRIAL, List.of());
        for (String line : output.lines().toList()) {
            if (REJECTION.matcher(line).matches() && !line.contains("environment variable")) {
                throw new Refusal("etcd would not start with the new file: " + Redactor.line(line));
            }
        }
    }

    @Override
    public List<Hazard> hazards(PodExec member, List<SettingDiff> edits) {
        return edits.stream()
                .filter(SettingDiff::changes)
                .flatMap(edit -> hazard(member, edit).stream())
                .toList();
    }

    private Optional<Hazard> hazard(PodExec member, SettingDiff edit) {
        String wanted = edit.wanted().orElse("");
        String remedy = "leave that setting unchanged";
        return switch (edit.key()) {
            case "ETCD_QUOTA_BACKEND_BYTES" ->
                EtcdNextStart.overQuota(
                        edit.wanted().orElse(DEFAULT_QUOTA),
                        Status.ask(member.state(), member.pod(), etcdctl).databaseSize());
            case "ETCD_UNSAFE_NO_FSYNC" ->
                wanted.matches("(?i)1|t|true")
                        ? Optional.of(HazardCode.DATA_LOSS.of(
                                "ETCD_UNSAFE_NO_FSYNC lets a crash of the node lose committed writes", remedy))
                        : Optional.empty();
            case "ETCD_MAX_TXN_OPS" ->
                wanted.matches("0+")
                        ? Optional.of(HazardCode.BLOCKS_WRITES.of(
                                "with ETCD_MAX_TXN_OPS=0, etcd rejects every transaction", remedy))
                        : Optional.empty();
            default -> Optional.empty();
        };
    }

    /** Tests a write by deleting a key that does not exist, which goes through Raft like any write but creates no revision. */
    @Override
    public Optional<AccessFailure> tryLoginAndWrite(PodExec member) {
        PodShell.Result result =
                etcdctl.run(member.state(), member.pod(), "del", "dbops-write-probe-" + UUID.randomUUID());
        if (!result.succeeded()) {
            String why = Etcdctl.describeError(result);
            return Optional.of(Etcdctl.lacksLogin(result) ? AccessFailure.ofLogin(why) : AccessFailure.ofWrite(why));
        }
        return Status.ask(member.state(), member.pod(), etcdctl).alarms().stream()
                .findFirst()
                .map(alarm -> AccessFailure.ofWrite("etcd has raised the alarm " + alarm));
    }

    @Override
    public Optional<Syntax> recognise(String fileName) {
        return Syntax.ofFile(fileName).filter(Syntax.DOTENV::equals);
    }

    @Override
    public List<SettingDiff> examine(PodExec member, List<SettingDiff> edits) {
        List<String> known = FLAG.matcher(member.script("etcd --help 2>&1 || true", List.of()))
                .results()
                .map(flag -> BareEtcdctl.variable("ETCD", flag.group(1)))
                .toList();
        List<String> process = process(member, edits);
        for (SettingDiff edit : edits) {
            if (IMMUTABLE.contains(edit.key())) {
                throw new Refusal(
                        edit.key() + " is immutable: if it changed, a member would lose its identity or its data");
            }
            if (edit.after() == null) {
                continue;
            }
            // Reject only likely typos: etcd ignores unknown variables, and images define their own ETCD_* ones.
            Optional<String> meant =
                    known.contains(edit.key()) ? Optional.empty() : Spelling.nearest(edit.key(), known, 2);
            if (meant.isPresent()) {
                throw new Refusal("etcd has no setting " + edit.key() + "; did you mean " + meant.get() + "?");
            }
            if (value(process, "--" + flag(edit.key())).isPresent() && edit.before() == null) {
                throw new Refusal("etcd is started with --" + flag(edit.key()) + ", and will not start with "
                        + edit.key() + " as well; change that flag in the pod template instead");
            }
        }
        return edits.stream().map(edit -> edit.with(Effect.RESTART, null)).toList();
    }

    @Override
    public List<ReadBack> reload(PodExec member, List<SettingDiff> edits) {
        return read(member, edits); // Nothing to reload: etcd reads its settings only at startup.
    }

    @Override
    public List<ReadBack> read(PodExec member, List<SettingDiff> edits) {
        List<String> process = process(member, edits);
        List<ReadBack> results = new ArrayList<>();
        for (SettingDiff edit : edits) {
            Optional<String> actual = value(process, "--" + flag(edit.key())).or(() -> value(process, edit.key()));
            // A variable that was removed from the file may still be set by the pod template.
            boolean fromTemplate = edit.after() == null
                    && member.mayHaveVariable(edit.key())
                    && !actual.equals(Optional.ofNullable(edit.before()));
            results.add(ReadBack.of(edit, actual.equals(edit.wanted()) || fromTemplate, actual.orElse("not set")));
        }
        return results;
    }

    private static List<String> process(PodExec member, List<SettingDiff> edits) {
        List<String> variables = edits.stream().map(SettingDiff::key).toList();
        List<String> flags = variables.stream().map(EtcdSettings::flag).toList();
        return member.script(PROCESS, List.of(String.join("|", variables), String.join("|", flags)))
                .lines()
                .toList();
    }

    private static Optional<String> value(List<String> process, String name) {
        return process.stream()
                .filter(line -> line.equals(name) || line.startsWith(name + "="))
                .map(line -> line.equals(name) ? "true" : line.substring(name.length() + 1))
                .reduce((first, second) -> second);
    }

    private static String flag(String variable) {
        return variable.replaceFirst("^ETCD_", "").toLowerCase(Locale.ROOT).replace('_', '-');
    }

    @Override
    public String evidence() {
        return "has the new values in its etcd process's environment or arguments (etcd cannot read its settings back)";
    }
}
