package dev.dbops.engine.postgres.migration;

import com.google.common.base.Strings;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides how roles and settings are carried from one side to the other. The other side's deployment needs some roles as they are: its
 * superuser, its replication user, and any whose password it keeps setting.
 *
 * @param deployed the roles that the receiving side had before the migration
 */
record GlobalsCopy(Facts from, Facts to, List<String> deployed) {
    private static final String APPLY = Sql.file("apply-globals");

    /** The input of apply-globals.sql. An empty password stands for none. */
    record Wanted(
            List<Globals.Role> roles,
            Map<String, String> passwords,
            List<String> dropped,
            List<Globals.Membership> memberships,
            List<Globals.Settings> settings,
            List<Globals.Database> databases) {}

    /** Copies the roles and settings to the standby, and returns the pair with its record updated. */
    static Pair apply(Pair pair, Facts from, Facts to) {
        List<String> before = pair.record().contents().roles();
        Wanted wanted =
                new GlobalsCopy(from, to, pair.record().origin(to.name()).roles()).wanted(pair.databases(), before);
        // Record the roles first, so that a cleanup knows all that may have been created.
        Pair noted = pair.update(
                record -> record.withRoles(Stream.concat(before.stream(), from.globals().roleNames().stream())
                        .distinct()
                        .toList()));
        pair.standby().primary().sql("postgres", Sql.UNLOGGED + Sql.with("wanted", Sql.json(wanted)) + APPLY);
        return noted;
    }

    /** {@code copiedBefore} names the roles that both sides have had, so that one which has since been dropped goes on the other side too. */
    Wanted wanted(List<String> databases, List<String> copiedBefore) {
        Globals source = from.globals();
        List<Globals.Role> roles = source.roles().stream()
                .filter(role -> !administrative(role.name()))
                .toList();
        Set<String> names = roles.stream().map(Globals.Role::name).collect(Collectors.toSet());
        Map<String, String> passwords = new TreeMap<>();
        for (Globals.Role role : source.roles()) {
            // An MD5 hash in place of the deployment's SCRAM hash could lock the deployment out.
            if (!sameHash(role)
                    && (!managed(role.name()) || (samePassword(role) && PasswordHashes.isScram(role.password())))) {
                passwords.put(role.name(), Strings.nullToEmpty(role.password()));
            }
        }
        return new Wanted(
                roles,
                passwords,
                copiedBefore.stream()
                        .filter(name -> source.role(name).isEmpty() && !managed(name))
                        .toList(),
                source.memberships().stream()
                        .filter(each -> names.contains(each.member()))
                        .toList(),
                source.settings(),
                source.databases().stream()
                        .filter(each -> databases.contains(each.name()))
                        .toList());
    }

    /** Returns the roles whose password will not be the one that their clients know. */
    List<Globals.Role> withOtherPassword() {
        return from.globals().roles().stream()
                .filter(role -> role.login() && role.password() != null && managed(role.name()) && !samePassword(role))
                .toList();
    }

    /** Returns the hash that the role will have on the receiving side. */
    @Nullable
    String hashAfterwards(Globals.Role role) {
        return managed(role.name())
                ? to.globals().role(role.name()).map(Globals.Role::password).orElse(null)
                : role.password();
    }

    private boolean samePassword(Globals.Role role) {
        String given = to.passwords().get(role.name());
        // A deployment that knows another password would put it back, whatever the hash is now.
        return Strings.isNullOrEmpty(given)
                ? sameHash(role)
                : PasswordHashes.matches(role.password(), role.name(), given);
    }

    private boolean sameHash(Globals.Role role) {
        return to.globals()
                .role(role.name())
                .filter(other -> Objects.equals(other.password(), role.password()))
                .isPresent();
    }

    private boolean administrative(String role) {
        return deployed.contains(role)
                && to.globals().role(role).filter(Globals.Role::administrative).isPresent();
    }

    private boolean managed(String role) {
        return administrative(role)
                || (deployed.contains(role) && to.passwords().containsKey(role));
    }
}
