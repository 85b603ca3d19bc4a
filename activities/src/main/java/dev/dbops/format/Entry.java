package dev.dbops.format;

/** One setting as it stands in a file: what it means, where it starts, and where its value is written. */
record Entry(String identity, String value, int start, int valueStart, int valueEnd) {
    String written(String text) {
        return text.substring(valueStart, valueEnd);
    }

    String replaceValue(String text, String replacement) {
        return Lines.splice(text, valueStart, valueEnd, replacement);
    }
}
