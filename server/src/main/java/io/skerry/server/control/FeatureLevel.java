package io.skerry.server.control;

import io.skerry.server.codec.FormatException;

/**
 * Numbers what a build can read and apply. Each node registers its build's level, and the cluster's is the least of its
 * members', and never falls. A format, command or call is used only once the cluster's level is the one that brought it.
 */
public final class FeatureLevel {
    /** This build's. */
    public static final int OWN = 1;

    private FeatureLevel() {}

    /** Refuses a state that this build may misread, and so comes before any other of its rows is read. */
    public static void check(ControlView view) {
        if (view.level() > OWN) {
            throw FormatException.newer(tooOld(view.level(), OWN));
        }
    }

    static String tooOld(int cluster, int build) {
        return "The cluster is at feature level " + cluster + ", and this build knows up to " + build
                + ": run a newer Skerry";
    }
}
