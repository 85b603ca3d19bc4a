package dev.dbops.e2e.chaos;

import dev.dbops.e2e.chaos.Round.Turn;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Draws one database's rounds. It deals from shuffled decks, so that a short run already meets everything. */
final class Draw {
    private static final int TURNS_IN_A_ROUND = 4;

    private final Subject subject;
    private final Random random;
    private final Deque<Variant> variants = new ArrayDeque<>();
    private final Deque<Fate> fates = new ArrayDeque<>();

    private Draw(Subject subject, Random random) {
        this.subject = subject;
        this.random = random;
    }

    /** The rounds of all the databases, with that many operations in all. Those of drift take up to half. */
    static List<Round> rounds(long seed, int operations) {
        Random seeds = new Random(seed);
        Deque<Subject> left = new ArrayDeque<>(List.of(Subject.values()));
        List<Round> rounds = new ArrayList<>();
        int undealt = operations;
        for (Round round : drifting(seeds)) {
            if (round.turns().size() <= undealt - operations / 2) {
                rounds.add(round);
                undealt -= round.turns().size();
            }
        }
        while (!left.isEmpty()) {
            int turns = undealt
                    * share(left.element())
                    / left.stream().mapToInt(Draw::share).sum();
            undealt -= turns;
            Draw draw = new Draw(left.remove(), new Random(seeds.nextLong()));
            int count = Math.max(Math.min(turns, 1), turns / TURNS_IN_A_ROUND);
            IntStream.range(0, count).forEach(index -> rounds.add(draw.round((turns + index) / count)));
        }
        return rounds;
    }

    /** A round of a heavy database takes twice the room, so it gets half the operations. */
    private static int share(Subject subject) {
        return subject.heavy() ? 1 : 2;
    }

    /** Every drift of every database, and the one standalone server. */
    private static List<Round> drifting(Random random) {
        Stream<Round> drifts = Stream.concat(
                        Stream.of(Subject.values()).map(Variant::of),
                        Stream.of(Variant.of(Subject.CACHE, Variation.SNAPSHOTS_ONLY)))
                .map(variant -> new Round(
                        variant,
                        Stream.of(Drift.values())
                                .filter(drift -> drift.suits(variant))
                                .map(drift -> new Turn(drift.verb, Fate.LEFT_ALONE, random.nextLong(), drift))
                                .toList()));
        Round unmanaged = new Round(
                Variant.of(Subject.PG, Variation.STANDALONE),
                Stream.of(Verb.RESTART, Verb.UPGRADE, Verb.STOP, Verb.RESIZE)
                        .map(verb -> new Turn(
                                verb, verb == Verb.RESIZE ? Fate.CANCELLED : Fate.LEFT_ALONE, random.nextLong()))
                        .toList());
        return Stream.concat(Stream.of(unmanaged), drifts).toList();
    }

    private Round round(int size) {
        if (variants.isEmpty()) {
            variants.addAll(dealVariations());
        }
        Variant variant = variants.remove();
        List<Turn> turns = new ArrayList<>();
        shuffled(variant.variations().stream().flatMap(each -> trap(each).stream())).stream()
                .limit(size / 2)
                .forEach(turns::add);
        while (turns.size() < size) {
            turns.add(turn(variant));
        }
        return new Round(variant, shuffled(turns.stream()));
    }

    /** Four deployments that have each variation once among them. */
    private List<Variant> dealVariations() {
        List<List<Variation>> hands = List.of(
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(List.of(Variation.TWO_MEMBERS)),
                new ArrayList<>(List.of(Variation.ONE_MEMBER)));
        for (Variation variation : Variation.values()) {
            if (variation.suits(subject)
                    && variation != Variation.STANDALONE
                    && hands.stream().noneMatch(hand -> hand.contains(variation))) {
                pick(hands.stream().filter(hand -> fits(variation, hand))).add(variation);
            }
        }
        return shuffled(hands.stream().map(hand -> new Variant(subject, hand)));
    }

    /** A slow failover matters where a primary can come back without its last writes. */
    private boolean fits(Variation variation, List<Variation> hand) {
        return Variant.valid(
                        subject,
                        Stream.concat(hand.stream(), Stream.of(variation)).toList())
                && (variation != Variation.SLOW_FAILOVER || hand.contains(Variation.SNAPSHOTS_ONLY));
    }

    /** The operation that a variation makes dangerous, which chance alone would seldom bring to it. */
    private Optional<Turn> trap(Variation variation) {
        return switch (variation) {
            case NO_VOLUME -> turn(pick(Stream.of(Verb.STOP, Verb.RESTART)), Fate.LEFT_ALONE);
            case TWO_MEMBERS -> turn(Verb.RESTART, Fate.LEFT_ALONE);
            case STRICT_SYNC -> turn(Verb.SCALE, Fate.LEFT_ALONE);
            case PARTITION -> turn(pick(Stream.of(Verb.UPGRADE, Verb.RESIZE)), Fate.LEFT_ALONE);
            case SNAPSHOTS_ONLY -> turn(pick(Stream.of(Verb.STOP, Verb.RESTART)), Fate.PRIMARY_FROZEN);
            case SLOW_FAILOVER -> turn(Verb.RESTART, Fate.PRIMARY_BUSY);
            default -> Optional.empty();
        };
    }

    private Optional<Turn> turn(Verb verb, Fate fate) {
        return Optional.of(new Turn(verb, fate, random.nextLong()));
    }

    /** The next fate that the deployment leaves room for. The others stay in the deck, so none is spent on a refusal. */
    private Turn turn(Variant variant) {
        if (fates.stream().allMatch(fate -> verbs(fate, variant).isEmpty())) {
            fates.addAll(shuffled(
                    Stream.concat(Stream.of(Fate.values()), Collections.nCopies(3, Fate.LEFT_ALONE).stream())));
        }
        Optional<Fate> next =
                fates.stream().filter(fate -> !verbs(fate, variant).isEmpty()).findFirst();
        next.ifPresent(fates::remove);
        Fate fate = next.orElse(Fate.LEFT_ALONE);
        List<Verb> verbs = next.isPresent() ? verbs(fate, variant) : fate.verbs();
        return new Turn(pick(verbs.stream()), fate, random.nextLong());
    }

    private static List<Verb> verbs(Fate fate, Variant variant) {
        return fate.verbs().stream()
                .filter(verb -> variant.permits(verb) && variant.survives(fate, verb))
                .toList();
    }

    private <T> T pick(Stream<T> choices) {
        return shuffled(choices).get(0);
    }

    private <T> List<T> shuffled(Stream<T> items) {
        List<T> list = new ArrayList<>(items.toList());
        Collections.shuffle(list, random);
        return list;
    }
}
