package dev.dbops.e2e.conformance;

import dev.dbops.e2e.conformance.Witness.Standing;
import dev.dbops.engine.Scripts;

/** Asks through {@code shell}: mongosh, with the flags by which it logs in. */
public record MongoWitness(String shell) implements Witness {
    public static final MongoWitness LAB = new MongoWitness("mongosh admin --quiet -u root -p lab-only-password");

    @Override
    public Standing standing(Member member) {
        return Standing.valueOf(eval(
                member,
                "h = db.hello(); h.isWritablePrimary ? 'PRIMARY' : h.secondary && h.primary ? 'FOLLOWING' : 'ADRIFT'"));
    }

    @Override
    public String setting(Member member, String name) {
        return eval(
                member,
                name.equals("operationProfiling.slowOpThresholdMs")
                        ? "db.getProfilingStatus().slowms"
                        : "String(db.serverCmdLineOpts().parsed." + name.replace(".", "?.") + ")");
    }

    @Override
    public String blockWrites(Member primary) {
        eval(primary, "db.fsyncLock()");
        return "fsyncLock";
    }

    @Override
    public void allowWrites(Member primary) {
        eval(primary, "db.fsyncUnlock()");
    }

    public String eval(Member member, String script) {
        return member.sh(command(script));
    }

    public String command(String script) {
        return shell + " --eval " + Scripts.quote(script);
    }
}
