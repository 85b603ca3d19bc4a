package dev.dbops.settings;

import static dev.dbops.configuration.SettingDiff.HIDDEN;

import dev.dbops.attempt.Parallel;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Workload;
import dev.dbops.cluster.Workload.Deployer;
import dev.dbops.configuration.FileDiff;
import dev.dbops.configuration.FileRef;
import dev.dbops.configuration.PodExec;
import dev.dbops.configuration.ReadBack;
import dev.dbops.configuration.ReadBack.State;
import dev.dbops.configuration.SettingDiff;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.format.Syntax;
import dev.dbops.reconfigure.Assessment;
import dev.dbops.reconfigure.Assessment.Change;
import dev.dbops.reconfigure.Assessment.DeployedFile;
import dev.dbops.reconfigure.FileChange;
import dev.dbops.reconfigure.SettingsActivities.Requested;
import dev.dbops.settings.ChangeBuilder.CopiedFiles;
import dev.dbops.spi.SettingsDriver.DatabaseStore;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Works out what a settings change means for a component: the diff, which members do not have the new values yet, warnings and hazards. */
record Assessor(ComponentConfig config, SettingsChange settings) {
    private static final int MAX_LENGTH = 80;

    /** Assesses a requested settings change for the plan, before anything is written. */
    Assessment assess(Component component, Requested requested, SettingsHistory history, CopiedFiles copies) {
        Optional<PodExec> member = config.memberToAsk(component);
        List<String> warnings = new ArrayList<>(config.store().requireWritable(settings.changedFiles()));
        for (FileDiff file : settings.files()) {
            var rendering = file.rendering();
            if (file.changes() && rendering != null && rendering.parameters().isEmpty()) {
                warnings.add(
                        file
                                + " is given to the operator whole, so it will no longer follow its template (later changes to the operator's template will not reach it)");
            }
        }
        history.unverifiedChange().ifPresent(warnings::add);
        if (member.isEmpty() && config.driver().engine().isPresent()) {
            warnings.add("no member is running, so the database could not check the names and values");
        }
        warnings.addAll(copies.warnings(settings.refs()));
        warnings.addAll(howToSeeHiddenValues(member));
        Map<String, List<ReadBack>> lacking = lacking(component, history.unverifiedFiles());
        return assessment(lacking, replacesFile(requested), warnings, List.of(), hazards(requested, member));
    }

    /** Works out which members must reload or restart after a rollback has restored the previous settings. Those that reject logins must restart. */
    Assessment assessRestored(Component component, List<String> warnings, List<String> lockedOut) {
        return assessment(lacking(component, Set.of()), true, warnings, lockedOut, List.of());
    }

    private Assessment assessment(
            Map<String, List<ReadBack>> lacking,
            boolean hideOld,
            List<String> warnings,
            List<String> alsoRestart,
            List<Hazard> hazards) {
        Set<SettingDiff> notInEffect = new HashSet<>();
        Set<String> needRestart = new LinkedHashSet<>();
        lacking.forEach((member, readings) -> {
            for (ReadBack reading : readings) {
                notInEffect.add(reading.edit());
                if (reading.state() == State.DIFFERS && !reading.edit().effect().live()) {
                    needRestart.add(member);
                }
            }
        });
        needRestart.addAll(alsoRestart);
        List<DeployedFile> deployed = new ArrayList<>();
        for (FileRef file : settings.changedFiles()) {
            Optional<Deployer> deployer = config.store().deployer(file);
            deployer.ifPresent(tool -> deployed.add(new DeployedFile(file.toString(), "data." + file.name(), tool)));
        }
        return new Assessment(
                settings.edits().stream()
                        .map(edit -> change(edit, hideOld, !notInEffect.contains(edit)))
                        .toList(),
                !settings.changes(),
                List.copyOf(lacking.keySet()),
                List.copyOf(needRestart),
                settings.edits().stream().allMatch(config.driver()::readsBack),
                config.driver().canReload(settings.edits()),
                config.store().operated(),
                config.evidence(settings),
                warnings,
                deployed,
                hazards);
    }

    /** Returns, by member name, the requested settings that are not in effect on that member. Omits the members that have them all. */
    private Map<String, List<ReadBack>> lacking(Component component, Set<FileRef> unverified) {
        List<List<ReadBack>> answers = Parallel.map(component.members(), member -> lacking(member, unverified));
        Map<String, List<ReadBack>> lacking = new LinkedHashMap<>();
        for (int i = 0; i < answers.size(); i++) {
            lacking.put(component.members().get(i).name(), answers.get(i));
        }
        lacking.values().removeIf(List::isEmpty);
        return lacking;
    }

    private List<ReadBack> lacking(Member member, Set<FileRef> unverified) {
        List<ReadBack> unknown =
                settings.edits().stream().map(ReadBack::unknown).toList();
        if (member.health() == Health.DOWN || member.health() == Health.UNKNOWN) {
            return unknown;
        }
        PodExec exec = config.exec(member.name());
        List<ReadBack> readings;
        try {
            readings = config.driver().read(exec, settings.edits());
        } catch (IllegalStateException unanswered) {
            if (!config.driver().refusesLogin(exec)) {
                throw unanswered;
            }
            return unknown;
        }
        List<ReadBack> lacking = new ArrayList<>();
        for (ReadBack reading : readings) {
            SettingDiff edit = reading.edit();
            if (reading.state() == State.OVERRIDDEN) {
                throw new Refusal("on " + member.name() + ", " + reading.detail());
            }
            boolean assumedInEffect = reading.state() == State.UNKNOWN
                    && !edit.changes()
                    && (edit.file() == null || (!unverified.contains(edit.file()) && settings.inFileOf(exec, edit)));
            if (reading.state() != State.IN_EFFECT && !assumedInEffect) {
                lacking.add(reading);
            }
        }
        return lacking;
    }

    private List<Hazard> hazards(Requested requested, Optional<PodExec> member) {
        Set<Hazard> hazards = new LinkedHashSet<>();
        member.ifPresent(exec -> hazards.addAll(config.driver().hazards(exec, settings.edits())));
        for (FileChange change : requested.files()) {
            FileRef file = change.setFromSecret().isEmpty()
                    ? null
                    : config.fileFor(change).orElse(null);
            if (file != null && !file.secret() && settings.changedFiles().contains(file)) {
                hazards.add(HazardCode.EXPOSES_SECRET.of(
                        Names.list(change.setFromSecret().keySet()) + " would be copied from a Secret into "
                                + file.holder() + ", where anyone who can read ConfigMaps can see it",
                        "mount " + file.name() + " from a Secret instead"));
            }
        }
        Workload workload = config.state().workload();
        Optional<DatabaseStore> store = config.driver().databaseStore();
        List<String> values = settings.editsInDatabaseStore().stream()
                .filter(SettingDiff::changes)
                .map(edit -> edit.key() + ": " + (edit.after() == null ? "(not set)" : edit.show(edit.after())))
                .toList();
        if (store.isPresent() && workload.managedBy() != null && !values.isEmpty()) {
            hazards.add(HazardCode.REVERTED_BY_OWNER.of(
                    workload.managedBy() + " manages " + workload.title() + ", and its next deploy "
                            + store.get().atNextDeploy() + "; the values to keep are " + Names.list(values),
                    "make the same change in the Helm values or Git manifests that deploy it"));
        }
        return List.copyOf(hazards);
    }

    private List<String> howToSeeHiddenValues(Optional<PodExec> member) {
        return settings.edits().stream()
                .filter(edit -> edit.hiddenValues().findAny().isPresent())
                .flatMap(edit -> showCommand(edit.file(), member).stream())
                .distinct()
                .map(command ->
                        HIDDEN + " stands for text that may hold a secret; to see what is stored, run: " + command)
                .toList();
    }

    private Optional<String> showCommand(@Nullable FileRef file, Optional<PodExec> member) {
        if (file == null) {
            return member.flatMap(exec -> config.driver().databaseStore().map(store -> store.showCommand(exec)));
        }
        return Optional.of("kubectl get -n " + config.state().namespace() + (file.secret() ? " secret " : " configmap ")
                + file.configMap() + " -o jsonpath='{.data." + file.name().replace(".", "\\.") + "}'"
                + (file.secret() ? " | base64 -d" : ""));
    }

    void requireAsPlanned(Requested requested, List<Change> planned) {
        boolean same = settings.edits().size() == planned.size();
        for (int i = 0; same && i < planned.size(); i++) {
            same = matches(change(settings.edits().get(i), replacesFile(requested), false), planned.get(i));
        }
        if (!same) {
            throw new PermanentFailure(
                    "the settings, or what the members report about them, have changed since the plan was made, and nothing was written; try again");
        }
    }

    /** Returns whether a setting's change is still as planned. Tolerates a plan from dbops 0.2.0 that shows a value which is now masked. */
    private static boolean matches(Change now, Change planned) {
        return now.place().equals(planned.place())
                && now.key().equals(planned.key())
                && now.effect() == planned.effect()
                && (now.diff().equals(planned.diff())
                        || (now.diff().contains(HIDDEN) && !planned.diff().contains(HIDDEN)));
    }

    private static boolean replacesFile(Requested requested) {
        return requested.files().stream().anyMatch(file -> file.content() != null);
    }

    /** Describes one setting's change for the plan. {@code hideOld} omits the old value, as when a whole file is replaced. */
    private Change change(SettingDiff edit, boolean hideOld, boolean inEffect) {
        String place =
                edit.file() != null ? edit.file().toString() : config.driver().databaseStoreName();
        String unset = edit.builtIn() == null ? "(not set)" : "(not set, " + shown(edit, edit.builtIn()) + ")";
        String old = edit.before() == null ? unset : hideOld ? "..." : shown(edit, edit.before());
        String next = edit.after() == null ? unset : shown(edit, edit.after());
        String diff = edit.wholeFile()
                ? (edit.changes() ? "the whole file is replaced" : "the file is the same")
                : edit.key() + ": " + (edit.changes() ? old + " -> " + next : next + ", as stored already");
        return new Change(place, edit.key(), diff, edit.effect(), inEffect);
    }

    /** Formats a value for the plan, masked and shortened. A repeated INI option, which has one value per line, is shown as a list. */
    private String shown(SettingDiff edit, String value) {
        String masked = edit.show(value);
        boolean repeated = masked.contains("\n")
                && settings.files().stream()
                        .anyMatch(file -> file.ref().equals(edit.file())
                                && (file.syntax() == Syntax.MYSQL || file.syntax() == Syntax.INI));
        return repeated ? masked.lines().map(Assessor::shortened).toList().toString() : shortened(masked);
    }

    private static String shortened(String value) {
        String line = value.replaceAll("\\p{Cntrl}", " ");
        return line.isEmpty() ? "''" : line.length() > MAX_LENGTH ? line.substring(0, MAX_LENGTH) + "..." : line;
    }
}
