package dev.dbops.settings;

import com.google.common.collect.Streams;
import dev.dbops.attempt.Parallel;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Names;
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
import dev.dbops.spi.SettingsDriver.DatabaseStore;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Compares what a component's members have with the settings that they should have. */
record Inspector(ComponentConfig config, SettingsChange settings) {
    private static final int LONGEST_VALUE = 80;

    /**
     * @param unsettled files that an earlier operation wrote and did not see into effect
     * @param hideOld whether to keep former values out of the diff, as for a whole file
     */
    Assessment assess(Component component, Set<FileRef> unsettled, boolean hideOld, List<String> warnings) {
        Map<String, List<ReadBack>> lacking = new LinkedHashMap<>();
        List<List<ReadBack>> answers = Parallel.map(component.members(), member -> lacking(member, unsettled));
        for (int i = 0; i < answers.size(); i++) {
            lacking.put(component.members().get(i).name(), answers.get(i));
        }
        List<Change> changes = settings.edits().stream()
                .map(edit -> change(
                        edit,
                        hideOld,
                        answers.stream()
                                .flatMap(List::stream)
                                .noneMatch(r -> r.edit().equals(edit))))
                .toList();
        return new Assessment(
                changes,
                !settings.changes(),
                members(lacking, reading -> true),
                members(
                        lacking,
                        reading -> reading.state() == State.DIFFERS
                                && !reading.edit().effect().live()),
                readsBack(),
                config.driver().canReload(settings.edits()),
                config.store().operated(),
                evidence(),
                warnings,
                deployed(),
                List.of());
    }

    private List<Assessment.DeployedFile> deployed() {
        return settings.files().stream()
                .filter(FileDiff::changes)
                .map(FileDiff::ref)
                .flatMap(file -> config.store().deployer(file).stream()
                        .map(deployer -> new Assessment.DeployedFile(file.toString(), "data." + file.name(), deployer)))
                .toList();
    }

    private static List<String> members(Map<String, List<ReadBack>> lacking, Predicate<ReadBack> counts) {
        return lacking.keySet().stream()
                .filter(name -> lacking.getOrDefault(name, List.of()).stream().anyMatch(counts))
                .toList();
    }

    private List<ReadBack> lacking(Member member, Set<FileRef> unsettled) {
        if (member.health() == Health.DOWN || member.health() == Health.UNKNOWN) {
            return settings.edits().stream().map(ReadBack::unknown).toList();
        }
        PodExec console = config.console(member.name());
        List<ReadBack> lacking = new ArrayList<>();
        List<ReadBack> readings;
        try {
            readings = config.driver().read(console, settings.edits());
        } catch (IllegalStateException unanswered) {
            if (!config.driver().refusesLogin(console)) {
                throw unanswered;
            }
            return settings.edits().stream().map(ReadBack::unknown).toList();
        }
        for (ReadBack reading : readings) {
            SettingDiff edit = reading.edit();
            if (reading.state() == State.OVERRIDDEN) {
                throw new Refusal("on " + member.name() + ", " + reading.detail());
            }
            boolean presumed = reading.state() == State.UNKNOWN
                    && !edit.changes()
                    && (edit.file() == null || (!unsettled.contains(edit.file()) && fileHas(console, edit)));
            if (reading.state() != State.IN_EFFECT && !presumed) {
                lacking.add(reading);
            }
        }
        return lacking;
    }

    private boolean fileHas(PodExec member, SettingDiff edit) {
        return settings.files().stream()
                .filter(file -> file.ref().equals(edit.file()))
                .allMatch(file -> member.file(file.ref())
                        .map(text -> file.has(text, edit))
                        .orElse(true));
    }

    boolean readsBack() {
        return settings.edits().stream().allMatch(config.driver()::readsBack);
    }

    boolean changesFiles() {
        return settings.files().stream().anyMatch(FileDiff::changes);
    }

    List<SettingDiff> edits() {
        return settings.edits();
    }

    void requireAsPlanned(List<Change> planned, boolean hideOld) {
        List<Change> now = settings.edits().stream()
                .map(edit -> change(edit, hideOld, false))
                .toList();
        if (now.size() != planned.size()
                || !Streams.zip(now.stream(), planned.stream(), Inspector::matches)
                        .allMatch(same -> same)) {
            throw new PermanentFailure(
                    "the settings, or what the members say of them, have changed since the plan was made, and nothing was written; try again");
        }
    }

    /** A plan that 0.2.0 made shows text that is now hidden. */
    private static boolean matches(Change now, Change planned) {
        return now.place().equals(planned.place())
                && now.key().equals(planned.key())
                && now.effect() == planned.effect()
                && (now.diff().equals(planned.diff())
                        || (now.diff().contains(SettingDiff.HIDDEN)
                                && !planned.diff().contains(SettingDiff.HIDDEN)));
    }

    private Change change(SettingDiff edit, boolean hideOld, boolean inEffect) {
        String place = edit.file() != null
                ? edit.file().toString()
                : config.driver().databaseStore().map(DatabaseStore::name).orElse("the database");
        String unset = edit.builtIn() == null ? "(not set)" : "(not set, " + shown(edit, edit.builtIn()) + ")";
        String old = edit.before() == null ? unset : hideOld ? "..." : shown(edit, edit.before());
        String next = edit.after() == null ? unset : shown(edit, edit.after());
        String diff = edit.wholeFile()
                ? (edit.changes() ? "the whole file is replaced" : "the file is the same")
                : edit.key() + ": " + (edit.changes() ? old + " -> " + next : next + ", as stored already");
        return new Change(place, edit.key(), diff, edit.effect(), inEffect);
    }

    /** Each line of a repeated option is shown. In INI files nothing else has several. */
    private String shown(SettingDiff edit, String value) {
        String masked = edit.show(value);
        boolean repeated = masked.contains("\n")
                && settings.files().stream()
                        .anyMatch(file -> file.ref().equals(edit.file())
                                && (file.syntax() == Syntax.MYSQL || file.syntax() == Syntax.INI));
        return repeated ? masked.lines().map(Inspector::shortened).toList().toString() : shortened(masked);
    }

    private static String shortened(String value) {
        String line = value.replaceAll("\\p{Cntrl}", " ");
        return line.isEmpty() ? "''" : line.length() > LONGEST_VALUE ? line.substring(0, LONGEST_VALUE) + "..." : line;
    }

    /** The files as they are stored now. Fails if someone has taken our change out of them. */
    Map<FileRef, String> storedFiles() {
        Map<FileRef, String> texts = new LinkedHashMap<>();
        for (FileDiff file : settings.files()) {
            String text = config.store().read(file.ref());
            if (!settings.editsIn(file.ref()).stream().allMatch(edit -> file.has(text, edit))) {
                throw new PermanentFailure(config.store().lastWriter(file.ref()) + " changed the same settings in "
                        + file + " meanwhile; their edit stands");
            }
            texts.put(file.ref(), text);
        }
        return texts;
    }

    /** A file that a running pod should have received by now, and has not. */
    Optional<FileRef> undelivered(PodExec member, Map<FileRef, String> stored) {
        return stored.keySet().stream()
                .filter(file -> config.mounted(file).refreshed())
                .filter(file -> member.file(file)
                        .filter(text -> !text.equals(stored.get(file)))
                        .isPresent())
                .findFirst();
    }

    /** What the member says is not as it should be. Fails where waiting cannot help. */
    Optional<String> discrepancy(PodExec member) {
        return discrepancy(member, config.driver().read(member, settings.edits()));
    }

    Optional<String> discrepancy(PodExec member, List<ReadBack> readings) {
        for (ReadBack reading : readings) {
            SettingDiff edit = reading.edit();
            switch (reading.state()) {
                case REJECTED, OVERRIDDEN ->
                    throw new PermanentFailure("on " + member.name() + ", " + reading.detail());
                case DIFFERS -> {
                    return Optional.of("on " + member.name() + ", " + reading.detail() + ", not "
                            + edit.wanted().map(edit::show).orElse("its default"));
                }
                case UNKNOWN -> {
                    if (edit.file() != null && !config.mounted(edit.file()).refreshed() && !fileHas(member, edit)) {
                        return Optional.of(member.name() + " still has the former "
                                + edit.file().name());
                    }
                }
                case IN_EFFECT -> {}
            }
        }
        return Optional.empty();
    }

    /** Completes "every member ...". */
    String evidence() {
        List<SettingDiff> unread = settings.edits().stream()
                .filter(edit -> !config.driver().readsBack(edit))
                .toList();
        List<String> parts = new ArrayList<>();
        if (unread.size() < settings.edits().size()) {
            config.driver().engine().ifPresent(engine -> parts.add(engine.evidence()));
        }
        if (!unread.isEmpty() || settings.edits().isEmpty()) {
            List<String> names = settings.refs().stream().map(FileRef::name).toList();
            boolean visible = settings.refs().stream().allMatch(config::visible);
            parts.add((visible
                            ? "is Ready and has the stored " + Names.list(names)
                            : "is Ready; " + Names.list(names) + " could not be read in the pods")
                    + " (the program could not be asked for the values)");
        }
        return String.join(", and ", parts);
    }
}
