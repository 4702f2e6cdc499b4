package io.skerry.system.sdk;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.concurrent.Callable;

/** A store whose calls, and those of its readers and writers, pass through a test's hands. */
public final class Intercepted {
    private Intercepted() {}

    public interface Interceptor {
        /** Stands in for a call, whose name is such as {@code UploadStore.complete}. */
        Object around(String call, Callable<Object> proceed) throws Exception;
    }

    public static <T> T of(Class<T> type, Object target, Interceptor interceptor) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[]{type}, (_, method, arguments) -> {
            Object result = interceptor.around(type.getSimpleName() + "." + method.getName(), () -> {
                try {
                    return method.invoke(target, arguments);
                } catch (InvocationTargetException e) {
                    throw (Exception) e.getCause();
                }
            });
            Class<?> returned = method.getReturnType();
            return returned.isInterface() && returned.getPackageName().startsWith("io.skerry.api")
                    ? of(returned, result, interceptor)
                    : result;
        }));
    }
}
