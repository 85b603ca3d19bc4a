package dev.dbops.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Container;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/**
 * An operation, and what it must have brought about if it succeeds.
 *
 * @param command its first words, if those are not the verb and the round's cluster
 */
record Move(String id, Verb verb, List<String> command, List<String> flags, Runnable mustHold) {
    Move(String id, Verb verb, List<String> flags, Runnable mustHold) {
        this(id, verb, List.of(), flags, mustHold);
    }

    /** For one that its own class judges. */
    static Move unjudged(Verb verb, int serial, String... flags) {
        return new Move("op-" + serial, verb, List.of(flags), () -> {});
    }

    Move as(String... words) {
        return new Move(id, verb, List.of(words), flags, mustHold);
    }

    Move again() {
        return new Move(id + "-again", verb, command, flags, mustHold);
    }

    /** Chooses the details by the database's present state. The serial number keeps ids and values from repeating. */
    static Move of(Verb verb, int serial, Judge judge, Random random) {
        String id = "op-" + serial;
        return switch (verb) {
            case SWITCHOVER ->
                random.nextInt(4) == 0
                        ? new Move(id, verb, List.of(), () -> {})
                        : switchover(id, judge, judge.subject().cluster + "-" + random.nextInt(judge.replicas()));
            case RESTART -> restart(id, judge);
            case STOP ->
                new Move(id, verb, List.of(), () -> assertThat(judge.uids()).isEmpty());
            case START ->
                new Move(id, verb, List.of(), () -> assertThat(judge.replicas()).isPositive());
            case RECONFIGURE -> reconfigure(id, judge, String.valueOf(10_001 + serial));
            case RESIZE -> resize(id, judge, (100 + serial) + "Mi");
            case UPGRADE -> upgrade(id, judge);
            case SCALE -> scale(id, judge, random);
            case REBUILD -> {
                List<String> replicas = judge.othersThan(judge.primary().orElse(""));
                yield rebuild(
                        id,
                        judge,
                        replicas.isEmpty()
                                ? judge.subject().cluster + "-0"
                                : replicas.get(random.nextInt(replicas.size())));
            }
            default -> throw new IllegalArgumentException(verb + " has a class of its own");
        };
    }

    static Move rebuild(String id, Judge judge, String member, String... flags) {
        Database database = judge.subject().database;
        judge.ask(member, database.markScript());
        String before = judge.ask(member, database.copyScript());
        return new Move(
                id,
                Verb.REBUILD,
                Stream.concat(Stream.of("--member", member), Stream.of(flags)).toList(),
                () -> assertThat(judge.ask(member, database.copyScript()))
                        .as("which copy of the data %s has", member)
                        .isNotEmpty()
                        .isNotEqualTo(before));
    }

    private static Move switchover(String id, Judge judge, String candidate) {
        return new Move(
                id,
                Verb.SWITCHOVER,
                List.of("--candidate", candidate),
                () -> assertThat(judge.primary()).contains(candidate));
    }

    private static Move restart(String id, Judge judge) {
        Map<String, String> before = judge.uids();
        return new Move(
                id,
                Verb.RESTART,
                List.of(),
                () -> assertThat(judge.uids().values()).noneMatch(before::containsValue));
    }

    private static Move reconfigure(String id, Judge judge, String value) {
        Database database = judge.subject().database;
        return new Move(
                id,
                Verb.RECONFIGURE,
                List.of("--set", database.setting + "=" + value),
                () -> assertThat(judge.ask(database.settingScript()).values()).containsOnly(value));
    }

    private static Move resize(String id, Judge judge, String memory) {
        return new Move(
                id,
                Verb.RESIZE,
                List.of("--memory", memory),
                () -> assertThat(judge.containers())
                        .extracting(each ->
                                String.valueOf(each.getResources().getRequests().get("memory")))
                        .containsOnly(memory));
    }

    private static Move upgrade(String id, Judge judge) {
        String present = judge.containers().get(0).getImage();
        String image = present.replaceFirst(".$", present.endsWith("1") ? "2" : "1");
        return new Move(
                id,
                Verb.UPGRADE,
                List.of("--container", judge.subject().database.container, "--image", image),
                () -> assertThat(judge.containers())
                        .extracting(Container::getImage)
                        .containsOnly(image));
    }

    private static Move scale(String id, Judge judge, Random random) {
        int now = judge.replicas();
        int byOne = now == 1 || (now < 4 && random.nextBoolean()) ? now + 1 : now - 1;
        int wanted = now > 1 && judge.variant().has(Variation.STRICT_SYNC) && random.nextInt(4) > 0 ? 1 : byOne;
        return new Move(
                id,
                Verb.SCALE,
                List.of("--replicas", String.valueOf(wanted)),
                () -> assertThat(judge.replicas()).isEqualTo(wanted));
    }

    @Override
    public String toString() {
        return (id + " " + verb + " " + String.join(" ", flags)).strip();
    }
}
