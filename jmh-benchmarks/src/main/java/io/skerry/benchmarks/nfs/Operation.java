package io.skerry.benchmarks.nfs;

/** The operations of NFSv4.1 that the clients use. */
enum Operation {
    CLOSE(4),
    COMMIT(5),
    GETFH(10),
    LOOKUP(15),
    OPEN(18),
    PUTFH(22),
    PUTROOTFH(24),
    READ(25),
    WRITE(38),
    EXCHANGE_ID(42),
    CREATE_SESSION(43),
    GETDEVICEINFO(47),
    LAYOUTCOMMIT(49),
    LAYOUTGET(50),
    LAYOUTRETURN(51),
    SEQUENCE(53),
    RECLAIM_COMPLETE(58);

    final int code;

    Operation(int code) {
        this.code = code;
    }
}
