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

    /** Turns line wrapping off while it draws, so that each line takes one row at any terminal width. */
    void draw(List<String> lines) {
        replaceWith(ESCAPE + "?7l" + Text.lines(lines) + ESCAPE + "?7h");
        drawn = lines.size();
    }

    /** Erases the block and prints text that stays. */
    void replaceWith(String text) {
        out.print((drawn == 0 ? "" : ESCAPE + drawn + "F" + ESCAPE + "J") + text);
        out.flush();
        drawn = 0;
    }
}
