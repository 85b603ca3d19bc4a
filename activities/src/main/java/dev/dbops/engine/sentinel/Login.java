package dev.dbops.engine.sentinel;

import dev.dbops.kubernetes.Digests;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * One Redis ACL user's credentials.
 *
 * @param open whether any password is accepted (nopass)
 * @param hashes the SHA-256 of each password
 */
record Login(boolean enabled, boolean open, Set<String> hashes) {
    static final String DEFAULT_USER = "default";

    /** Returns the credentials by user name, from the "user" lines of ACL LIST, an ACL file or redis.conf. */
    static Map<String, Login> of(List<Directive> lines) {
        Map<String, Login> logins = new TreeMap<>();
        lines.stream()
                .filter(line -> line.name().equals("user") && line.value() != null)
                .forEach(line -> logins.put(line.subject(), ofRules(String.valueOf(line.value()))));
        return logins;
    }

    static Login ofRequirepass(String password) {
        return new Login(true, password.isEmpty(), password.isEmpty() ? Set.of() : Set.of(Digests.sha256(password)));
    }

    private static Login ofRules(String rules) {
        boolean enabled = false;
        boolean open = false;
        Set<String> hashes = new HashSet<>();
        for (String rule : rules.split(" ", -1)) {
            if (rule.matches("(?i)on|off|reset")) {
                enabled = rule.equalsIgnoreCase("on");
            }
            if (rule.matches("(?i)nopass|resetpass|reset")) {
                open = rule.equalsIgnoreCase("nopass");
                hashes.clear();
            } else if (rule.matches("[>#].+")) {
                open = false;
                hashes.add(rule.startsWith("#") ? rule.substring(1) : Digests.sha256(rule.substring(1)));
            }
        }
        return new Login(enabled, open, hashes);
    }

    /** Returns the ACL users whose logins work with the credentials in {@code now}, but would fail with those in {@code there}. */
    static List<String> lost(Map<String, Login> now, Map<String, Login> there) {
        return now.keySet().stream()
                .filter(user -> now.get(user) != null && now.get(user).isLostIn(there, user))
                .toList();
    }

    private boolean isLostIn(Map<String, Login> there, String user) {
        if (!enabled || (!open && hashes.isEmpty())) {
            return false;
        }
        Login other = there.get(user);
        // Removing the default user's password also breaks clients, because Redis then rejects "AUTH password".
        return other == null
                || !other.enabled()
                || (other.open()
                        ? !open && user.equals(DEFAULT_USER)
                        : open || !other.hashes().containsAll(hashes));
    }

    @Override
    public String toString() {
        return enabled ? "on" : "off";
    }
}
