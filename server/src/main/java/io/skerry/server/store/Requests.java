package io.skerry.server.store;

import io.skerry.server.namespace.FileCommand;
import io.skerry.server.namespace.ObjectCommand;
import io.skerry.server.namespace.Request;
import io.skerry.server.namespace.ShardCommand;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Ties the commands of a call to its client's request, on the calling thread. Calls without one pay nothing. */
public final class Requests {
    private static final ScopedValue<Optional<Binding>> CURRENT = ScopedValue.newInstance();

    private record Binding(Request request, boolean isRepeatable) {}

    private Requests() {}

    /** A recall stops what is left of a repeatable call, and does not say how far it got. */
    public static <T> T under(Request request, boolean isRepeatable, Supplier<T> call) {
        return ScopedValue.where(CURRENT, Optional.of(new Binding(request, isRepeatable))).call(call::get);
    }

    /** For work that a call does on its way, which is no part of what its client asked for. */
    public static <T> T aside(Supplier<T> work) {
        return CURRENT.isBound() ? ScopedValue.where(CURRENT, Optional.empty()).call(work::get) : work.get();
    }

    /**
     * Ties batches that are each sent once the one before has succeeded. The last command's receipt says that all is
     * done, so it gets a batch of its own: beside others, it could be applied while they are refused.
     */
    static List<List<ShardCommand>> tieAll(List<List<ShardCommand>> batches) {
        if (binding() == null || batches.isEmpty()) {
            return batches;
        }
        List<List<ShardCommand>> tied = new ArrayList<>();
        for (int at = 0; at < batches.size(); at++) {
            List<ShardCommand> batch = batches.get(at);
            int steps = at == batches.size() - 1 ? batch.size() - 1 : batch.size();
            if (steps > 0) {
                tied.add(batch.stream().limit(steps).map(step -> tie(step, false)).toList());
            }
        }
        tied.add(List.of(tie(batches.getLast().getLast(), true)));
        return tied;
    }

    static ShardCommand tie(ShardCommand command, boolean isLast) {
        Binding binding = binding();
        if (binding == null || !(command instanceof ShardCommand.OfLiveBucket change) || !isVisible(change)) {
            return command;
        }
        ShardCommand.Role role = isLast ? ShardCommand.Role.LAST : ShardCommand.Role.STEP;
        return new ShardCommand.Requested(binding.request(),
                binding.isRepeatable() ? ShardCommand.Role.REPEATABLE : role,
                change);
    }

    private static @Nullable Binding binding() {
        return CURRENT.isBound() ? CURRENT.get().orElse(null) : null;
    }

    /** Staging chunks, reshaping a file and reporting damage change nothing that a client can see. */
    private static boolean isVisible(ShardCommand command) {
        if (command instanceof FileCommand.Replace replace) {
            return replace.stamp() != null;
        }
        return command instanceof FileCommand || command instanceof ObjectCommand
                || command instanceof ShardCommand.PutObject
                || command instanceof ShardCommand.DeleteObjects || command instanceof ShardCommand.CreateUpload
                || command instanceof ShardCommand.PutPart || command instanceof ShardCommand.CompleteUpload
                || command instanceof ShardCommand.AbortUpload;
    }
}
