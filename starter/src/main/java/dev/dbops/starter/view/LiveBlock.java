package dev.dbops.starter.view;

import java.io.PrintWriter;
import java.util.List;

/** A few lines of a terminal that are drawn over and over. */
public final class LiveBlock {
    private static final String ESCAPE = "\u001b[";

    private final PrintWriter out;
    private int drawn;

    public LiveBlock(PrintWriter out) {
        this.out = out;
    }

    /** Wrapping is off meanwhile, so that each line is one row whatever the width. */
    public void draw(List<String> lines) {
        replaceWith(ESCAPE + "?7l" + Text.lines(lines) + ESCAPE + "?7h");
        drawn = lines.size();
    }

    /** Erases the block and prints text that stays. */
    public void replaceWith(String text) {
        out.print((drawn == 0 ? "" : ESCAPE + drawn + "F" + ESCAPE + "J") + text);
        out.flush();
        drawn = 0;
    }
}
