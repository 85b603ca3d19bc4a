package dev.dbops.e2e.conformance;

import dev.dbops.engine.Scripts;

/** Asks a MySQL or MariaDB that is in no group, with the client that the given shell text starts as root. */
public record ClassicMySqlWitness(String client) implements Witness {
    @Override
    public Standing standing(Member member) {
        String status = member.sh(client + " -E -e 'SHOW REPLICA STATUS'");
        long running = status.lines()
                .filter(line -> line.matches(".*_(IO|SQL)_Running: Yes"))
                .count();
        return status.isEmpty() ? Standing.PRIMARY : running == 2 ? Standing.FOLLOWING : Standing.ADRIFT;
    }

    @Override
    public String setting(Member member, String name) {
        return sql(member, "SELECT @@global." + name);
    }

    @Override
    public String blockWrites(Member primary) {
        sql(primary, "SET GLOBAL read_only = ON");
        return "read_only";
    }

    @Override
    public void allowWrites(Member primary) {
        sql(primary, "SET GLOBAL read_only = OFF");
    }

    public String sql(Member member, String statements) {
        return member.sh(client + " -NB -e " + Scripts.quote(statements));
    }
}
