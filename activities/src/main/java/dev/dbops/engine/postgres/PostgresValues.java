package dev.dbops.engine.postgres;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses and compares values as PostgreSQL does, given the parameter's type and unit from pg_settings. */
final class PostgresValues {
    private static final Pattern NUMBER = Pattern.compile(
            "\\s*([+-]?)(?:0[xX](\\p{XDigit}{1,15})|((?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][+-]?\\d+)?))\\s*([a-zA-Z]*)\\s*");
    private static final Map<String, Double> BYTES =
            Map.of("B", 1.0, "kB", 0x1p10, "8kB", 0x1p13, "MB", 0x1p20, "GB", 0x1p30, "TB", 0x1p40);
    private static final Map<String, Double> MICROSECONDS =
            Map.of("us", 1.0, "ms", 1e3, "s", 1e6, "min", 6e7, "h", 3.6e9, "d", 8.64e10);

    private PostgresValues() {}

    static boolean same(String type, String unit, String one, String other) {
        return switch (type) {
            case "bool", "enum" ->
                one.equalsIgnoreCase(other)
                        || (bool(one).isPresent() && bool(one).equals(bool(other)));
            case "integer", "real" -> {
                OptionalDouble a = number(type, unit, one);
                OptionalDouble b = number(type, unit, other);
                // pg_settings rounds floating-point values to six digits, so allow a small difference.
                double slack = type.equals("real") ? 1e-5 * Math.abs(a.orElse(0)) : 0;
                yield a.isPresent() && b.isPresent() && Math.abs(a.getAsDouble() - b.getAsDouble()) <= slack;
            }
            default -> one.equals(other);
        };
    }

    /** Parses a boolean as PostgreSQL does, accepting any unambiguous prefix such as "t" or "of". Returns empty for other text. */
    static Optional<Boolean> bool(String value) {
        String word = value.toLowerCase(Locale.ROOT);
        if (word.matches("t(r(ue?)?)?|y(es?)?|on|1")) {
            return Optional.of(true);
        }
        return word.matches("f(a(l(se?)?)?)?|no?|off?|0") ? Optional.of(false) : Optional.empty();
    }

    /** Converts a value such as "1GB" to the parameter's base unit. Returns empty if the value is not a number, or has an unsuitable unit. */
    static OptionalDouble number(String type, String unit, String value) {
        Matcher number = NUMBER.matcher(value);
        if (!number.matches()) {
            return OptionalDouble.empty();
        }
        boolean integer = type.equals("integer");
        double amount;
        if (number.group(2) != null) {
            amount = (double) Long.parseLong(number.group(2), 16);
        } else if (integer && number.group(3).matches("0[0-7]{1,20}")) {
            amount = (double) Long.parseLong(number.group(3), 8);
        } else {
            amount = Double.parseDouble(number.group(3));
        }
        if (!number.group(4).isEmpty()) {
            Map<String, Double> units = BYTES.containsKey(unit) ? BYTES : MICROSECONDS;
            Double given = units.get(number.group(4));
            Double base = units.get(unit);
            if (given == null || base == null) {
                return OptionalDouble.empty();
            }
            amount = toNextSmallerUnit(amount * given, given, units) / base;
        }
        amount = number.group(1).equals("-") ? -amount : amount;
        return OptionalDouble.of(integer ? Math.rint(amount) : amount);
    }

    /** Rounds a fractional amount to a whole number of the next smaller unit, as PostgreSQL does: 30.1GB becomes 30822MB. */
    private static double toNextSmallerUnit(double amount, double unit, Map<String, Double> units) {
        return units.entrySet().stream()
                .filter(other -> other.getValue() < unit && !other.getKey().equals("8kB"))
                .max(Map.Entry.comparingByValue())
                .map(smaller -> Math.rint(amount / smaller.getValue()) * smaller.getValue())
                .orElse(amount);
    }

    /** Formats an amount in the largest unit that divides it exactly: 4096 with the unit 8kB becomes 32MB. */
    static String show(String unit, String amount) {
        Map<String, Double> units = BYTES.containsKey(unit) ? BYTES : MICROSECONDS;
        Double base = units.get(unit);
        if (base == null || !amount.matches("[1-9]\\d*")) {
            return amount;
        }
        double total = Double.parseDouble(amount) * base;
        return units.entrySet().stream()
                .filter(other ->
                        total % other.getValue() == 0 && !other.getKey().equals("8kB"))
                .max(Map.Entry.comparingByValue())
                .map(largest -> (long) (total / largest.getValue()) + largest.getKey())
                .orElse(amount);
    }
}
