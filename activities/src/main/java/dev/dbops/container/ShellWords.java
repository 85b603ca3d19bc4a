package dev.dbops.container;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * Splits a shell script into commands, each a list of unquoted words. Comments, redirections, here-documents and the patterns of case
 * statements are left out. Variables are not expanded, and invalid syntax is not an error.
 */
final class ShellWords {
    private final String script;
    private final List<List<String>> commands = new ArrayList<>();
    private final List<String> words = new ArrayList<>();
    private final Deque<String> hereDocuments = new ArrayDeque<>();
    private int at;
    private int subshells;
    private int pipelineStart;

    private ShellWords(String script) {
        this.script = script;
    }

    static List<List<String>> commands(String script) {
        ShellWords reader = new ShellWords(script);
        while (reader.at < script.length()) {
            reader.next();
        }
        reader.endCommand();
        return reader.commands;
    }

    private void next() {
        if (take("\\\n") || take(" ") || take("\t") || take("\r")) {
            return;
        }
        if (take("#")) {
            at = endOf("\n");
        } else if (take("\n")) {
            endPipeline();
            skipHereDocuments();
        } else if (take("<<<") || take(">&") || take("<&") || take("&>>") || take("&>")) {
            operand();
        } else if (take("<<-") || take("<<")) {
            hereDocuments.add(operand());
        } else if (take(">>") || take(">") || take("<")) {
            operand();
        } else if (take(";") || take("&") || take("||")) {
            endPipeline();
        } else if (take("|")) {
            endCommand();
        } else if (take("()")) {
            words.clear(); // "name()" defines a function; it is not a command
        } else if (take("(")) {
            subshells++;
            endPipeline();
        } else if (take(")")) {
            closeParenthesis();
        } else {
            String word = word();
            if (!(word.matches("\\d") && (script.startsWith(">", at) || script.startsWith("<", at)))) {
                words.add(word);
            }
        }
    }

    /** Handles ")", which ends either a subshell or, if no subshell is open, a pattern in a case statement. */
    private void closeParenthesis() {
        endCommand();
        if (subshells > 0) {
            subshells--;
        } else {
            commands.subList(pipelineStart, commands.size()).clear();
        }
        endPipeline();
    }

    private String operand() {
        while (script.startsWith(" ", at) || script.startsWith("\t", at)) {
            at++;
        }
        return word();
    }

    private String word() {
        StringBuilder word = new StringBuilder();
        boolean quoted = false;
        while (at < script.length() && (quoted || " \t\r\n;&|<>()".indexOf(script.charAt(at)) < 0)) {
            if (take("\\\n")) {
                continue;
            }
            if (take("\"")) {
                quoted = !quoted;
            } else if (!quoted && take("'")) {
                word.append(upTo("'"));
            } else if (take("`")) {
                word.append('`').append(upTo("`")).append('`');
            } else if (script.startsWith("$(", at) || (!quoted && script.startsWith("=(", at))) {
                word.append(enclosed('(', ')'));
            } else if (script.startsWith("${", at)) {
                word.append(enclosed('{', '}'));
            } else if (!take("\\") || at < script.length()) {
                word.append(script.charAt(at++));
            }
        }
        return word.toString();
    }

    /** Reads $(...), ${...} or a shell array up to its closing bracket, and returns the text unchanged. */
    private String enclosed(char open, char close) {
        int start = at;
        at += 2;
        for (int depth = 1; depth > 0 && at < script.length(); at++) {
            depth += script.charAt(at) == open ? 1 : script.charAt(at) == close ? -1 : 0;
        }
        return script.substring(start, at);
    }

    private void skipHereDocuments() {
        while (!hereDocuments.isEmpty() && at < script.length()) {
            if (upTo("\n").strip().equals(hereDocuments.peek())) {
                hereDocuments.remove();
            }
        }
    }

    private void endCommand() {
        if (!words.isEmpty()) {
            commands.add(List.copyOf(words));
            words.clear();
        }
    }

    private void endPipeline() {
        endCommand();
        pipelineStart = commands.size();
    }

    private String upTo(String end) {
        String text = script.substring(at, endOf(end));
        at = Math.min(script.length(), at + text.length() + end.length());
        return text;
    }

    private int endOf(String end) {
        int found = script.indexOf(end, at);
        return found < 0 ? script.length() : found;
    }

    private boolean take(String text) {
        boolean found = script.startsWith(text, at);
        at += found ? text.length() : 0;
        return found;
    }
}
