using System;
using System.Diagnostics;
using System.Linq;
using System.Reflection;
using System.Threading;
using Fulcrum;

/// <summary>Runs each public method of the classes whose names end in Tests.</summary>
internal static class Check
{
    /// <summary>Of the servers to play against.</summary>
    public static string[] Addresses;

    private static int Main(string[] arguments)
    {
        Addresses = arguments;
        int passed = 0, failed = 0;
        foreach (Type type in typeof(Check).Assembly.GetTypes().Where(type => type.Name.EndsWith("Tests")))
        {
            foreach (MethodInfo test in type.GetMethods(BindingFlags.Public | BindingFlags.Static))
            {
                try
                {
                    test.Invoke(null, null);
                    ++passed;
                }
                catch (TargetInvocationException error)
                {
                    Console.WriteLine($"{type.Name}.{test.Name}: {error.InnerException}");
                    ++failed;
                }
            }
        }
        Console.WriteLine($"{passed} passed, {failed} failed");
        return passed > 0 && failed == 0 ? 0 : 1;
    }

    public static void True(bool holds)
    {
        if (!holds) throw new Exception("It does not hold.");
    }

    public static void Equal<T>(T actual, T expected)
    {
        if (!Equals(actual, expected)) throw new Exception($"{actual} is not {expected}.");
    }

    public static void Near(DVec3 v, double x, double y, double z)
    {
        if (Math.Abs(v.X - x) + Math.Abs(v.Y - y) + Math.Abs(v.Z - z) < 0.01) return;
        throw new Exception($"{v} is not ({x}, {y}, {z}).");
    }

    public static void Near(Vec3 v, double x, double y, double z) => Near(new DVec3(v.X, v.Y, v.Z), x, y, z);

    public static void Throws<T>(Action action, string words) where T : Exception
    {
        try
        {
            action();
        }
        catch (T error) when (error.Message.Contains(words))
        {
            return;
        }
        throw new Exception("Nothing was thrown.");
    }

    public static void Until(Action frame, Func<bool> done)
    {
        for (var time = Stopwatch.StartNew(); !done(); frame())
        {
            if (time.Elapsed.TotalSeconds > 30) throw new TimeoutException();
            Thread.Sleep(4);
        }
    }

    /// <summary>After some frames to grow buffers and meet each string, none may allocate.</summary>
    public static void AllocatesNothing(Action frame)
    {
        long before = 0;
        for (int i = -100; i < 200; ++i)
        {
            if (i == 0) before = GC.GetAllocatedBytesForCurrentThread();
            Thread.Sleep(4);
            frame();
        }
        Equal(GC.GetAllocatedBytesForCurrentThread() - before, 0);
    }
}
