package dev.dbops.engine.postgres.migration;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What belongs to a server as a whole, and so is not replicated. From globals.sql. */
record Globals(List<Role> roles, List<Membership> memberships, List<Settings> settings, List<Database> databases) {
    static final String QUERY = Sql.file("globals");

    /** {@code password} is a hash. */
    record Role(
            String name,
            boolean superuser,
            boolean inherit,
            boolean createRole,
            boolean createDb,
            boolean login,
            boolean replication,
            boolean bypassRls,
            int connectionLimit,
            @Nullable String password,
            @Nullable String validUntil,
            @Nullable String comment) {
        boolean administrative() {
            return superuser || replication;
        }
    }

    record Membership(String role, String member, boolean admin, boolean inherit, boolean set) {}

    /** The values that ALTER ROLE and ALTER DATABASE have set. Null stands for every database or role. */
    record Settings(@Nullable String database, @Nullable String role, List<String> values) {}

    record Database(
            String name,
            String owner,
            int connectionLimit,
            boolean template,
            @Nullable String comment,
            List<Grant> grants) {}

    /** {@code grantee} is null for PUBLIC. */
    record Grant(@Nullable String grantee, String privilege, boolean grantable) {}

    Optional<Role> role(String name) {
        return roles.stream().filter(role -> role.name().equals(name)).findFirst();
    }

    List<String> roleNames() {
        return roles.stream().map(Role::name).toList();
    }

    /** Returns the role and all that it is a member of, however indirectly. */
    Set<String> groupsOf(String role) {
        Set<String> groups = new HashSet<>(Set.of(role));
        boolean grew = true;
        while (grew) {
            grew = groups.addAll(memberships.stream()
                    .filter(each -> groups.contains(each.member()))
                    .map(Membership::role)
                    .toList());
        }
        return groups;
    }

    @Override
    public String toString() {
        return "the roles " + roleNames();
    }
}
