package dev.dbops.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Container;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** An operation, and what it must have brought about if it succeeds. */
record Move(String id, Verb verb, List<String> flags, Runnable mustHold) {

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
            case REBUILD -> throw new IllegalArgumentException("a rebuild needs its member");
        };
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
        Subject subject = judge.subject();
        return new Move(
                id,
                Verb.RECONFIGURE,
                List.of("--set", subject.setting + "=" + value),
                () -> assertThat(judge.ask(subject.settingScript()).values()).containsOnly(value));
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
                List.of("--container", judge.subject().container, "--image", image),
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
        return (id + " " + verb.word() + " " + String.join(" ", flags)).strip();
    }
}
