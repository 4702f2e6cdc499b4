package io.skerry.benchmarks.matrix;

import java.util.Locale;

/** What can be measured. All but Skerry are its peers. */
public enum Server {
    SKERRY,
    MINIO,
    SEAWEEDFS,
    GARAGE,
    GANESHA;

    boolean canServe(Cell cell) {
        return switch (this) {
            case SKERRY -> true;
            case MINIO, SEAWEEDFS -> cell.protocol() == Protocol.S3 && cell.nodes() == 1;
            case GARAGE -> cell.protocol() == Protocol.S3 && (cell.nodes() == 1 || cell.nodes() == 3);
            case GANESHA ->
                (cell.protocol() == Protocol.NFS3 || cell.protocol() == Protocol.NFS41) && cell.nodes() == 1;
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
