package dev.dbops.starter.command;

import com.google.common.collect.Maps;
import dev.dbops.cluster.Names;
import dev.dbops.failure.Refusal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import picocli.CommandLine;

/** Parses, without running it, the verb that is given as arguments to {@code fleet} or {@code schedule create}. */
public final class WrappedVerb {
    private WrappedVerb() {}

    /** The first word names the verb. {@code forbidden} lists the options that the outer verb cannot pass on. */
    public static Verb read(
            Environment environment,
            Map<String, Supplier<Verb>> verbs,
            List<String> words,
            Predicate<Verb> allowed,
            List<String> forbidden) {
        String name = words.get(0);
        Verb verb = verbs.containsKey(name) ? verbs.get(name).get() : null;
        if (verb == null || !allowed.test(verb)) {
            Set<String> choices =
                    Maps.filterValues(verbs, each -> allowed.test(each.get())).keySet();
            throw new Refusal("'" + name + "' is not an operation; choose from " + Names.list(choices));
        }
        try {
            CommandLine.ParseResult given = Verb.configure(new CommandLine(verb.in(environment)))
                    .parseArgs(words.stream().skip(1).toArray(String[]::new));
            for (String option : forbidden) {
                if (given.hasMatchedOption(option)) {
                    throw new Refusal(option + " cannot be given to " + name + " here");
                }
            }
        } catch (CommandLine.ParameterException mistake) {
            throw new Refusal(mistake.getMessage() + "; see 'dbops " + name + " --help'");
        }
        return verb;
    }
}
