package dev.dbops.sandbox.cluster;

/** Something that moves the objects of a namespace towards what they ask for, a little at a time. */
interface Controller {
    void step();
}
