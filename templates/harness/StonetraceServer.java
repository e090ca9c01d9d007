import java.io.*;
import java.lang.reflect.*;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.*;
import java.util.stream.*;

/**
 * Runs a Java solution on one input after another. The arguments are STDOUT_FILE, CLASS_DIRECTORY, CLASS and METHOD.
 * Static fields keep their values until a reset, as on the judge. `runner/session.rs` defines the protocol.
 */
class StonetraceServer {
    private static final Set<Class<?>> ROW_TYPES = Set.of(int[].class, long[].class, Integer[].class, List.class, ArrayList.class);

    public static void main(String[] arguments) throws Exception {
        var requests = new BufferedReader(new InputStreamReader(System.in));
        var replies = System.out;
        System.setIn(InputStream.nullInputStream());
        System.setOut(new PrintStream(new BufferedOutputStream(new FileOutputStream(arguments[0], true))));
        URL[] classPath = {new File(arguments[1]).toURI().toURL()};
        while (true) {
            try (var loader = new URLClassLoader(classPath, ClassLoader.getPlatformClassLoader())) {
                replies.println("\"ready\"");
                for (String request; !"reset".equals(request = requests.readLine()); ) {
                    if (request == null) return;
                    int[] piles = Arrays.stream(request.split(" ")).skip(1).mapToInt(Integer::parseInt).toArray();
                    String reply = runInput(loader.loadClass(arguments[2]), arguments[3], piles);
                    System.out.flush();
                    replies.println(reply);
                }
            }
        }
    }

    static String runInput(Class<?> owner, String methodName, int[] piles) throws ReflectiveOperationException {
        try {
            Method method = findMethod(owner, methodName);
            Object instance = Modifier.isStatic(method.getModifiers()) ? null : createInstance(owner);
            method.setAccessible(true);
            return "{\"answer\":" + toJson(method.invoke(instance, convertRow(piles, method.getParameterTypes()[0]))) + "}";
        } catch (NoSuchMethodException error) {
            String requirement = " needs a constructor without parameters, and a method " + methodName + "(int[])";
            return "{\"unsupported\":" + toJson(owner.getSimpleName() + requirement) + "}";
        } catch (InvocationTargetException | ExceptionInInitializerError error) {
            // The runner reads the trace from standard error, as it does for a script.
            error.getCause().printStackTrace();
            return "{\"exited\":256}";
        }
    }

    /** An inner class needs an instance of its enclosing class. */
    static Object createInstance(Class<?> type) throws ReflectiveOperationException {
        boolean isInner = type.isMemberClass() && !Modifier.isStatic(type.getModifiers());
        Constructor<?> constructor = isInner ? type.getDeclaredConstructor(type.getEnclosingClass()) : type.getDeclaredConstructor();
        constructor.setAccessible(true);
        return isInner ? constructor.newInstance(createInstance(type.getEnclosingClass())) : constructor.newInstance();
    }

    static Method findMethod(Class<?> owner, String name) throws NoSuchMethodException {
        for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
            for (Method method : type.getDeclaredMethods()) {
                boolean takesRow = method.getParameterCount() == 1 && ROW_TYPES.contains(method.getParameterTypes()[0]);
                if (takesRow && method.getName().equals(name)) return method;
            }
        }
        throw new NoSuchMethodException(name);
    }

    static Object convertRow(int[] piles, Class<?> type) {
        IntStream row = Arrays.stream(piles);
        if (type == int[].class) return piles;
        if (type == long[].class) return row.asLongStream().toArray();
        if (type == Integer[].class) return row.boxed().toArray(Integer[]::new);
        return row.boxed().collect(Collectors.toCollection(ArrayList::new));
    }

    static String toJson(Object value) {
        if (value == null || value instanceof Integer || value instanceof Long || value instanceof Boolean) {
            return String.valueOf(value);
        }
        String escaped = value.toString().chars().limit(300).mapToObj(unit -> String.format("\\u%04x", unit)).collect(Collectors.joining());
        return "\"" + escaped + "\"";
    }
}
