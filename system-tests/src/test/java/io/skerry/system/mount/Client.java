package io.skerry.system.mount;

/** A version of NFS, spoken by one of Debian 12's two kernels. */
enum Client {
    V3_ON_6_1("3", "6.1"),
    V4_1_ON_6_1("4.1", "6.1"),
    V4_2_ON_6_1("4.2", "6.1"),
    V3_ON_6_12("3", "6.12"),
    V4_1_ON_6_12("4.1", "6.12"),
    V4_2_ON_6_12("4.2", "6.12");

    final String version;
    final String kernel;

    Client(String version, String kernel) {
        this.version = version;
        this.kernel = kernel;
    }

    boolean isV4() {
        return !version.equals("3");
    }

    boolean getsWriteLayouts() {
        return isV4() && !kernel.equals("6.1");
    }

    String kernelPackage() {
        return kernel.equals("6.1") ? "linux-image-amd64" : "linux-image-" + kernel + "-amd64";
    }

    /** Version 3 names every option, or mount would ask a portmapper. */
    String mountOptions(int port) {
        return "vers=" + version + ",port=" + port
                + (isV4() ? "" : ",proto=tcp,mountvers=3,mountproto=tcp,nolock,mountport=" + port);
    }

    @Override
    public String toString() {
        return "v" + version + " on " + kernel;
    }
}
