package dev.dbops.engine.postgres.migration;

import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Checks that the clients, and the two servers themselves, will be able to log in. */
record LoginChecks(GlobalsCopy copy, Findings findings) {
    void ofClients() {
        Facts from = copy.from();
        Facts to = copy.to();
        Set<String> connected = from.clients().stream().map(Facts.Session::user).collect(Collectors.toSet());
        List<String> left = new ArrayList<>();
        for (Globals.Role role : copy.withOtherPassword()) {
            if (connected.contains(role.name()) || !role.administrative()) {
                findings.mend(
                        "clients log in as " + role.name() + ", but the deployment of " + to.name()
                                + " gives that role another password, or none",
                        "put the password that it has on " + from.name() + " in the Secret that " + to.name()
                                + " takes it from, or copy its hash there with ALTER ROLE");
            } else {
                left.add(role.name());
            }
        }
        if (!left.isEmpty()) {
            findings.note(
                    "own-passwords",
                    "on " + to.name() + ", " + Names.list(left)
                            + " will keep the password that its deployment gave; no client is logged in so now");
        }
        Map<String, Hazard> byRole = new TreeMap<>();
        from.clients()
                .forEach(session -> refusalOf(session).ifPresent(hazard -> byRole.putIfAbsent(session.user(), hazard)));
        for (Globals.Role role : from.globals().roles()) {
            // Where a role's clients are is unknown while none is connected, but it is most likely the pods' network.
            Facts.Session likely = new Facts.Session(
                    role.name(),
                    from.databaseNames().get(from.databaseNames().size() - 1),
                    to.addresses().get(0),
                    hasTls(from));
            if (role.login()
                    && !connected.contains(role.name())
                    && !method(from, likely).equals("scram-sha-256")) {
                md5Refusal(role, method(to, withTlsOf(to, likely)))
                        .ifPresent(hazard -> byRole.putIfAbsent(role.name(), hazard));
            }
        }
        findings.hazards.addAll(byRole.values());
    }

    /** Only for a new cluster. On the way back, the clients return to a server that they could use as it is. */
    void ofTls() {
        Facts to = copy.to();
        if (!hasTls(to) && copy.from().clients().stream().anyMatch(Facts.Session::tls)) {
            findings.mendOrAccept(
                    HazardCode.UNCHECKED,
                    "clients use TLS, which " + to.name() + " does not offer",
                    "give " + to.name() + " a certificate, and ssl=on");
        }
    }

    /** Each server must let the other in for the replication, and the new one must let in the role that restores the data. */
    void ofServers(List<String> databases) {
        requireAdmitted(
                copy.from(), "dbops_migrate", List.of(copy.to().addresses().get(0)), databases);
        requireAdmitted(
                copy.to(), "dbops_migrate", List.of(copy.from().addresses().get(0)), databases);
        requireAdmitted(
                copy.to(), "dbops_migrate_apply", List.of(copy.to().addresses().get(0), "127.0.0.1"), databases);
    }

    private void requireAdmitted(Facts server, String role, List<String> addresses, List<String> databases) {
        Predicate<String> admitted = address -> databases.stream()
                .map(database -> method(server, new Facts.Session(role, database, address, hasTls(server))))
                .allMatch(method -> method.equals("trust") || HbaRule.takesPassword(method));
        if (addresses.stream().noneMatch(admitted)) {
            findings.mend(
                    "pg_hba.conf on " + server.name() + " does not let " + role + " in with a password from "
                            + addresses.get(0),
                    "add the line 'host all " + role + " all scram-sha-256' there, before any that rejects it");
        }
    }

    private Optional<Hazard> refusalOf(Facts.Session session) {
        Facts to = copy.to();
        Optional<Globals.Role> role = copy.from().globals().role(session.user());
        String before = method(copy.from(), session);
        String after = method(to, withTlsOf(to, session));
        String who = session.user() + " on " + session.database() + " from " + session.address();
        String remedy = "give " + to.name() + " the same line in pg_hba.conf";
        if (role.isEmpty() || after.equals("trust")) {
            return Optional.empty();
        } else if (after.equals(HbaRule.REJECT)) {
            return Optional.of(
                    HazardCode.NOT_READY.blocking("pg_hba.conf on " + to.name() + " would turn away " + who, remedy));
        } else if (HbaRule.takesPassword(after) && copy.hashAfterwards(role.get()) == null) {
            return Optional.of(HazardCode.NOT_READY.blocking(
                    to.name() + " would ask " + who + " for a password, but that role has none",
                    "give the role and its clients one, or " + remedy));
        } else if (!before.equals(after) && !(HbaRule.takesPassword(before) && HbaRule.takesPassword(after))) {
            return Optional.of(HazardCode.UNCHECKED.blocking(
                    who + " logs in by " + before + ", and may not be able to by " + after + " as " + to.name()
                            + " demands",
                    remedy));
        }
        return md5Refusal(role.get(), after);
    }

    private Optional<Hazard> md5Refusal(Globals.Role role, String method) {
        String hash = copy.hashAfterwards(role);
        return hash == null || PasswordHashes.isScram(hash) || !method.equals("scram-sha-256")
                ? Optional.empty()
                : Optional.of(HazardCode.NOT_READY.blocking(
                        "the password of " + role.name() + " has an MD5 hash, which "
                                + copy.to().name() + " does not accept",
                        "on " + copy.from().name() + ", run SET password_encryption = 'scram-sha-256'; ALTER ROLE "
                                + Sql.identifier(role.name()) + " PASSWORD '...'"));
    }

    private String method(Facts server, Facts.Session session) {
        return HbaRule.methodFor(
                server.instance().hba(), session, copy.from().globals().groupsOf(session.user()));
    }

    /** A client uses TLS where it is offered, unless it was offered before and not taken. */
    private Facts.Session withTlsOf(Facts server, Facts.Session session) {
        return new Facts.Session(
                session.user(),
                session.database(),
                session.address(),
                hasTls(server) && (session.tls() || !hasTls(copy.from())));
    }

    private static boolean hasTls(Facts server) {
        return server.setting("ssl").equals("on");
    }
}
