package dev.dbops.engine.mysql;

import static java.util.stream.Collectors.toSet;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A setting's value as an option file spells it, beside the server's own spelling. */
final class Values {
    private static final Pattern SIZE = Pattern.compile("(?i)(-?\\d+(?:\\.\\d+)?)([kmgtpe]?)");

    private Values() {}

    /** For SET GLOBAL, which takes no suffix and no quoted number. A bare option is one that is on. */
    static String expression(String value, String running) {
        if (isSwitch(running) && switched(value).isPresent()) {
            return switched(value).get();
        }
        return number(value)
                .filter(found -> number(running).isPresent())
                .map(BigDecimal::toPlainString)
                .orElseGet(() -> Client.text(value));
    }

    static boolean same(String wanted, String running) {
        if (isSwitch(running)) {
            return switched(wanted).filter(running::equals).isPresent();
        }
        return number(wanted)
                .flatMap(left -> number(running).map(right -> left.compareTo(right) == 0))
                .orElseGet(() -> words(wanted).equals(words(running)));
    }

    static Optional<BigDecimal> number(String value) {
        Matcher size = SIZE.matcher(value.strip());
        return size.matches()
                ? Optional.of(new BigDecimal(size.group(1))
                        .multiply(BigDecimal.valueOf(1024)
                                .pow(
                                        size.group(2).isEmpty()
                                                ? 0
                                                : "kmgtpe".indexOf(size.group(2).toLowerCase(Locale.ROOT)) + 1)))
                : Optional.empty();
    }

    private static boolean isSwitch(String running) {
        return running.equals("ON") || running.equals("OFF");
    }

    private static Optional<String> switched(String value) {
        return value.matches("(?i)on|true|1|")
                ? Optional.of("ON")
                : Optional.of("OFF").filter(off -> value.matches("(?i)off|false|0"));
    }

    /** The server puts a list in its own order, and a directory gets a slash. */
    private static Set<String> words(String value) {
        return Stream.of(value.toLowerCase(Locale.ROOT).split(",", -1))
                .map(word -> word.strip().replaceAll("/$", ""))
                .collect(toSet());
    }
}
