package dev.dbops.engine.sentinel;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** One Redis ACL user's rules for commands, keys and channels, as ACL LIST prints them. */
record Permissions(List<String> allowed, List<String> denied) {
    /** Returns the permissions of each enabled user. */
    static Map<String, Permissions> of(List<Directive> lines) {
        Map<String, Permissions> users = new TreeMap<>();
        for (Directive line : lines) {
            List<String> rules = List.of(String.valueOf(line.value()).split("[ ()]+", -1));
            if (line.name().equals("user") && rules.contains("on")) {
                users.put(
                        line.subject(),
                        new Permissions(
                                rules.stream()
                                        .filter(rule -> rule.matches("[+~%&].+"))
                                        .toList(),
                                rules.stream()
                                        .filter(rule -> rule.startsWith("-") && !rule.equals("-@all"))
                                        .toList()));
            }
        }
        return users;
    }

    /** Returns the users that exist on both servers, and may do less {@code there}. */
    static List<String> reduced(Map<String, Permissions> now, Map<String, Permissions> there) {
        return now.entrySet().stream()
                .filter(user ->
                        Stream.ofNullable(there.get(user.getKey())).anyMatch(other -> !other.cover(user.getValue())))
                .map(Map.Entry::getKey)
                .toList();
    }

    private boolean cover(Permissions other) {
        return other.denied().containsAll(denied) && other.allowed().stream().allMatch(this::allow);
    }

    private boolean allow(String rule) {
        String wildcard =
                switch (rule.charAt(0)) {
                    case '+' -> "+@all";
                    case '&' -> "&*";
                    default -> "~*";
                };
        return allowed.contains(rule) || allowed.contains(wildcard);
    }
}
