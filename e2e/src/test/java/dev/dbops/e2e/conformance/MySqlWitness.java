package dev.dbops.e2e.conformance;

import dev.dbops.e2e.conformance.Witness.Standing;
import dev.dbops.engine.Scripts;

/** Asks the lab's MySQL through its socket. */
public final class MySqlWitness implements Witness {
    public static final String CLIENT = "MYSQL_PWD=lab-only-password mysql -S /tmp/mysql.sock -NB";
    public static final String STANDING =
            "SELECT IF(MEMBER_STATE <> 'ONLINE', 'ADRIFT', IF(MEMBER_ROLE = 'PRIMARY', 'PRIMARY', 'FOLLOWING'))"
                    + " FROM performance_schema.replication_group_members WHERE MEMBER_ID = @@server_uuid";

    @Override
    public Standing standing(Member member) {
        String answer = member.sh(command(STANDING));
        return answer.isEmpty() ? Standing.ADRIFT : Standing.valueOf(answer);
    }

    @Override
    public String setting(Member member, String name) {
        return member.sh(command("SELECT @@global." + name));
    }

    @Override
    public String blockWrites(Member primary) {
        primary.sh(command("SET GLOBAL super_read_only = ON"));
        return "read_only";
    }

    @Override
    public void allowWrites(Member primary) {
        primary.sh(command("SET GLOBAL read_only = OFF"));
    }

    public static String command(String statements) {
        return CLIENT + " -e " + Scripts.quote(statements);
    }
}
