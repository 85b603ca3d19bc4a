package dev.dbops.e2e.chaos;

import dev.dbops.e2e.chaos.Round.Turn;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Draws rounds, a hundred operations at a time. Each hundred has every subject and every verb. What does not fit into one is dealt in turn, so any
 * three seeds in a row have every verb on every subject that can do it, and every variation and drift.
 */
@SuppressWarnings("EnumOrdinal") // only to stagger the turns; nothing is stored
final class Draw {
    private static final int OPERATIONS = 100;
    private static final int SEEDS_IN_A_CYCLE = 3;
    private static final List<Variation> SHAPES =
            List.of(Variation.NO_VOLUME, Variation.TWO_MEMBERS, Variation.ONE_MEMBER);

    private final long seed;
    private final Random random;
    private final Map<Verb, Deque<Fate>> fates;

    private Draw(long seed, Map<Verb, Deque<Fate>> fates) {
        this.seed = seed;
        this.random = new Random(seed);
        this.fates = fates;
    }

    static List<Round> rounds(long seed, int operations) {
        List<Round> rounds = new ArrayList<>();
        int undealt = operations;
        for (long next = seed; undealt > 0; next++) {
            for (Round round : hundredOf(next)) {
                List<Turn> turns = round.turns().stream().limit(undealt).toList();
                undealt -= turns.size();
                if (!turns.isEmpty()) {
                    rounds.add(new Round(round.variant(), turns));
                }
            }
        }
        return rounds;
    }

    /** The seeds of a cycle, such as 1 to 3, deal their fates from the same decks, one after the other. */
    private static List<Round> hundredOf(long seed) {
        Map<Verb, Deque<Fate>> fates = new EnumMap<>(Verb.class);
        for (long earlier = seed - Math.floorMod(seed - 1, SEEDS_IN_A_CYCLE); earlier < seed; earlier++) {
            new Draw(earlier, fates).hundred();
        }
        return new Draw(seed, fates).hundred();
    }

    /** How many operations a subject meets on a deployment that can do everything, and on one with fewer members or no volume. */
    private record Share(int whole, int reduced) {
        static Share of(Subject subject) {
            return switch (subject) {
                case PG, CACHE -> new Share(7, 4);
                case POOLED, PG_ALONE -> new Share(8, 0);
                case KV -> new Share(5, 4);
                case MONGO, MYSQL -> new Share(5, 3);
                case PG_FIXED -> new Share(6, 2);
                case REDIS_ALONE -> new Share(3, 2);
                case MYSQL_ALONE, MYSQL_FIXED, MARIADB_ALONE -> new Share(5, 0);
            };
        }
    }

    private List<Round> hundred() {
        List<Round> rounds = new ArrayList<>(drifting());
        int spare = OPERATIONS
                - rounds.stream().mapToInt(round -> round.turns().size()).sum()
                - Stream.of(Subject.values())
                        .map(Share::of)
                        .mapToInt(share -> share.whole() + share.reduced())
                        .sum();
        for (Subject subject : shuffled(Stream.of(Subject.values()))) {
            Share share = Share.of(subject);
            List<Variant> variants = variants(subject);
            rounds.add(round(variants.get(0), dueVerbs(subject), share.whole() + (subject == Subject.PG ? spare : 0)));
            if (share.reduced() > 0) {
                rounds.add(round(variants.get(1), List.of(), share.reduced()));
            }
        }
        return shuffled(rounds.stream());
    }

    /** Redis' drifts, which have lost the most writes, and a third of the others. */
    private List<Round> drifting() {
        List<Subject> others = List.of(List.of(Subject.PG), List.of(Subject.KV, Subject.MONGO), List.of(Subject.MYSQL))
                .get(inTurn(0));
        return Stream.concat(
                        Stream.of(Variant.of(Subject.CACHE), Variant.of(Subject.CACHE, Variation.SNAPSHOTS_ONLY)),
                        others.stream().map(Variant::of))
                .map(variant -> new Round(
                        variant,
                        Stream.of(Drift.values())
                                .filter(drift -> drift.suits(variant))
                                .map(drift -> new Turn(drift.verb, Fate.LEFT_ALONE, random.nextLong(), drift))
                                .toList()))
                .toList();
    }

    /** The verbs whose turn it is, of those that the subject can do. */
    private List<Verb> dueVerbs(Subject subject) {
        return Verb.drawn().stream()
                .filter(verb -> {
                    int place = Stream.of(Subject.values())
                            .filter(each -> Variant.of(each).permits(verb))
                            .toList()
                            .indexOf(subject);
                    return place >= 0 && inTurn(place + verb.ordinal()) < dueInSeeds(verb);
                })
                .toList();
    }

    /** In how many seeds of three. Few subjects can do these, so they would otherwise meet few of their fates. */
    private static int dueInSeeds(Verb verb) {
        return switch (verb) {
            case MIGRATE -> 3;
            case FAILOVER, DRILL, RESTORE -> 2;
            default -> 1;
        };
    }

    /** The whole deployment, and the reduced one. Each variation besides the shapes is in two seeds of three. */
    private List<Variant> variants(Subject subject) {
        List<Variation> whole = new ArrayList<>();
        List<Variation> reduced = new ArrayList<>();
        List<Variation> shapes =
                SHAPES.stream().filter(shape -> shape.suits(subject)).toList();
        if (!shapes.isEmpty()) {
            reduced.add(shapes.get(inTurn(subject.ordinal()) % shapes.size()));
        }
        if (shapes.size() > 1 && random.nextInt(3) == 0) {
            reduced.add(Variation.NO_VOLUME);
        }
        for (Variation variation : Variation.values()) {
            if (!variation.suits(subject)
                    || SHAPES.contains(variation)
                    || inTurn(variation.ordinal() + subject.ordinal()) == 0) {
                continue;
            }
            if (variation == Variation.SLOW_FAILOVER) {
                // It matters where a primary can come back without its last writes.
                reduced.addAll(List.of(variation, Variation.SNAPSHOTS_ONLY));
            } else {
                boolean fits = !shapes.isEmpty()
                        && Variant.valid(
                                subject,
                                Stream.concat(reduced.stream(), Stream.of(variation))
                                        .toList());
                (variation == Variation.PARTITION || (fits && random.nextBoolean()) ? reduced : whole).add(variation);
            }
        }
        return Stream.of(whole, reduced)
                .map(hand -> new Variant(subject, hand.stream().distinct().toList()))
                .toList();
    }

    private Round round(Variant variant, List<Verb> due, int size) {
        List<Turn> turns = new ArrayList<>();
        due.forEach(verb -> turns.add(turn(variant, verb)));
        shuffled(variant.variations().stream().flatMap(each -> trap(each).stream())).stream()
                .limit((size - turns.size() + 1) / 2)
                .forEach(turns::add);
        // Where nothing is safe, the refusals are what there is to test.
        List<Verb> possible = Verb.drawn().stream().filter(variant::permits).toList();
        while (turns.size() < size) {
            List<Verb> met = turns.stream().map(Turn::verb).toList();
            Verb verb = pick((possible.isEmpty() ? Verb.drawn().stream().filter(Verb::released) : possible.stream())
                    .filter(each -> each != Verb.MIGRATE || !met.contains(each))
                    .flatMap(each -> Collections.nCopies(met.contains(each) ? 1 : 3 * each.weight, each).stream()));
            turns.add(turn(variant, verb));
        }
        return new Round(variant, ordered(turns));
    }

    /** A failover and an eviction count on the members that were deployed, and a migration may leave the clients on the other cluster. */
    private List<Turn> ordered(List<Turn> turns) {
        List<Turn> order = shuffled(turns.stream());
        int firstScale = order.stream().map(Turn::verb).toList().indexOf(Verb.SCALE);
        if (firstScale >= 0) {
            order.subList(firstScale, order.size())
                    .sort(Comparator.comparing(turn -> turn.verb() != Verb.FAILOVER && turn.verb() != Verb.EVICT));
        }
        order.sort(Comparator.comparing(turn -> turn.verb() == Verb.MIGRATE));
        return order;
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

    /** The verb's next fate that the deployment leaves room for. The others stay in its deck. */
    private Turn turn(Variant variant, Verb verb) {
        Deque<Fate> deck = fates.computeIfAbsent(verb, first -> new ArrayDeque<>());
        if (deck.stream().noneMatch(fate -> variant.allows(fate, verb))) {
            deck.addAll(deck(verb));
        }
        Fate fate = deck.stream()
                .filter(each -> variant.allows(each, verb))
                .findFirst()
                .orElseThrow();
        deck.remove(fate);
        return new Turn(verb, fate, random.nextLong());
    }

    /** Every third card leaves the operation alone. */
    private List<Fate> deck(Verb verb) {
        List<Fate> deck =
                shuffled(Stream.of(Fate.values()).filter(fate -> fate != Fate.LEFT_ALONE && fate.befalls(verb)));
        for (int place = 1; place <= deck.size(); place += 3) {
            deck.add(place, Fate.LEFT_ALONE);
        }
        return deck;
    }

    /** Goes round 0, 1 and 2 from seed to seed. */
    private int inTurn(int offset) {
        return Math.floorMod(seed + offset, SEEDS_IN_A_CYCLE);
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
