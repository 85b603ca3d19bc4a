package dev.dbops.component;

import java.util.List;

/** How a platform names a component's members and their claims, including those that do not exist yet. */
public interface Layout {
    /** The member at this place in the order of seniority, counted from 0. */
    String member(int index);

    /** The volumes of which each member has a claim of its own. */
    List<String> volumes();

    String claim(String volume, String member);
}
