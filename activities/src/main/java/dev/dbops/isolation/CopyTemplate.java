package dev.dbops.isolation;

import com.google.common.base.Strings;
import dev.dbops.container.Containers;
import dev.dbops.copy.Copy;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.ExecAction;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LifecycleHandler;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Probe;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The pod template of a copy and the files that it mounts, while they are being rewritten. Its text may hold secrets. */
public final class CopyTemplate {
    /** With {@link Copy#LABEL}, the only label of a copy's pods. Argo CD would take app.kubernetes.io/instance for its own. */
    public static final String CLUSTER = "dbops.dev/cluster";

    private static final Pattern SETTINGS = Pattern.compile("(?i).*(\\.(conf|cnf|ini|ya?ml|json)|_CONFIGURATION)");
    private static final Pattern RUN_BY_SETTINGS = Pattern.compile(".*\\bpost_(bootstrap|init)\\b.*");

    /** Never run, since archiving is off and the copy does not start in recovery. */
    private static final Pattern UNUSED = Pattern.compile("(?i).*(archive|restore|archive_cleanup)[_-]command.*");

    private final Copy copy;
    private final String source;
    private final PodSpec pod;
    private final Container database;
    private final List<MountedData> data;
    private final Set<String> notes = new LinkedHashSet<>();
    private final List<HasMetadata> added = new ArrayList<>();
    private final List<HasMetadata> generated = new ArrayList<>();
    private final List<HasMetadata> reserved = new ArrayList<>();
    private @Nullable String roleLabel;

    /** One command word, variable or file. {@code field} says where it is, for a message. */
    private record Text(String field, String name, String value, Consumer<String> replace, boolean runs) {}

    /** {@code source} is the source workload's kind and name. The template edits {@code pod} and {@code data} in place. */
    CopyTemplate(Copy copy, String source, PodSpec pod, Container database, List<MountedData> data) {
        this.copy = copy;
        this.source = source;
        this.pod = pod;
        this.database = database;
        this.data = data;
    }

    public static Map<String, String> labels(Copy copy) {
        return new TreeMap<>(Map.of(CLUSTER, copy.name(), Copy.LABEL, copy.id()));
    }

    public static ObjectMeta metadata(Copy copy, String name) {
        return new ObjectMetaBuilder()
                .withName(name)
                .withNamespace(copy.namespace())
                .withLabels(labels(copy))
                .build();
    }

    public Copy copy() {
        return copy;
    }

    public Container database() {
        return database;
    }

    /** Edits every command, variable (as NAME=VALUE) and file. Returns whether anything changed. */
    public boolean rewrite(UnaryOperator<String> edit) {
        boolean changed = false;
        for (Text text : texts()) {
            String edited = edit.apply(text.value());
            if (!edited.equals(text.value())) {
                text.replace().accept(edited);
                changed = true;
            }
        }
        return changed;
    }

    /** Returns the first match outside comments. */
    public Optional<MatchResult> find(Pattern pattern) {
        return texts().stream()
                .flatMap(text -> pattern.matcher(withoutComments(text.value())).results())
                .findFirst();
    }

    /** Refuses if any command, variable or file matches. */
    public void refuseMention(Pattern pattern, String why) {
        for (Text text : texts()) {
            if (pattern.matcher(withoutComments(text.value())).find()) {
                throw refusal(text.field(), why);
            }
        }
    }

    /** Refuses if something that the pod runs by itself matches: a command, a hook, an init script, or a script that these name. */
    public void refuseAtStartup(Pattern pattern, String why) {
        List<Text> left = new ArrayList<>(texts());
        Deque<Text> reached = new ArrayDeque<>(left.stream().filter(Text::runs).toList());
        left.removeIf(Text::runs);
        while (!reached.isEmpty()) {
            Text text = reached.remove();
            String run = executed(text);
            if (pattern.matcher(run).find()) {
                throw refusal(text.field(), why);
            }
            left.stream().filter(file -> run.contains(file.name())).forEach(reached::add);
            left.removeIf(file -> run.contains(file.name()));
        }
    }

    public Refusal refusal(String field, String why) {
        return new Refusal(source + " cannot be copied safely: " + field + " " + why);
    }

    public void setVariable(String name, String value) {
        removeVariables(Pattern.quote(name));
        Pods.allContainers(pod).forEach(container -> container.getEnv().add(0, new EnvVar(name, value, null)));
    }

    /** Removes the variables whose names match, also from what envFrom reads, and returns their names. */
    public Set<String> removeVariables(String names) {
        Set<String> removed = new TreeSet<>();
        Predicate<String> remove = name -> {
            if (name.matches(names)) {
                removed.add(name);
            }
            return removed.contains(name);
        };
        Pods.allContainers(pod)
                .forEach(container -> container.getEnv().removeIf(variable -> remove.test(variable.getName())));
        data.stream()
                .filter(MountedData::variables)
                .forEach(each -> each.entries().keySet().removeIf(remove));
        return removed;
    }

    /** Tells the user, in the plan, how the copy differs from its source. */
    public void note(String note) {
        notes.add(note);
    }

    public void add(HasMetadata object) {
        added.add(object);
    }

    /** Adds an object that a controller or the database's manager will own, and that therefore does not belong in git. */
    public void generate(HasMetadata object) {
        generated.add(object);
    }

    /** Demands that this object does not exist, because the copy would adopt it. */
    public void reserve(HasMetadata object) {
        reserved.add(object);
    }

    /** Declares the label in which the database's manager will write each member's role. */
    public void labelsRolesWith(String key) {
        roleLabel = key;
    }

    @Nullable
    String roleLabel() {
        return roleLabel;
    }

    List<String> notes() {
        return List.copyOf(notes);
    }

    List<HasMetadata> added() {
        return added;
    }

    List<HasMetadata> generated() {
        return generated;
    }

    List<HasMetadata> reserved() {
        return reserved;
    }

    private static String withoutComments(String text) {
        return String.join("\n", Containers.scriptLines(text));
    }

    private static String executed(Text text) {
        boolean settings = SETTINGS.matcher(text.name()).matches();
        return withoutComments(text.value())
                .lines()
                .filter(line -> settings
                        ? RUN_BY_SETTINGS.matcher(line).matches()
                        : !UNUSED.matcher(line).matches())
                .collect(Collectors.joining("\n"));
    }

    private List<Text> texts() {
        List<Text> texts = new ArrayList<>();
        for (Container container : Pods.allContainers(pod)) {
            String where = " of container " + container.getName();
            addWords(texts, "the command" + where, container.getCommand());
            addWords(texts, "the args" + where, container.getArgs());
            hooks(container).forEach(hook -> addWords(texts, "a probe or lifecycle hook" + where, hook.getCommand()));
            for (EnvVar variable : container.getEnv()) {
                if (!MountedData.namesSecret(variable.getName())) {
                    texts.add(assignment(
                            "the variable " + variable.getName() + where,
                            variable.getName(),
                            variable.getValue(),
                            variable::setValue));
                }
            }
        }
        for (MountedData each : data) {
            each.entries().forEach((key, value) -> {
                String field = "the key " + key + " of " + each.title();
                Consumer<String> replace = edited -> each.entries().put(key, edited);
                if (each.variables() && !MountedData.namesSecret(key)) {
                    texts.add(assignment(field, key, value, replace));
                } else if (!each.variables() && each.isText(key)) {
                    texts.add(new Text(
                            field,
                            key,
                            value,
                            replace,
                            each.initScripts() || SETTINGS.matcher(key).matches()));
                }
            });
        }
        return texts;
    }

    /** A variable that comes from a Secret or from the pod has no value here, and stays as it is. */
    private static Text assignment(String field, String name, @Nullable String value, Consumer<String> set) {
        Consumer<String> replace = edited ->
                Optional.ofNullable(value).ifPresent(old -> set.accept(edited.substring(edited.indexOf('=') + 1)));
        return new Text(field, name, name + "=" + Strings.nullToEmpty(value), replace, true);
    }

    private static void addWords(List<Text> texts, String field, List<String> words) {
        IntStream.range(0, words.size())
                .forEach(at -> texts.add(new Text(field, "", words.get(at), edited -> words.set(at, edited), true)));
    }

    private static Stream<ExecAction> hooks(Container container) {
        Stream<ExecAction> probes = Stream.of(
                        container.getStartupProbe(), container.getReadinessProbe(), container.getLivenessProbe())
                .filter(Objects::nonNull)
                .map(Probe::getExec);
        Stream<ExecAction> hooks = Stream.ofNullable(container.getLifecycle())
                .flatMap(lifecycle -> Stream.of(lifecycle.getPostStart(), lifecycle.getPreStop()))
                .filter(Objects::nonNull)
                .map(LifecycleHandler::getExec);
        return Stream.concat(probes, hooks).filter(Objects::nonNull);
    }
}
