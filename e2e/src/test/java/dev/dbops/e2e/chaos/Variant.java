package dev.dbops.e2e.chaos;

import java.util.List;

/** One of the lab's databases, deployed with variations: {@code Variant.of(PG, NO_VOLUME, TWO_MEMBERS).manifest()}. */
public record Variant(Subject subject, List<Variation> variations) {
    public Variant {
        variations = variations.stream().sorted().toList();
        if (!valid(subject, variations)) {
            throw new IllegalArgumentException(subject + " cannot work with " + variations);
        }
    }

    public static Variant of(Subject subject, Variation... variations) {
        return new Variant(subject, List.of(variations));
    }

    static boolean valid(Subject subject, List<Variation> variations) {
        return variations.stream().allMatch(variation -> variation.suits(subject))
                && !(variations.contains(Variation.ONE_MEMBER)
                        && (variations.contains(Variation.TWO_MEMBERS) || variations.contains(Variation.STRICT_SYNC)));
    }

    public String manifest() {
        String yaml = subject.manifest();
        for (Variation variation : variations) {
            yaml = variation.apply(subject, yaml);
        }
        return yaml;
    }

    boolean has(Variation variation) {
        return variations.contains(variation);
    }

    int members() {
        return has(Variation.ONE_MEMBER) ? 1 : has(Variation.TWO_MEMBERS) ? 2 : subject.members;
    }

    /** Whether the operation can be done safely at all. The lab's etcd cannot take in a new member. */
    boolean permits(Verb verb) {
        boolean durable = !has(Variation.NO_VOLUME);
        boolean whole = durable && members() == subject.members;
        boolean replaceable =
                switch (subject) {
                    case KV -> members() != 2 && durable;
                    case MONGO, MYSQL -> members() > 2 || (members() == 1 && durable);
                    case PG, POOLED, CACHE -> members() > 1 || durable;
                    default -> durable;
                };
        return switch (verb) {
            case SWITCHOVER, NEEDLESS_FAILOVER -> subject.managed() && members() > 1;
            case STOP -> durable;
            case RESTART -> replaceable;
            case RESIZE, UPGRADE -> replaceable && !has(Variation.PARTITION);
            case RECONFIGURE -> replaceable || subject != Subject.KV;
            case SCALE -> subject != Subject.KV && subject.members > 1;
            case REBUILD -> members() > 1;
            case FAILOVER -> whole && subject.managed() && subject != Subject.KV && !has(Variation.SLOW_FAILOVER);
            case DRILL, RESTORE ->
                whole && (subject.patroni() || (subject.members == 1 && subject.database != Database.REDIS));
            case MIGRATE -> whole && subject.database == Database.POSTGRES;
            // While dbops is away nothing delays an eviction, so the deployment must be able to survive that.
            case EVICT -> whole;
            case START, BACKUP, REJOIN, WAY_BACK, FINISH -> false;
        };
    }

    /**
     * With fixed roles, an eviction starts no operation to interfere with. A MySQL group that loses its majority to a crash waits for a person,
     * whatever dbops does.
     */
    boolean allows(Fate fate, Verb verb) {
        return fate.befalls(verb)
                && !(fate == Fate.SPEC_REVERTED && subject == Subject.PG_ALONE)
                && !(verb == Verb.EVICT && !subject.managed() && fate != Fate.LEFT_ALONE && !fate.blow())
                && (subject != Subject.MYSQL
                        || fate != Fate.PRIMARY_KILLED
                        || (members() > 2 && (verb == Verb.SWITCHOVER || verb == Verb.RECONFIGURE)));
    }

    /** Whether the database acknowledges writes that its own crash or failover may then lose. */
    boolean asynchronous() {
        return subject.database == Database.REDIS
                || subject == Subject.MONGO
                || (subject.patroni() && !has(Variation.STRICT_SYNC));
    }

    @Override
    public String toString() {
        return subject.toString() + variations;
    }
}
