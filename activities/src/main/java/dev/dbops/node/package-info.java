/** Support for node drains: finding the databases on a node, cordoning it, and reacting to cordons made by others. */
@NullMarked
package dev.dbops.node;

import org.jspecify.annotations.NullMarked;
