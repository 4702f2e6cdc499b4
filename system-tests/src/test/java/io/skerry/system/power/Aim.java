package io.skerry.system.power;

import io.skerry.system.fault.FaultFs;
import io.skerry.system.fault.FaultFs.Op;
import java.util.List;
import java.util.Random;

/** Where a cut is to strike: at one of the first few operations of some kind, or a few changes after it. */
enum Aim {
    ANYWHERE("", 200, 0, Op.changes()),
    SOON("", 4, 0, Op.changes()),
    SYNC("", 40, 0, Op.FSYNC, Op.FSYNCDIR),
    NAME("", 24, 2, Op.CREATE, Op.MKDIR, Op.RENAME, Op.UNLINK, Op.RMDIR, Op.LINK),
    LOG("/log_", 8, 0, Op.WRITE, Op.FSYNC),
    LOG_SYNC("/log_", 40, 0, Op.FSYNC),
    SEGMENT_SYNC("/segments/", 20, 0, Op.FSYNC),
    MANIFEST("/MANIFEST", 3, 6, Op.FSYNC),
    LOG_TRUNCATION("/log_", 3, 4, Op.TRUNCATE),
    PURGE("/log_[0-9]", 2, 1, Op.UNLINK),
    ROWS("/metadata/rows/", 12, 0, Op.changes()),
    INDEX("/device/index", 12, 0, Op.changes()),
    SEGMENTS("/segments", 8, 0, Op.changes()),
    DEAD_SEGMENT("/segments/", 2, 2, Op.UNLINK),
    CHECKPOINT("\\.(incoming|draft)", 30, 20, Op.changes()),
    RECOVERY_DRAFT("/recovery", 400, 0, Op.changes()),
    RECOVERY_DECIDED("/recovery$", 1, 14, Op.RENAME);

    private final String pattern;
    private final int among;
    private final int latest;
    @SuppressWarnings("ImmutableEnumChecker") // List.of
    private final List<Op> ops;

    Aim(String pattern, int among, int latest, Op... ops) {
        this.pattern = pattern;
        this.among = among;
        this.latest = latest;
        this.ops = List.of(ops);
    }

    void arm(FaultFs disk, Random random) {
        disk.arm(1 + random.nextInt(among), random.nextInt(latest + 1), pattern, ops.toArray(Op[]::new));
    }
}
