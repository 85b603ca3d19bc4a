package dev.dbops.starter.view;

import java.io.PrintWriter;
import java.util.List;

/** A block of terminal lines that is redrawn in place. */
final class LiveBlock {
    private static final String ESCAPE = "\u001b[";

    private final PrintWriter out;
    private int drawn;

    LiveBlock(PrintWriter out) {
        this.out = out;
    }

    /** Redraws the block. Turns the terminal's line wrapping off meanwhile, so that each line takes exactly one row. */
    void draw(List<String> lines) {
        replaceWith(ESCAPE + "?7l" + Text.lines(lines) + ESCAPE + "?7h");
        drawn = lines.size();
    }

    /** Erases the block, and prints text in its place that will not be erased later. */
    void replaceWith(String text) {
        out.print((drawn == 0 ? "" : ESCAPE + drawn + "F" + ESCAPE + "J") + text);
        out.flush();
        drawn = 0;
    }
}
