package dev.dbops.engine.postgres.migration;

import com.google.common.net.InetAddresses;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A line of pg_hba.conf for clients on the network, as pg_hba_file_rules shows it. */
record HbaRule(
        String type,
        List<String> databases,
        List<String> users,
        @Nullable String address,
        @Nullable String netmask,
        String method) {
    static final String REJECT = "reject";

    /** Returns the method of the first rule that matches. {@code groups} are the roles that the user is a member of. */
    static String methodFor(List<HbaRule> rules, Facts.Session session, Set<String> groups) {
        return rules.stream()
                .filter(rule -> rule.matches(session, groups))
                .map(HbaRule::method)
                .findFirst()
                .orElse(REJECT);
    }

    static boolean takesPassword(String method) {
        return method.matches("md5|scram-sha-256|password");
    }

    private boolean matches(Facts.Session session, Set<String> groups) {
        return !type.equals("hostgssenc")
                && !type.equals(session.tls() ? "hostnossl" : "hostssl")
                && databases.stream().anyMatch(entry -> switch (entry) {
                    case "replication" -> false;
                    case "sameuser" -> session.database().equals(session.user());
                    case "samerole", "samegroup" -> groups.contains(session.database());
                    default -> names(entry, session.database());
                })
                && users.stream()
                        .anyMatch(entry -> entry.startsWith("+")
                                ? groups.contains(entry.substring(1))
                                : names(entry, session.user()))
                && covers(session.address());
    }

    private static boolean names(String entry, String name) {
        if (!entry.startsWith("/")) {
            return entry.equals("all") || entry.equals(name);
        }
        try {
            return Pattern.compile(entry.substring(1)).matcher(name).find();
        } catch (PatternSyntaxException notJavas) {
            return false;
        }
    }

    /** A host name cannot be resolved from here, so it is taken to admit the client, and never to reject it. */
    private boolean covers(String client) {
        if (address == null || netmask == null) {
            return "all".equals(address) || (!"samehost".equals(address) && !method.equals(REJECT));
        }
        byte[] actual = InetAddresses.forString(client).getAddress();
        byte[] network = InetAddresses.forString(address).getAddress();
        byte[] mask = InetAddresses.forString(netmask).getAddress();
        return actual.length == network.length
                && actual.length == mask.length
                && IntStream.range(0, actual.length)
                        .allMatch(index -> ((actual[index] ^ network[index]) & mask[index]) == 0);
    }
}
