package dev.dbops.e2e.chaos;

import dev.dbops.e2e.Lab;
import java.util.List;

/** One of the lab's databases, deployed with variations: {@code Variant.of(PG, NO_VOLUME, TWO_MEMBERS).manifest()}. */
public record Variant(Subject subject, List<Variation> variations) {
    public Variant {
        variations = variations.stream().sorted().toList();
        if (!valid(subject, variations)) {
            throw new IllegalArgumentException(subject.cluster + " cannot work with " + variations);
        }
    }

    public static Variant of(Subject subject, Variation... variations) {
        return new Variant(subject, List.of(variations));
    }

    static boolean valid(Subject subject, List<Variation> variations) {
        return variations.stream().allMatch(variation -> variation.suits(subject))
                && (!variations.contains(Variation.STANDALONE) || variations.size() == 1)
                && !(variations.contains(Variation.ONE_MEMBER)
                        && (variations.contains(Variation.TWO_MEMBERS) || variations.contains(Variation.STRICT_SYNC)));
    }

    public String manifest() {
        String yaml = Lab.manifest(subject.manifest);
        for (Variation variation : variations) {
            yaml = variation.apply(subject, yaml);
        }
        return yaml;
    }

    boolean has(Variation variation) {
        return variations.contains(variation);
    }

    int members() {
        return has(Variation.ONE_MEMBER) || has(Variation.STANDALONE) ? 1 : has(Variation.TWO_MEMBERS) ? 2 : 3;
    }

    /** Whether the operation can be done safely at all. The lab's etcd cannot take in a member. */
    boolean permits(Verb verb) {
        boolean replaceable =
                switch (subject) {
                    case KV -> members() != 2 && !has(Variation.NO_VOLUME);
                    case MONGO, MYSQL -> members() > 2 || (members() == 1 && !has(Variation.NO_VOLUME));
                    case PG, CACHE -> members() > 1 || !has(Variation.NO_VOLUME);
                };
        return switch (verb) {
            case SWITCHOVER -> members() > 1;
            case STOP, START -> !has(Variation.NO_VOLUME);
            case RESTART -> replaceable;
            case RESIZE, UPGRADE -> replaceable && !has(Variation.PARTITION);
            case RECONFIGURE -> replaceable || subject != Subject.KV;
            case SCALE -> subject != Subject.KV;
            case REBUILD -> members() > 1;
        };
    }

    /** A MySQL group that loses its majority to a crash waits for a person, whatever dbops does. */
    boolean survives(Fate fate, Verb verb) {
        return subject != Subject.MYSQL
                || fate != Fate.PRIMARY_KILLED
                || (members() > 2 && (verb == Verb.SWITCHOVER || verb == Verb.RECONFIGURE));
    }

    /** Whether the database acknowledges writes that its own crash or failover may then lose. */
    boolean asynchronous() {
        return subject != Subject.KV && subject != Subject.MYSQL && !has(Variation.STRICT_SYNC);
    }

    @Override
    public String toString() {
        return subject.cluster + variations;
    }
}
