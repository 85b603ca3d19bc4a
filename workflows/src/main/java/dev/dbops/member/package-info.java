/** Taking members down safely, and seeing them back. */
@NullMarked
package dev.dbops.member;

import org.jspecify.annotations.NullMarked;
